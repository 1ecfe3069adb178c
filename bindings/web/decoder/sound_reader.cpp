#include "bindings/web/decoder/sound_reader.h"

#include <algorithm>
#include <utility>

#include "bindings/web/decoder/host.h"
#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv::web {
namespace {

constexpr Nanoseconds kPreRoll = 300 * kOneMillisecond;
// Sound may be stored this much before or after the pictures that show with it.
constexpr Nanoseconds kMaxInterleave = 3 * kOneSecond;
constexpr uint64_t kStepBytes = uint64_t{4} << 20;

// Returns how many samples an Opus decoder hides at the start of its track. src/worker/sound_decoder.ts keeps the
// browser's decoder from doing so.
int64_t preSkipOf(const Track& track) {
  constexpr size_t kOffset = 10;
  if (track.codec != "opus" || track.setup.size() < kOffset + 2) return 0;
  return track.setup[kOffset] | track.setup[kOffset + 1] << 8;
}

}  // namespace

SoundReader::SoundReader(ByteSource& source, FrameLister& lister, uint32_t track, Nanoseconds from)
    : reader_(source, Tolerance::kSalvage),
      track_(track),
      origin_(lister.table().origin()),
      from_(from - kPreRoll),
      readUntil_(from_),
      rate_(std::max(sampleRateOf(reader_.metadata().tracks.at(track)), 1)) {
  // The first group is read from the start of the file, because sound may be stored before the first key frame.
  const std::optional<KeyPoint> key = lister.table().keyForTime(from_ - kMaxInterleave);
  if (!key || key == lister.table().keyForTime(-1)) return;
  reader_.seek(*key);
  atFirstPacket_ = false;
}

std::optional<Nanoseconds> SoundReader::read(Nanoseconds until) {
  const Rational timeBase = reader_.metadata().tracks.at(track_).timeBase;
  for (const uint64_t end = reader_.position() + kStepBytes; readUntil_ < until && reader_.position() < end;) {
    std::optional<Record> record = reader_.next();
    if (!record) return std::nullopt;
    if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
      const Nanoseconds time = toNanoseconds(frame->time.pts, reader_.video().timeBase) - origin_;
      readUntil_ = std::max(readUntil_, time - kMaxInterleave);
      continue;
    }
    auto& packet = std::get<TrackPacket>(*record);
    if (packet.track != track_) continue;
    std::optional<Nanoseconds> start = timeOf(packet, timeBase);
    if (start) *start -= origin_;
    if (!placer_ && start && *start + toNanoseconds(packet.duration, timeBase) >= from_) startPlacer();
    if (placer_) handOver(std::move(packet));
    atFirstPacket_ = false;
    readUntil_ = std::max(readUntil_, start.value_or(readUntil_));
  }
  return readUntil_;
}

// An encoder's priming lies only at the start of the track.
void SoundReader::startPlacer() {
  Track track = reader_.metadata().tracks[track_];
  if (atFirstPacket_) {
    preSkip_ = preSkipOf(track);
  } else {
    std::erase_if(track.parameters, [](const auto& entry) { return entry.first == parameter::kInitialPadding; });
  }
  placer_.emplace(track);
}

void SoundReader::handOver(TrackPacket packet) {
  Result("packet").integer("number", decodedCount_ + std::ssize(decoding_)).bytes("data", packet.data);
  packet.data = {};
  decoding_.push_back(std::move(packet));
}

void SoundReader::place(int64_t number, int64_t samples, int rate) {
  if (rate > 0) rate_ = rate;
  while (!decoding_.empty() && decodedCount_ <= number) {
    const bool decoded = decodedCount_ == number;
    placeNext({.samples = decoded ? samples : 0, .undecodable = !decoded});
  }
}

void SoundReader::placeRest() {
  while (!decoding_.empty()) placeNext({.undecodable = true});
  if (placer_) placer_->finish({}, [this](PlacedPacket&& placed) { handOverPlace(placed); });
}

void SoundReader::placeNext(PlacedPacket sound) {
  sound.packet = std::move(decoding_.front());
  sound.rate = rate_;
  sound.skippedByDecoder = std::exchange(preSkip_, 0);
  decoding_.pop_front();
  ++decodedCount_;
  placer_.value().push(std::move(sound), [this](PlacedPacket&& placed) { handOverPlace(placed); });
}

void SoundReader::handOverPlace(const PlacedPacket& sound) {
  Result("placed")
      .integer("number", placedCount_++)
      .time("start", sound.timeOf(sound.audibleBegin()) - origin_)
      .time("end", sound.timeOf(sound.audibleEnd()) - origin_)
      .integer("from", sound.hiddenFront)
      .integer("to", sound.samples - sound.hiddenBack);
}

}  // namespace rdv::web
