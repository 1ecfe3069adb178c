#include "bindings/web/decoder/frame_lister.h"

#include <algorithm>

namespace rdv::web {
namespace {

constexpr uint64_t kMaxTableBytes = uint64_t{512} << 20;
// One call of listMore ends after this many frames or bytes, so that the worker soon gets back to its pictures.
constexpr int kStepFrames = 2048;
constexpr uint64_t kStepBytes = uint64_t{1} << 20;

}  // namespace

FrameLister::FrameLister(ByteSource& source)
    : reader_(source, Tolerance::kSalvage), index_(reader_.storedIndex()), table_(index_, kMaxTableBytes) {
  if (index_) newMarks_ = index_->marks;
  if (!index_) listFrame();  // The first frame tells the table from when times count.
}

template <class Question>
std::optional<FramePosition> FrameLister::listUntilAnswered(const Question& question) {
  if (const std::optional<FramePosition> position = question()) return position;
  turnToPlayhead();
  while (!done_) {
    listFrame();
    if (const std::optional<FramePosition> position = question()) return position;
  }
  return std::nullopt;
}

std::optional<FramePosition> FrameLister::atTime(Nanoseconds time) {
  table_.setPlayheadTime(time);
  while (!index_ && !done_ && table_.extent().lastStart <= time) listFrame();
  return listUntilAnswered([&] { return table_.atTime(time); });
}

std::optional<FramePosition> FrameLister::atFrame(int64_t frame, bool backwards) {
  table_.setPlayheadFrame(frame);
  while (!index_ && !done_ && table_.extent().frames <= frame) listFrame();
  return listUntilAnswered([&] { return table_.atFrame(frame, backwards); });
}

// While the frames after a picture are unread, its `until` is only a lower bound, and each round raises that.
std::optional<FramePosition> FrameLister::pictureAfter(int64_t picture, Nanoseconds notBefore) {
  std::optional<FramePosition> position = atFrame(picture, false);
  for (Nanoseconds asked = -1; position && position->picture <= picture;) {
    const Nanoseconds time = std::max(position->until, notBefore);
    if (time <= asked) return std::nullopt;
    asked = time;
    position = atTime(time);
  }
  return position;
}

bool FrameLister::listMore() {
  const uint64_t start = reader_.position();
  for (int i = 0; i < kStepFrames && !done_ && reader_.position() - start < kStepBytes; ++i) listFrame();
  return !done_;
}

// Leaves the group that is being read if the playhead needs another one first.
void FrameLister::turnToPlayhead() {
  if (!index_ || done_) return;
  const std::optional<KeyPoint> key = table_.nextToRead(group_, group_);
  if (!key || key->frame == group_) return;
  group_ = key->frame;
  reader_.seek(*key);
}

// With an index, the table says at each key frame which group is needed next, which may take a seek.
void FrameLister::listFrame() {
  const std::optional<StoredFrame> frame = nextFrame();
  if (!index_ && !frame) {
    table_.setEnded(true, false);
    done_ = true;
    return;
  }
  if (index_ && (!frame || (frame->packet.kind == FrameKind::kKey && frame->number != group_))) {
    const std::optional<KeyPoint> key = table_.nextToRead(group_, frame ? frame->number : INT64_MAX);
    done_ = !key;
    if (done_) return;
    group_ = key->frame;
    if (!frame || frame->number != group_) return reader_.seek(*key);
  }
  table_.add(*frame, reader_.video().timeBase);
  if (frame->extras.sideData && (!index_ || index_->marks.empty())) listMarks(*frame);
}

void FrameLister::listMarks(const StoredFrame& frame) {
  std::vector<std::string> texts = marksOf(frame.extras);
  texts.resize(std::min(texts.size(), kMaxMarks - markCount_));
  if (texts.empty() || !markedFrames_.insert(frame.number).second) return;
  markCount_ += texts.size();
  const Nanoseconds pts = toNanoseconds(frame.time.pts, reader_.video().timeBase);
  for (std::string& text : texts) newMarks_.push_back({frame.number, pts, std::move(text)});
}

// Returns nothing at the end. Sound and losses on the way go into the table.
std::optional<StoredFrame> FrameLister::nextFrame() {
  std::optional<Record> record;
  while ((record = reader_.next()) && std::holds_alternative<TrackPacket>(*record)) {
    const auto& packet = std::get<TrackPacket>(*record);
    const Track& track = metadata().tracks[packet.track];
    if (track.kind == TrackKind::kAudio) table_.addSound(packet, track.timeBase);
  }
  for (const std::vector<Loss>& losses = reader_.losses(); lossesListed_ < losses.size(); ++lossesListed_) {
    table_.add(losses[lossesListed_]);
  }
  return record ? std::optional(std::get<StoredFrame>(std::move(*record))) : std::nullopt;
}

}  // namespace rdv::web
