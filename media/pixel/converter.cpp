#include "media/pixel/converter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

extern "C" {
#include <libavutil/imgutils.h>
}

#include "core/error.h"
#include "media/ffmpeg/filter_graph.h"
#include "media/pixel/conversion_plan.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/repack.h"

namespace rdv {
namespace {

constexpr int kPaletteSide = 16;  // the filters pass a palette as a picture of 16x16

av::Owned<AVFrame> makeFrame(AVPixelFormat format, int width, int height, Rational aspect = {1, 1}) {
  av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  frame->format = format;
  frame->width = width;
  frame->height = height;
  frame->sample_aspect_ratio = av::toAv(aspect);
  frame->pts = 0;
  av::check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
  return frame;
}

// Turns stored pictures into frames for a filter graph, with timestamps that count from 0. One frame is reused.
class FrameMaker {
 public:
  FrameMaker(const VideoDescription& video, AVPixelFormat format)
      : repacker_(video.format, format, false),
        frame_(makeFrame(format, video.format.width, video.format.height, video.pixelAspect)) {}

  [[nodiscard]] std::string sourceFilter() const { return FilterGraph::bufferSourceFor(*frame_, {1, 1}); }

  const AVFrame& fill(const PictureView& picture) {
    av::check(av_frame_make_writable(frame_.get()), "allocate a frame");
    repacker_.convertUnchecked(picture, framePlanes(*frame_));
    frame_->pts = nextPts_++;
    return *frame_;
  }

 private:
  Repacker repacker_;
  av::Owned<AVFrame> frame_;
  int64_t nextPts_ = 0;
};

// Returns the words for an error message.
std::string describeAction(const VideoDescription& from, const Conversion& conversion) {
  return fmt::format("convert {} to {}", from.format.layout.name, conversion.pixelFormat);
}

std::string requireFilters(const VideoDescription& from, const Conversion& conversion) {
  std::string filters = planConversion(from, conversion).filters;
  if (filters.empty()) throw Error(ErrorKind::kFailed, "FFmpeg cannot " + describeAction(from, conversion));
  return filters;
}

av::Owned<AVFrame> filter(FilterGraph& graph, const AVFrame& frame) {
  graph.push(&frame);
  av::Owned<AVFrame> filtered = graph.pull();
  if (!filtered) throw Error(ErrorKind::kFailed, "FFmpeg's filters have held a frame back");
  return filtered;
}

// Fills the column and the row that were added to a picture with copies of their neighbours.
void repeatEdges(const PictureFormat& before, const PictureFormat& after, const MutablePictureView& picture) {
  for (int plane = 0; plane < after.planes(); ++plane) {
    const size_t wordBytes = after.layout.planes[plane].wordBytes;
    for (int y = 0; y < after.planeHeight(plane); ++y) {
      uint8_t* row = picture.row(plane, y);
      if (y >= before.planeHeight(plane)) std::memcpy(row, picture.row(plane, y - 1), before.rowBytes(plane));
      for (size_t x = before.rowBytes(plane); x < after.rowBytes(plane); x += wordBytes)
        std::memcpy(row + x, row + x - wordBytes, wordBytes);
    }
  }
}

// Returns whether a picture has far more colours than a palette holds, going by a grid of samples from its first plane.
bool hasManyColours(const PictureFormat& format, const PictureView& picture) {
  constexpr int kGridSide = 64;
  // Four bytes of a grey or indexed picture are several pixels, which differ in many ways even with few colours.
  if (format.layout.planes[0].wordBytes != sizeof(uint32_t) && !format.layout.has(Role::kCb)) return false;
  const size_t words = format.rowBytes(0) / sizeof(uint32_t);
  if (words == 0) return false;
  std::vector<uint32_t> samples;
  for (int row = 0; row < kGridSide; ++row) {
    const uint8_t* bytes = picture.row(0, row * format.planeHeight(0) / kGridSide);
    for (size_t column = 0; column < kGridSide; ++column)
      std::memcpy(&samples.emplace_back(), bytes + column * words / kGridSide * sizeof(uint32_t), sizeof(uint32_t));
  }
  std::ranges::sort(samples);
  return std::unique(samples.begin(), samples.end()) - samples.begin() > 4 * int{kPaletteEntries};
}

void fillWithBlack(const PixelMap& map, const VideoDescription& video, const MutablePictureView& picture) {
  const PictureFormat& format = video.format;
  const av::Owned<AVFrame> frame = makeFrame(map.format, format.width, format.height);
  const MutablePictureView planes = framePlanes(*frame);
  const AVColorRange range = video.colour.range == ColourRange::kFull ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  av::check(av_image_fill_black(frame->data, planes.stride.data(), map.format, range, format.width, format.height),
            "draw black bars");
  pack(map, format, planes, picture);
}

// Returns a view whose first pixel is the region's. That must be the first pixel of a word in each plane.
MutablePictureView viewFrom(const Region& region, const PictureFormat& format, MutablePictureView picture) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    const PlaneLayout& layout = format.layout.planes[plane];
    picture.data[plane] =
        picture.row(plane, region.y >> layout.shiftY) + (region.x >> layout.shiftX) * layout.wordBytes;
  }
  return picture;
}

}  // namespace

std::string parsePixelFormat(const std::string& name) {
  try {
    return av_get_pix_fmt_name(av::pixelFormatNamed(name));
  } catch (const Error& error) {
    throw Error(ErrorKind::kUsage, error.cause());
  }
}

class Converter::State {
 public:
  State(const VideoDescription& from, const Conversion& conversion, int threads)
      : video(from), map_(PixelMap::of(av::pixelFormatNamed(conversion.pixelFormat))) {
    const ConversionPlan plan = planConversion(from, conversion);
    video.colour = plan.colour;
    video.format.layout = map_.layout;
    // Repacking is preferred, since the scaler loses detail by taking some RGB formats through YUV.
    const std::optional<Canvas>& canvas = conversion.canvas;
    const bool exact = plan.keepsRange && !canvas && bestRepacking(from.format.layout, {&map_.format, 1});
    frameMaker_.emplace(from, exact ? map_.format : PixelMap::of(from.format.layout).format);
    if (!exact) makeGraph(from, conversion, threads);
    filteredFormat_ = grownFormat_ = {plan.place.width, plan.place.height, map_.layout};
    if (canvas) {
      const Size grown = withWholeChroma({plan.place.width, plan.place.height}, canvas->pixelFormat);
      grownFormat_ = {grown.width, grown.height, map_.layout};
      video.format = {canvas->size.width, canvas->size.height, map_.layout};
      video.pixelAspect = canvas->pixelAspect;
      video.displayMatrix.reset();
    }
    picture_.emplace(video.format);
    if (grownFormat_ != video.format) fillWithBlack(map_, video, picture_->mutableView());
    place_ = viewFrom(plan.place, video.format, picture_->mutableView());
  }

  PictureView convert(const PictureView& picture) {
    const AVFrame* frame = &frameMaker_->fill(picture);
    av::Owned<AVFrame> filtered;
    if (graph_) {
      filtered = filter(*graph_, *frame);
      frame = filtered.get();
    }
    pack(map_, filteredFormat_, framePlanes(*frame), place_);
    if (filteredFormat_ != grownFormat_) repeatEdges(filteredFormat_, grownFormat_, place_);
    return picture_->view();
  }

  VideoDescription video;

 private:
  void makeGraph(const VideoDescription& from, const Conversion& conversion, int threads) {
    std::string text = frameMaker_->sourceFilter() + "," + requireFilters(from, conversion);
    const av::Owned<AVFrame> palette = makeFrame(AV_PIX_FMT_BGRA, kPaletteSide, kPaletteSide);
    const bool indexed = map_.format == AV_PIX_FMT_PAL8;
    // A given palette enters as a second input. Otherwise one is made from each picture.
    if (indexed && conversion.palette) {
      text += "[a];" + FilterGraph::bufferSourceFor(*palette, {1, 1}) +
              "[p];[a][p]paletteuse=dither=none:diff_mode=rectangle";
    } else if (indexed) {
      text += ",split[a][b];[b]palettegen=stats_mode=single[p];[a][p]paletteuse=dither=none:new=1";
    }
    graph_.emplace(text + ",buffersink", threads, describeAction(from, conversion));
    if (indexed && conversion.palette) {
      av_image_copy_plane(palette->data[0], palette->linesize[0],
                          reinterpret_cast<const uint8_t*>(conversion.palette->data()), 4 * kPaletteSide,
                          4 * kPaletteSide, kPaletteSide);
      graph_->push(palette.get(), 1);
      graph_->push(nullptr, 1);
    }
  }

  PixelMap map_;
  std::optional<FrameMaker> frameMaker_;
  std::optional<FilterGraph> graph_;  // absent for an exact repacking
  PictureFormat filteredFormat_;      // of the filters' result
  PictureFormat grownFormat_;         // the same, grown to whole chroma samples on a canvas
  std::optional<Picture> picture_;
  MutablePictureView place_;  // the part of `picture_` between the bars
};

Converter::Converter(const VideoDescription& from, const Conversion& conversion, int threads)
    : state_(std::make_unique<State>(from, conversion, threads)) {}
Converter::~Converter() = default;

const VideoDescription& Converter::description() const { return state_->video; }
PictureView Converter::convert(const PictureView& picture) { return state_->convert(picture); }

// Two graphs run in a row, so that the colours are counted on when a new description needs other filters.
struct PaletteMaker::State {
  void describe(const VideoDescription& next) {
    video = next;
    frameMaker.emplace(next, PixelMap::of(next.format.layout).format);
    converter.emplace(frameMaker->sourceFilter() + "," + requireFilters(next, conversion) + ",buffersink", threads,
                      describeAction(next, conversion));
  }

  Conversion conversion;
  int threads = 0;
  std::optional<VideoDescription> video;
  std::optional<FrameMaker> frameMaker;
  std::optional<FilterGraph> converter;
  std::optional<FilterGraph> counter;
  int64_t colourfulInARow = 0;
};

PaletteMaker::PaletteMaker(const Conversion& conversion, int threads)
    : state_(std::make_unique<State>(State{conversion, threads})) {}
PaletteMaker::~PaletteMaker() = default;

void PaletteMaker::add(const VideoDescription& video, const PictureView& picture) {
  // Counting is slow where there are many colours, and the palette can then only approximate them anyway.
  constexpr int kColourfulStep = 4;
  State& state = *state_;
  if (state.video != video) {
    state.describe(video);
    state.colourfulInARow = 0;
  }
  state.colourfulInARow = hasManyColours(video.format, picture) ? state.colourfulInARow + 1 : 0;
  if (state.colourfulInARow > 0 && state.colourfulInARow % kColourfulStep != 1) return;
  const av::Owned<AVFrame> frame = filter(*state.converter, state.frameMaker->fill(picture));
  if (!state.counter) {
    state.counter.emplace(FilterGraph::bufferSourceFor(*frame, {1, 1}) + ",palettegen,buffersink", state.threads,
                          "make a palette");
  }
  state.counter->push(frame.get());
  state.counter->pull();  // gives no frame yet, but makes the filter count the picture's colours
}

std::optional<Palette> PaletteMaker::finish() {
  if (!state_->counter) return std::nullopt;
  state_->counter->push(nullptr);
  const av::Owned<AVFrame> frame = state_->counter->pull();
  if (!frame) return std::nullopt;
  Palette palette{};
  av_image_copy_plane(reinterpret_cast<uint8_t*>(palette.data()), 4 * kPaletteSide, frame->data[0], frame->linesize[0],
                      4 * kPaletteSide, kPaletteSide);
  return palette;
}

}  // namespace rdv
