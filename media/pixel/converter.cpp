#include "media/pixel/converter.h"

#include <fmt/format.h>

#include <cstring>

extern "C" {
#include <libavutil/imgutils.h>
}

#include "core/error.h"
#include "media/ffmpeg/filter_graph.h"
#include "media/pixel/conversion_plan.h"
#include "media/pixel/repack.h"

namespace rdv {
namespace {

constexpr int kPaletteSide = 16;  // as the filters pass one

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

// Our pictures as FFmpeg's frames, numbered from 0.
class FrameMaker {
 public:
  FrameMaker(const VideoDescription& video, AVPixelFormat format)
      : repacker_(video.format, format, false),
        frame_(makeFrame(format, video.format.width, video.format.height, video.pixelAspect)) {}

  [[nodiscard]] std::string source() const { return FilterGraph::sourceFor(*frame_, {1, 1}); }

  const AVFrame& frameOf(const PictureView& picture) {
    av::check(av_frame_make_writable(frame_.get()), "allocate a frame");
    repacker_.convert(picture, planesOf(*frame_));
    frame_->pts = frames_++;
    return *frame_;
  }

 private:
  Repacker repacker_;
  av::Owned<AVFrame> frame_;
  int64_t frames_ = 0;
};

std::string actionOf(const VideoDescription& from, const Conversion& conversion) {
  return fmt::format("convert {} to {}", from.format.layout.name, conversion.pixelFormat);
}

std::string filtersOf(const VideoDescription& from, const Conversion& conversion) {
  std::string filters = planConversion(from, conversion).filters;
  if (filters.empty()) throw Error(ErrorKind::kFailed, "FFmpeg cannot " + actionOf(from, conversion));
  return filters;
}

// Fills the last column and row of a picture that has grown by repeating those before them.
void repeatEdges(const PictureFormat& was, const PictureFormat& now, const MutablePictureView& picture) {
  for (int plane = 0; plane < now.planes(); ++plane) {
    const size_t word = now.layout.planes[plane].wordBytes;
    for (int y = 0; y < now.planeHeight(plane); ++y) {
      uint8_t* row = picture.row(plane, y);
      if (y >= was.planeHeight(plane)) std::memcpy(row, picture.row(plane, y - 1), was.rowBytes(plane));
      for (size_t x = was.rowBytes(plane); x < now.rowBytes(plane); x += word)
        std::memcpy(row + x, row + x - word, word);
    }
  }
}

int roundedUp(int side, int shift) { return AV_CEIL_RSHIFT(side, shift) << shift; }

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
    // The scaler takes some pairs of RGB formats through YUV.
    const bool exact =
        plan.keepsLevels && !conversion.forSharing && bestRepacking(from.format.layout, {&map_.format, 1});
    frames_.emplace(from, exact ? map_.format : PixelMap::of(from.format.layout).format);
    if (!exact) makeGraph(from, conversion, threads);
    filtered_ = video.format;
    if (conversion.forSharing) {
      const AVPixFmtDescriptor& descriptor = *av_pix_fmt_desc_get(map_.format);
      video.format.width = roundedUp(video.format.width, descriptor.log2_chroma_w);
      video.format.height = roundedUp(video.format.height, descriptor.log2_chroma_h);
      video.displayMatrix.reset();
    }
    picture_.emplace(video.format);
  }

  PictureView convert(const PictureView& picture) {
    const AVFrame* frame = &frames_->frameOf(picture);
    av::Owned<AVFrame> filtered;
    if (graph_) {
      graph_->push(frame);
      filtered = graph_->pull();
      frame = filtered.get();
      if (frame == nullptr) throw Error(ErrorKind::kFailed, "FFmpeg's filters have held a frame back");
    }
    pack(map_, filtered_, planesOf(*frame), picture_->mutableView());
    if (filtered_ != video.format) repeatEdges(filtered_, video.format, picture_->mutableView());
    return picture_->view();
  }

  VideoDescription video;

 private:
  void makeGraph(const VideoDescription& from, const Conversion& conversion, int threads) {
    std::string text = frames_->source() + "," + filtersOf(from, conversion);
    const av::Owned<AVFrame> palette = makeFrame(AV_PIX_FMT_BGRA, kPaletteSide, kPaletteSide);
    const bool indexed = map_.format == AV_PIX_FMT_PAL8;
    if (indexed && conversion.palette) {
      text +=
          "[a];" + FilterGraph::sourceFor(*palette, {1, 1}) + "[p];[a][p]paletteuse=dither=none:diff_mode=rectangle";
    } else if (indexed) {
      text += ",split[a][b];[b]palettegen=stats_mode=single[p];[a][p]paletteuse=dither=none:new=1";
    }
    graph_.emplace(text + ",buffersink", threads, actionOf(from, conversion));
    if (indexed && conversion.palette) {
      av_image_copy_plane(palette->data[0], palette->linesize[0],
                          reinterpret_cast<const uint8_t*>(conversion.palette->data()), 4 * kPaletteSide,
                          4 * kPaletteSide, kPaletteSide);
      graph_->push(palette.get(), 1);
      graph_->push(nullptr, 1);
    }
    video.format.width = av_buffersink_get_w(graph_->sink());
    video.format.height = av_buffersink_get_h(graph_->sink());
    video.pixelAspect = av::fromAv(av_buffersink_get_sample_aspect_ratio(graph_->sink()));
  }

  PixelMap map_;
  std::optional<FrameMaker> frames_;
  std::optional<FilterGraph> graph_;  // none for an exact repacking
  PictureFormat filtered_;            // before it grows to whole chroma samples
  std::optional<Picture> picture_;
};

Converter::Converter(const VideoDescription& from, const Conversion& conversion, int threads)
    : state_(std::make_unique<State>(from, conversion, threads)) {}
Converter::~Converter() = default;

const VideoDescription& Converter::description() const { return state_->video; }
PictureView Converter::convert(const PictureView& picture) { return state_->convert(picture); }

struct PaletteMaker::State {
  State(const VideoDescription& video, int threads)
      : frames(video, PixelMap::of(video.format.layout).format),
        graph(frames.source() + "," + filtersOf(video, {"pal8"}) + ",palettegen,buffersink", threads,
              "make a palette") {}

  FrameMaker frames;
  FilterGraph graph;
};

PaletteMaker::PaletteMaker(const VideoDescription& video, int threads)
    : state_(std::make_unique<State>(video, threads)) {}
PaletteMaker::~PaletteMaker() = default;

void PaletteMaker::add(const PictureView& picture) {
  state_->graph.push(&state_->frames.frameOf(picture));
  state_->graph.pull();  // makes the filters work
}

std::optional<Palette> PaletteMaker::finish() {
  state_->graph.push(nullptr);
  const av::Owned<AVFrame> frame = state_->graph.pull();
  if (!frame) return std::nullopt;
  Palette palette{};
  av_image_copy_plane(reinterpret_cast<uint8_t*>(palette.data()), 4 * kPaletteSide, frame->data[0], frame->linesize[0],
                      4 * kPaletteSide, kPaletteSide);
  return palette;
}

}  // namespace rdv
