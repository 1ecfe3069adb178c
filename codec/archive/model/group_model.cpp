#include "codec/archive/model/group_model.h"

#include <algorithm>

#include "codec/common/damage.h"

namespace rdv::archive {
namespace {

constexpr int kMaxBands = 16;
constexpr int kBandStep = 128;  // A band's height is a multiple of this.

// These are in nanoseconds.
constexpr uint64_t kTileWork = 60;
constexpr uint64_t kBlockWork = 500;
constexpr uint64_t kSampleWork = 30;

int bandHeight(int planeHeight) { return divideUp(planeHeight, kMaxBands * kBandStep) * kBandStep; }

int widestPlane(const Geometry& geometry) {
  return std::ranges::max(std::span(geometry.plane).first(geometry.planes), {}, &PlaneGeometry::width).width;
}

// Calls visit(mode, span) for the coded words of the band, in raster order.
template <class Visit>
void forSpans(const BlockMap& map, Band band, const Visit& visit) {
  std::vector<std::pair<Mode, Span>> spans;
  for (int top = band.top; top < band.end; top += kBlockSide) {
    spans.clear();
    for (int column = 0; column < map.columns; ++column) {
      const Mode mode = map.at(column, top / kBlockSide).mode;
      if (mode == Mode::kExact) continue;
      const int x = column * kBlockSide;
      if (spans.empty() || spans.back().first != mode || spans.back().second.end != x)
        spans.push_back({mode, {top, x, x}});
      spans.back().second.end = std::min(x + kBlockSide, map.width);
    }
    for (int y = top; y < std::min(top + kBlockSide, band.end); ++y) {
      for (const auto& [mode, span] : spans) visit(mode, Span{y, span.first, span.end});
    }
  }
}

const uint32_t* sourceRow(const PlaneJob& job, int y) {
  return job.source.words != nullptr ? job.source.at(0, y) : nullptr;
}

}  // namespace

GroupModel::GroupModel(const Geometry& geometry, const GroupSettings& settings, const StartValues& start, bool scalar)
    : kernels_(scalar ? scalarKernels() : simdKernels()),
      settings_(settings),
      drawings_(kernels_, *parameters_, settings, widestPlane(geometry)),
      samples_(kernels_, *parameters_, settings.tableBits),
      photos_(static_cast<size_t>(geometry.planes) * kMaxBands) {
  setToStartValues(*parameters_, start);
  for (int p = 0; p < geometry.planes; ++p) maps_.emplace_back(kernels_, *parameters_, geometry.plane[p]);
}

uint64_t GroupModel::bytesFor(const Geometry& geometry, int tableBits) {
  uint64_t bytes = sizeof(Parameters) + DrawingModel::bytesFor(tableBits) + SampleMixer::bytesFor(tableBits);
  for (const PlaneGeometry& plane : std::span(geometry.plane).first(geometry.planes))
    bytes += divideUp(plane.height, bandHeight(plane.height)) * PhotoModel::maxBytesFor(plane.width);
  return bytes;
}

bool GroupModel::codeFlag(RangeCoder& coder, Flag flag, bool value) {
  Counter& counter = parameters_->counter(kFlagCounters, static_cast<int>(flag));
  value = coder.codeBit(value, counter.probability());
  counter.learn(value, 63);
  return value;
}

PhotoModel& GroupModel::photoModel(const PlaneJob& job, int band) {
  std::unique_ptr<PhotoModel>& model = photos_[job.plane * kMaxBands + band];
  if (model == nullptr) model = std::make_unique<PhotoModel>(kernels_, settings_, job.map.width);
  return *model;
}

void GroupModel::codePlane(RangeCoder& coder, const PlaneJob& job, BandStreams& streams, TaskGroup& tasks) {
  const Channels& channels = job.sources.channels;
  maps_[job.plane].code(coder, job.map, job.sources);
  job.canvas.paintBases(job.map, job.sources.references);
  work_ += kTileWork * job.map.changedTiles.size();
  job.map.forChangedBlocks([&](int column, int row) {
    work_ +=
        kBlockWork +
        (job.map.at(column, row).mode == Mode::kPhoto ? kSampleWork * kBlockSide * kBlockSide * channels.count : 0);
  });
  if (job.banded) codeBands(coder, job, streams, tasks);
  drawings_.startPlane(job.plane, channels);
  const Band whole{0, job.map.height};
  forSpans(job.map, whole, [&](Mode mode, const Span& span) {
    if (mode == Mode::kDrawing) {
      drawings_.codeSpan(coder, job.canvas, span, sourceRow(job, span.y));
    } else if (!job.banded) {
      photoModel(job, 0).codeSpan(coder, job.canvas, channels, whole, span, sourceRow(job, span.y), &samples_);
    }
  });
  job.canvas.finishFrame(job.map);
}

void GroupModel::codeBands(RangeCoder& coder, const PlaneJob& job, BandStreams& streams, TaskGroup& tasks) {
  constexpr int kWidthBits = 5;
  const int height = bandHeight(job.map.height);
  const int bands = divideUp(job.map.height, height);
  const auto codeLength = [&](size_t length) {
    const auto value = static_cast<uint32_t>(length);
    return coder.codeRaw(value, static_cast<int>(coder.codeRaw(bitWidth(value), kWidthBits)));
  };
  const size_t first = streams.written.size();
  std::array<std::span<const uint8_t>, kMaxBands> inputs;
  if (coder.encodes()) streams.written.resize(first + bands);
  for (int i = 0; i < bands && !coder.encodes(); ++i) {
    const size_t length = codeLength(0);
    if (length > streams.unread.size()) throw damageError(Damage::kLength);
    inputs[i] = streams.unread.last(length);
    streams.unread = streams.unread.first(streams.unread.size() - length);
  }
  tasks.forEach(bands, [&](size_t i) {
    const Band band{static_cast<int>(i) * height, std::min(static_cast<int>(i + 1) * height, job.map.height)};
    RangeCoder own = coder.encodes() ? RangeCoder(streams.written[first + i]) : RangeCoder(inputs[i]);
    forSpans(job.map, band, [&](Mode mode, const Span& span) {
      if (mode == Mode::kPhoto)
        photoModel(job, static_cast<int>(i))
            .codeSpan(own, job.canvas, job.sources.channels, band, span, sourceRow(job, span.y), nullptr);
    });
    if (own.encodes()) own.finish();
  });
  for (int i = 0; i < bands && coder.encodes(); ++i) codeLength(streams.written[first + i].size());
}

}  // namespace rdv::archive
