#include "recording.h"

#include <gtest/gtest.h>

#include <numeric>

#include "stream/stream_writer.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {

constexpr Rational kTick{1, 10};

SampleRecording::SampleRecording() {
  std::vector<Action> actions(24, Action::kType);
  std::fill_n(actions.begin() + 10, 4, Action::kNothing);
  clips_.push_back(makeClip({150, 90, layoutNamed("bgr0")}, actions, 1));
  clips_.push_back(makeClip({70, 130, layoutNamed("yuv420p10le")}, std::vector(14, Action::kScrollDown), 2));
  for (const Clip& clip : clips_) {
    const auto video = std::make_shared<VideoDescription>(screenVideo(clip.format, kTick));
    for (const Picture& picture : clip.frames) {
      const int64_t number = std::ssize(frames_);
      frames_.push_back(
          {.video = video, .time = {number, 1}, .start = toNanoseconds(number, kTick), .picture = picture.view()});
      items_.push_back({.frame = frames_.back(), .key = number % 10 == 0});
      if (number % 4 == 0) items_.push_back({.track = TrackPacket{.pts = number, .data = {1, 2, 3}}});
    }
  }
}

File SampleRecording::encode(CodecId codec, size_t itemsPerCall, const Runtime& runtime) const {
  MemorySink sink;
  StreamWriter writer(sink, {.tracks = {{.kind = TrackKind::kSubtitle, .codec = "text", .timeBase = kTick}}});
  StreamEncoder encoder({&findCodec(codecName(codec))}, clips_.front().format, makeCpuEncoder, runtime);
  std::vector<StreamItem> items = items_;
  for (size_t first = 0; first < items.size(); first += itemsPerCall) {
    encoder.encode(std::span(items).subspan(first, std::min(itemsPerCall, items.size() - first)),
                   [&](PacketBatch& batch) { writer.write(batch); });
  }
  writer.finish();
  return sink.bytes();
}

bool SampleRecording::hasPixels(const Frame& frame) const {
  const Frame& original = frames_.at(frame.number);
  return *frame.video == *original.video && frame.time == original.time && frame.start == original.start &&
         samePixels(original.video->format, frame.picture, original.picture);
}

void Collector::take(const Frame& frame) {
  EXPECT_TRUE(recording_.hasPixels(frame)) << "frame " << frame.number;
  numbers.push_back(frame.number);
}

std::vector<int64_t> numbersFrom(int64_t first, int64_t end) {
  std::vector<int64_t> numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace rdv::test
