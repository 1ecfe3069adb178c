#include "media/input/demux/image_sequence.h"

#include <algorithm>
#include <climits>
#include <filesystem>

#include "core/error.h"
#include "media/ffmpeg/av.h"
#include "media/input/demux/input_file.h"
#include "media/input/video_decoder.h"
#include "platform/files/file_status.h"

namespace rdv {

namespace fs = std::filesystem;

bool isImageSequence(const std::string& path) {
  std::error_code ignored;
  return !fs::exists(path, ignored) && NumberedName::parse(path);
}

ImageSequence::ImageSequence(const std::string& pattern) : names_(NumberedName::parse(pattern).value()) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parentFolder(pattern), ignored)) {
    const std::optional<int64_t> number = names_.numberIn(fs::path(pattern).replace_filename(entry.path().filename()));
    if (number && *number < INT64_MAX) numbers_.push_back(*number);
  }
  if (numbers_.empty()) throw Error(ErrorKind::kFailed, "no file has this name or matches it as a pattern");
  std::ranges::sort(numbers_);
}

std::string ImageSequence::pathOf(size_t index) const { return names_.with(numbers_[index]); }

void ImageSequence::readImage(size_t index, AVPacket& packet) const {
  try {
    InputFile file(pathOf(index), {});
    if (file.size().value_or(UINT64_MAX) > INT_MAX) throw Error(ErrorKind::kFailed, "not an image");
    const int result = av_get_packet(file.io(), &packet, static_cast<int>(*file.size()));
    if (file.error() != 0) throw systemError("read", file.error());
    av::check(result, "read");
    if (const std::optional<std::string> damage = file.findDamage()) throw Error(ErrorKind::kDamaged, *damage);
  } catch (Error& error) {
    av_packet_unref(&packet);
    throw error.inFile(pathOf(index));
  }
}

std::optional<std::string> ImageSequence::findBadImage(const AVStream& stream, size_t first, size_t end) const {
  av::ErrorWatch errors;
  VideoDecoder decoder(stream, 1, errors);
  for (size_t index = first; index < end; ++index) {
    const av::Owned<AVPacket> packet = av::own(av_packet_alloc());
    try {
      readImage(index, *packet);
    } catch (const Error&) {
      continue;  // That error has named its image already.
    }
    decoder.decode(packet.get(), [](av::Owned<AVFrame> /*frame*/) {});
    if (errors.first()) return pathOf(index);
  }
  return std::nullopt;
}

bool ImageSequence::read(AVPacket& packet) {
  if (next_ == numbers_.size()) return false;
  const size_t index = next_++;
  readImage(index, packet);
  packet.pts = packet.dts = numbers_[index] - numbers_.front();
  packet.duration = next_ < numbers_.size() ? numbers_[next_] - numbers_[index] : 1;
  packet.flags = AV_PKT_FLAG_KEY;
  return true;
}

}  // namespace rdv
