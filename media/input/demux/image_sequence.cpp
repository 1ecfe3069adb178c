#include "media/input/demux/image_sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <filesystem>

#include "core/error.h"
#include "media/ffmpeg/av.h"
#include "media/input/demux/input_file.h"
#include "media/input/video_decoder.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

// Returns the name that the pattern gives for the number, or an empty string if it is not a valid pattern.
std::string formatName(const std::string& pattern, int number) {
  std::array<char, PATH_MAX> name{};
  return av_get_frame_filename(name.data(), name.size(), pattern.c_str(), number) == 0 ? name.data() : "";
}

size_t commonPrefixLength(const std::string& a, const std::string& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

}  // namespace

bool isImageSequence(const std::string& path) {
  std::error_code ignored;
  return !fs::exists(path, ignored) && !formatName(fs::path(path).filename(), 0).empty();
}

ImageSequence::ImageSequence(const std::string& pattern) : folder_(fs::path(pattern).parent_path()) {
  // FFmpeg formats only 32-bit numbers, so the pattern is taken apart by comparing three of its names. Those for 0 and
  // -1 differ where the number starts, and those for 0 and 1 differ in its last digit.
  const std::string namePattern = fs::path(pattern).filename();
  const std::string zero = formatName(namePattern, 0);
  prefix_ = zero.substr(0, commonPrefixLength(zero, formatName(namePattern, -1)));
  digits_ = commonPrefixLength(zero, formatName(namePattern, 1)) + 1 - prefix_.size();
  suffix_ = zero.substr(prefix_.size() + digits_);

  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.empty() ? "." : folder_, ignored)) {
    const std::string name = entry.path().filename();
    if (name.size() <= prefix_.size() + suffix_.size()) continue;
    int64_t number = -1;
    std::from_chars(name.data() + prefix_.size(), name.data() + name.size() - suffix_.size(), number);
    if (number >= 0 && number < INT64_MAX && fileName(number) == name) numbers_.push_back(number);
  }
  if (numbers_.empty()) throw Error(ErrorKind::kFailed, "no file has this name or matches it as a pattern");
  std::ranges::sort(numbers_);
}

std::string ImageSequence::fileName(int64_t number) const {
  return fmt::format("{}{:0{}}{}", prefix_, number, digits_, suffix_);
}

std::string ImageSequence::pathOf(size_t index) const { return folder_ / fileName(numbers_[index]); }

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
