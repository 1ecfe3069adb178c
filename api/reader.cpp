#include "api/reader.h"

#include <fmt/core.h>

#include <utility>

#include "api/arguments.h"
#include "platform/parse_values.h"
#include "stream/rgb_converter.h"

namespace rdv::api {

RuntimeOptions Reader::parseOptions(const char* options) {
  RuntimeOptions parsed;
  api::parseOptions(options, parsed,
                    {{"max-memory", [&](const std::string& value) { parsed.maxMemory = parseSize(value); }}});
  return parsed;
}

Reader::Reader(embed::Source source, const RuntimeOptions& options)
    : frames_(std::move(source), options), tracks_(*frames_.source().bytes, frames_.metadata()) {}

rdv_info Reader::info() const {
  const FileSummary& summary = frames_.summary();
  rdv_info info{.struct_size = sizeof(rdv_info),
                .frames = summary.index.frames,
                .seconds = summary.index.duration(),
                .finished = summary.damage ? 0 : 1};
  tracks_.describe(info);
  return info;
}

embed::Destination Reader::destinationFor(int64_t number, const rdv_frame& frame) {
  const PictureFormat& stored = frames_.describeFrame(number).format;
  if (frame.width != stored.width || frame.height != stored.height) {
    throw Error(ErrorKind::kUsage, fmt::format("the size is not that of the frame: {}x{} was given for {}x{}",
                                               frame.width, frame.height, stored.width, stored.height));
  }
  const PlaneFormat& format = planes_.formatOf(frame);
  embed::Destination destination{.planes = planes_.viewOf(frame), .shapes = format.shapes(), .device = deviceOf(frame)};
  const std::optional<RgbLayout> rgb = findRgbLayout(frame.pix_fmt);
  const bool asksForRgb = rgb && (frame.flags & RDV_CONVERT) != 0;
  if (!asksForRgb && destination.device && format.hasSamePlanesAs(stored)) return destination;
  // Where the RGB converter gives the same bytes as unpacking, it is the quicker of the two.
  if (asksForRgb || (rgb && onlyReordersSamples(stored.layout, *rgb))) {
    destination.form = *rgb;
  } else {
    destination.form = std::bind_front(&PlaneFormat::unpack, format);
  }
  return destination;
}

void Reader::seekPackets(int64_t frame) {
  const Index& index = frames_.summary().index;
  index.requireFrame(frame);
  tracks_.seek(frame == 0 ? KeyPoint() : index.keyForFrame(frame));
}

void describeFilled(const embed::Destination& destination, rdv_frame& frame) {
  const Frame& filled = destination.filled;
  frame.time = filled.time.pts;
  frame.duration = filled.time.duration;
  frame.flags =
      (frame.flags & (RDV_ON_DEVICE | RDV_CONVERT)) | RDV_TIMED | (filled.kind == FrameKind::kKey ? RDV_KEY : 0);
}

}  // namespace rdv::api
