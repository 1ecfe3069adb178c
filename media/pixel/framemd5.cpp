#include "media/pixel/framemd5.h"

extern "C" {
#include <libavutil/md5.h>
}

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "media/pixel/pixel_copy.h"
#include "media/pixel/pixel_formats.h"
#include "media/pixel/pixel_map.h"

namespace rdv {
namespace {

std::string makeHeader(const VideoDescription& video) {
  return fmt::format(
      "#format: frame checksums\n#version: 2\n#hash: MD5\n#software: rdv {}\n#tb 0: {}/{}\n#media_type 0: video\n"
      "#codec_id 0: rawvideo\n#dimensions 0: {}x{}\n#sar 0: {}/{}\n"
      "#stream#, dts,        pts, duration,     size, hash\n",
      RDV_VERSION, video.timeBase.num, video.timeBase.den, video.format.width, video.format.height,
      video.pixelAspect.num, video.pixelAspect.den);
}

}  // namespace

struct FrameMd5::State {
  PictureFormat format;
  PixelMap map;
  std::vector<uint8_t> raw;   // the last frame; empty until the first
  MutablePictureView planes;  // point into `raw`
  std::array<uint8_t, 16> hash{};
};

FrameMd5::FrameMd5() : state_(std::make_unique<State>()) {}
FrameMd5::FrameMd5(FrameMd5&&) noexcept = default;
FrameMd5& FrameMd5::operator=(FrameMd5&&) noexcept = default;
FrameMd5::~FrameMd5() = default;

std::string FrameMd5::line(const VideoDescription& video, const PictureView& picture, FrameTime time, bool repeat) {
  auto& [format, map, raw, planes, hash] = *state_;
  const std::string header = raw.empty() ? makeHeader(video) : "";
  if (format != video.format) {
    map = PixelMap::of(video.format.layout);
    raw.resize(rawFrameBytes(video.format));
    planes = rawPlanes(video.format, raw.data());
    format = video.format;
    repeat = false;
  }
  if (!repeat) {
    unpack(map, format, picture, planes);
    av_md5_sum(hash.data(), raw.data(), raw.size());
  }
  return fmt::format("{}0, {:10}, {:10}, {:8}, {:8}, {:02x}\n", header, time.pts, time.pts, time.duration, raw.size(),
                     fmt::join(hash, ""));
}

}  // namespace rdv
