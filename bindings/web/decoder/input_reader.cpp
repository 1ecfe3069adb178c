#include "bindings/web/decoder/input_reader.h"

#include <algorithm>

#include "bindings/web/decoder/host.h"

namespace rdv::web {
namespace {

// InputHistory needs the packets of the last three seconds, and another muxer may have stored them a little early.
constexpr Nanoseconds kReadBefore = 4 * kOneSecond;
// A packet is stored after the frames of its time, and later still if the recorder was busy.
constexpr Nanoseconds kReadAfter = 3 * kOneSecond;
constexpr uint64_t kStepBytes = uint64_t{1} << 20;

}  // namespace

InputReader::InputReader(ByteSource& source, const FrameTable& table)
    : table_(table), reader_(source, Tolerance::kSalvage), history_(reader_.metadata().tracks) {}

void InputReader::readTowards(Nanoseconds time) {
  turnTo(time - kReadBefore);
  for (const uint64_t end = reader_.position() + kStepBytes; readUntil_ < time + kReadAfter; readRecord()) {
    if (reader_.position() >= end) return;
  }
  const InputOverlay overlay = history_.at(table_.origin() + time);
  Result("input").text("keys", overlay.keys);
  for (const InputOverlay::Click& click : overlay.clicks) {
    Result("click")
        .integer("x", click.x)
        .integer("y", click.y)
        .integer("button", click.button)
        .number("fade", click.fade);
  }
}

// Starts afresh at the key frame before this time, unless that lies in what has been read.
void InputReader::turnTo(Nanoseconds from) {
  const std::optional<KeyPoint> key = table_.keyForTime(from);
  if (!key || (key->frame >= firstKey_ && key->frame <= lastFrame_)) return;
  reader_.seek(*key);
  history_ = InputHistory(reader_.metadata().tracks);
  firstKey_ = lastFrame_ = key->frame;
  readUntil_ = 0;
}

void InputReader::readRecord() {
  const std::optional<Record> record = reader_.next();
  if (!record) {
    readUntil_ = INT64_MAX;
  } else if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
    lastFrame_ = frame->number;
    readUntil_ = std::max(readUntil_, toNanoseconds(frame->time.pts, reader_.video().timeBase) - table_.origin());
  } else {
    history_.add(std::get<TrackPacket>(*record));
  }
}

}  // namespace rdv::web
