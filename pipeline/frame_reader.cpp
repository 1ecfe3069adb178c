#include "pipeline/frame_reader.h"

#include <fmt/format.h>

namespace rdv {
namespace {

constexpr size_t kBatchFrames = 64;
constexpr size_t kBatchBytes = size_t{8} << 20;
constexpr size_t kFramesOnGpu = 8;

}  // namespace

FrameReader::FrameReader(const std::string& path, uint64_t maxMemory)
    : file_(path, Tolerance::kSalvage), maxMemory_(maxMemory) {
  if (!file_.survey())
    throw Error(ErrorKind::kFailed, "frames cannot be read by number from a pipe").inFile(file_.name());
  if (survey().index.keys.empty())
    throw Error(survey().damage.value_or(Error(ErrorKind::kDamaged, "has no frame"))).inFile(file_.name());
}

const FormatSpan& FrameReader::formatSpanOf(int64_t number) const {
  const Index& index = survey().index;
  if (number < 0 || number >= index.frames) {
    throw Error(ErrorKind::kUsage, fmt::format("has no frame {}; its last is {}", number, index.frames - 1))
        .inFile(file_.name());
  }
  return index.spans[index.keyForFrame(number).span];
}

void FrameReader::read(int64_t number, CudaIndex device, Delivery delivery, const Take& take) {
  const FormatSpan& span = formatSpanOf(number);
  try {
    if (!decoder_ || made_ != std::tuple(&span, device, delivery)) {
      decoder_.reset();
      last_.reset();
      decoder_ =
          makeDecoder(findCodec(span.codec), device, {span.video.format, delivery, maxMemory_, false, kFramesOnGpu});
      made_ = {&span, device, delivery};
      video_ = std::make_shared<VideoDescription>(span.video);
    }
    const KeyPoint& key = survey().index.keyForFrame(number);
    if (!last_ || last_->number > number || last_->number + 1 < key.frame) {
      last_.reset();
      file_.reader().seek(key);
    }
    decodeUpTo(number, take);
  } catch (Error& error) {
    last_.reset();
    throw error.atFrame(number).inFile(file_.name());
  }
}

void FrameReader::decodeUpTo(int64_t number, const Take& take) {
  do {
    batch_.clear();
    // A decoder gives its last picture again for a repeat.
    if (last_ && last_->number == number) batch_.add(*last_, {FrameKind::kRepeat, last_->digest, {}});
    while ((!last_ || last_->number < number) && batch_.entries.size() < kBatchFrames && batch_.bytes < kBatchBytes) {
      const std::optional<Record> record = file_.reader().next();
      const auto* stored = record ? std::get_if<StoredFrame>(&*record) : nullptr;
      if (!record || (stored != nullptr && stored->number > number))
        throw Error(ErrorKind::kDamaged, "is lost to damage");
      if (stored == nullptr) continue;
      batch_.add({.number = stored->number, .video = video_, .time = stored->time, .wallClock = stored->wallClock},
                 stored->packet);
      last_ = batch_.entries.back().frame;
    }
    decoder_->decode(batch_.packets(), [&](size_t index, const PictureView& picture) {
      Frame& frame = batch_.entries[index].frame;
      frame.picture = picture;
      if (frame.number == number) take(frame);
    });
  } while (last_->number < number);
}

}  // namespace rdv
