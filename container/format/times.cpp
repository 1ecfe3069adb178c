#include "container/format/times.h"

namespace rdv::container {
namespace {

// A run starts with a varint that has these flags in its low bits, and the run's length minus one above them.
constexpr uint64_t kLast = 1;
constexpr uint64_t kHasGap = 2;
constexpr uint64_t kHasDuration = 4;
constexpr int kFlagBits = 3;

}  // namespace

TimeCoder::TimeCoder(FrameTime key) : end_(wrappingAdd(key.pts, key.duration)) { history_.fill({0, key.duration}); }

TimeCoder::Step TimeCoder::correctionFor(FrameTime time) const {
  return {wrappingSub(wrappingSub(time.pts, end_), history_[0].gap), wrappingSub(time.duration, history_[0].duration)};
}

FrameTime TimeCoder::advance(Step correction) {
  const Step step{wrappingAdd(history_[0].gap, correction.gap), wrappingAdd(history_[0].duration, correction.duration)};
  history_ = {history_[1], history_[2], step};
  const FrameTime time{wrappingAdd(end_, step.gap), step.duration};
  end_ = wrappingAdd(time.pts, time.duration);
  return time;
}

void TimeCoder::write(FieldWriter& out, std::span<const FrameTime> times) {
  while (!times.empty()) {
    const Step correction = correctionFor(times[0]);
    advance(correction);
    size_t length = 1;
    for (; length < times.size() && correctionFor(times[length]) == Step{}; ++length) advance({});
    times = times.subspan(length);
    out.varint((length - 1) << kFlagBits | (times.empty() ? kLast : 0) | (correction.gap != 0 ? kHasGap : 0) |
               (correction.duration != 0 ? kHasDuration : 0));
    if (correction.gap != 0) out.signedVarint(correction.gap);
    if (correction.duration != 0) out.signedVarint(correction.duration);
  }
}

void TimeCoder::writeSteady(FieldWriter& out, size_t count) { out.varint((count - 1) << kFlagBits | kLast); }

void TimeCoder::read(FieldReader& in, std::vector<FrameTime>& times) {
  times.clear();
  for (uint64_t run = 0; (run & kLast) == 0;) {
    run = in.varint();
    const uint64_t predicted = run >> kFlagBits;
    require(times.size() + predicted < kMaxFramesInChunk, "a chunk holds too many frames");
    Step correction;
    if ((run & kHasGap) != 0) correction.gap = in.signedVarint();
    if ((run & kHasDuration) != 0) correction.duration = in.signedVarint();
    times.push_back(advance(correction));
    for (uint64_t i = 0; i < predicted; ++i) times.push_back(advance({}));
  }
}

}  // namespace rdv::container
