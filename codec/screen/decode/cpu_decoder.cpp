#include <algorithm>
#include <numeric>

#include "codec/common/digest.h"
#include "codec/common/prefetch.h"
#include "codec/common/tile_runs.h"
#include "codec/registry.h"
#include "codec/screen/decode/lane_painter.h"
#include "codec/screen/decode/symbol_step.h"
#include "codec/screen/decode/tile_painter.h"
#include "codec/screen/format/memory.h"
#include "core/error.h"

// The `screen` decoder for the CPU, which codec/registry.h declares.
//
// It works in steps of a few frames. The symbols of a step need no picture, so background tasks read them
// (symbol_step.h) while earlier frames are painted. Frames are painted in turn, each plane in two parallel loops. The
// first paints the bases, the coded words and the block copies from other frames. The second does the block copies
// within the frame and updates the context colour cache. Only the tiles that changed are hashed for the digest.
namespace rdv::screen {
namespace {

constexpr size_t kSteps = 2;  // One is painted while the next is read.
constexpr size_t kMinBatchFrames = 64;

struct Plane {
  explicit Plane(const PlaneGeometry& plane) : store(plane), cacheUpdates(plane.tiles()) {}

  PlaneStore store;
  std::vector<uint32_t> colourCache = std::vector<uint32_t>(kColourCacheSize);
  std::vector<std::vector<ColourCacheUpdate>> cacheUpdates;  // for each tile
};

class CpuDecoder final : public Decoder {
 public:
  explicit CpuDecoder(const DecoderSettings& settings)
      : geometry_(Geometry::of(settings.format)),
        stepFrames_(framesInStep(settings.maxMemory)),
        parser_(geometry_, fixedBytes(settings.maxMemory), settings.maxMemory, fixedBytes(UINT64_MAX)),
        lanePainter_(settings.scalar ? nullptr : findLanePainter()),
        deliver_(settings.delivery == Delivery::kHost),
        tileDigests_(geometry_.tiles) {
    for (int p = 0; p < geometry_.planes; ++p) planes_.emplace_back(geometry_.plane[p]);
    for (size_t i = 0; i < kSteps; ++i)
      steps_.emplace_back(geometry_, stepFrames_, parser_, settings.scalar ? nullptr : findLaneReader(), *group_);
  }

  [[nodiscard]] size_t batchFrames() const override { return std::max(8 * stepFrames_, kMinBatchFrames); }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    if (packets.empty()) return;
    if (!started_ && packets[0].kind != FrameKind::kKey) throw damageError(Damage::kNoKeyFrame);
    started_ = true;
    try {
      steps_[0].start(packets, 0);
      for (size_t first = 0, turn = 0; first < packets.size(); ++turn) {
        SymbolStep& step = steps_[turn % kSteps];
        const size_t end = step.awaitHeaders();
        if (end < packets.size() && !step.refusal()) steps_[(turn + 1) % kSteps].start(packets, end);
        paintStep(step, packets.first(end), first, sink);
        if (const auto& refusal = step.refusal()) throw Error(*refusal);
        first = end;
      }
    } catch (...) {
      group_->cancel();
      started_ = false;
      throw;
    }
  }

  [[nodiscard]] std::span<const uint64_t> tileDigests() const override { return tileDigests_; }

 private:
  // Returns the memory needed apart from the reference slots: two pictures, the colour caches, the symbols of both
  // steps, and the most cache updates that a frame can make.
  [[nodiscard]] uint64_t fixedBytes(uint64_t maxMemory) const {
    static_assert(kSteps * kSymbolBytesPerTile + kTileWords * sizeof(ColourCacheUpdate) <= kDecoderBytesPerTile);
    return 2 * geometry_.bytes + geometry_.planes * kColourCacheSize * sizeof(uint32_t) +
           kSteps * framesInStep(maxMemory) * symbolBytes() + geometry_.tiles * kTileWords * sizeof(ColourCacheUpdate);
  }

  // Returns the memory for the symbols of one frame. The parser's lists count three times, since they have room to grow
  // and the parser holds spare ones.
  [[nodiscard]] size_t symbolBytes() const {
    return geometry_.tiles * kSymbolBytesPerTile + geometry_.planes * kMaxListBytes * 3;
  }

  // A step should hold enough work for the threads that are not painting, in at most a quarter of the memory allowed.
  [[nodiscard]] size_t framesInStep(uint64_t maxMemory) const {
    constexpr size_t kBytesPerThread = size_t{8} << 20;
    constexpr size_t kMaxFrames = 32;
    const size_t wanted = kBytesPerThread * std::clamp<size_t>(group_->threads() - 1, 1, 16) / geometry_.bytes;
    const auto allowed = static_cast<size_t>(std::min<uint64_t>(maxMemory / 4 / (kSteps * symbolBytes()), SIZE_MAX));
    return std::clamp<size_t>(std::min(wanted, allowed), 1, kMaxFrames);
  }

  void paintStep(SymbolStep& step, std::span<const Packet> packets, size_t first, const PictureSink& sink) {
    auto task = step.tasks().begin();
    for (size_t index = first, frame = 0; index < packets.size(); ++index) {
      if (packets[index].kind != FrameKind::kRepeat) {
        for (; task != step.tasks().end() && std::cmp_equal(task->frame, frame); ++task) {
          paint(*task, step.await(*task));
        }
        digest_ = std::accumulate(tileDigests_.begin(), tileDigests_.end(), uint64_t{0});
        ++frame;
      }
      if (digest_ != packets[index].digest) throw damageError(Damage::kDigest);
      sink(index, deliver_ ? picture(kPreviousFrame) : PictureView{});
    }
  }

  [[nodiscard]] PictureView picture(int reference, int only = -1) const {
    PictureView view;
    for (int p = 0; p < geometry_.planes; ++p) {
      if (only >= 0 && p != only) continue;
      view.data[p] = planes_[p].store.at(reference, 0, 0);
      view.stride[p] = planes_[p].store.stride();
    }
    return view;
  }

  void paint(const PlaneTask& task, PlaneSymbolBuffer& buffer) {
    Plane& plane = planes_[task.plane];
    plane.store.startFrame(task.key);
    if (task.key) std::ranges::fill(plane.colourCache, 0);
    tilesToPaint_.clear();
    waitingTiles_.clear();
    for (int tile = 0; tile < task.rules.size.tiles; ++tile) {
      if (buffer.changed[tile] != 0 || buffer.touched[tile] != 0 || plane.store.isStale(tile))
        tilesToPaint_.push_back(tile);
      if (buffer.links.waits(tile)) waitingTiles_.push_back(tile);
    }
    const size_t laneJobs = takeLaneTiles(buffer);
    joinRuns(task, buffer);
    group_->forEach(laneJobs + runs_.size(), [&](size_t i) {
      if (i >= laneJobs) return paintRun(task, buffer, runs_[i - laneJobs]);
      const size_t count = laneTiles_.size();
      paintInLanes(task, buffer, {&laneTiles_[count * i / laneJobs], laneTiles_.data() + count * (i + 1) / laneJobs});
    });
    group_->forEach(1 + waitingTiles_.size(), [&](size_t i) {
      if (i == 0) return updateColourCache(plane);
      const int tile = waitingTiles_[i - 1];
      paintCovered(plane.store, task.rules.size.tile(tile), buffer.covered[tile], buffer.symbols().details[tile], true);
      hashTile(task, tile);
    });
    plane.store.finishFrame(task.keptSlot);
  }

  // Moves the tiles that SIMD lanes will paint into a list of their own, and returns how many jobs they make.
  size_t takeLaneTiles(PlaneSymbolBuffer& buffer) {
    laneTiles_.clear();
    if (lanePainter_ == nullptr) return 0;
    const auto suits = [&](int tile) { return buffer.changed[tile] != 0 && suitsLanePainter(buffer.symbols(), tile); };
    std::ranges::copy_if(tilesToPaint_, std::back_inserter(laneTiles_), suits);
    if (laneTiles_.size() < kMinPaintedLanes) return 0;
    std::erase_if(tilesToPaint_, suits);
    return (laneTiles_.size() + kPaintedLanes - 1) / kPaintedLanes;
  }

  void paintInLanes(const PlaneTask& task, PlaneSymbolBuffer& buffer, std::span<const int> tiles) {
    PlaneStore& store = planes_[task.plane].store;
    for (const int tile : tiles) paintBases(store, task.rules.size.tile(tile), buffer.maps[tile]);
    lanePainter_(store, task.rules, buffer.symbols(), tiles);
    for (const int tile : tiles) {
      store.markPainted(tile);
      hashTile(task, tile);
    }
  }

  // Groups the tiles to paint into jobs. Neighbours with the same base, as in a scrolled page, are joined so that they
  // are copied in long rows, as far as that leaves enough jobs for all threads.
  void joinRuns(const PlaneTask& task, const PlaneSymbolBuffer& buffer) {
    constexpr size_t kRunsPerThread = 8;
    const auto longest =
        static_cast<int>(std::min<size_t>(tilesToPaint_.size() / (kRunsPerThread * group_->threads()), kStreamedTiles));
    const auto extends = [&](TileRun run, int tile) {
      if (run.count >= longest || tile != run.first + run.count || tile % task.rules.size.tilesX == 0) return false;
      const TileMap& map = buffer.maps[tile];
      const TileMap& left = buffer.maps[tile - 1];
      return map.kind == TileKind::kUniform && left.kind == TileKind::kUniform && map.bases[0] == left.bases[0];
    };
    runs_.clear();
    for (const int tile : tilesToPaint_) {
      if (!runs_.empty() && extends(runs_.back(), tile)) {
        ++runs_.back().count;
      } else {
        runs_.push_back({tile, 1});
      }
    }
  }

  void paintRun(const PlaneTask& task, PlaneSymbolBuffer& buffer, TileRun run) {
    if (const TileMap& map = buffer.maps[run.first]; map.kind != TileKind::kUnchanged) {
      paintBases(planes_[task.plane].store, task.rules.size.tile(run.first, run.count), map);
    }
    for (int tile = run.first; tile < run.first + run.count; ++tile) paintTile(task, buffer, tile);
  }

  // Applies the frame's updates in the order of tiles, so that the last literal wins.
  void updateColourCache(Plane& plane) const {
    for (const int tile : tilesToPaint_) {
      if (plane.cacheUpdates[tile].empty()) continue;
      for (const ColourCacheUpdate& update : plane.cacheUpdates[tile])
        plane.colourCache[update.cacheIndex] = update.word;
      plane.cacheUpdates[tile].clear();
    }
  }

  // Paints the coded words and the block copies from other frames. paintBases must have run.
  void paintTile(const PlaneTask& task, PlaneSymbolBuffer& buffer, int tile) {
    Plane& plane = planes_[task.plane];
    const TileMap& map = buffer.maps[tile];
    const Region area = task.rules.size.tile(tile);
    const bool touched = buffer.touched[tile] != 0;
    if (map.kind == TileKind::kUnchanged) {
      plane.store.refreshTile(tile);
      if (!touched) return;
    } else if (map.hasDetail()) {
      paintWords(plane.store, task.rules.channels, area, map, touched ? &buffer.covered[tile] : nullptr,
                 buffer.symbols().details[tile], plane.colourCache.data(), plane.cacheUpdates[tile]);
    }
    plane.store.markPainted(tile);
    if (touched) paintCovered(plane.store, area, buffer.covered[tile], buffer.symbols().details[tile], false);
    if (!buffer.links.waits(tile)) hashTile(task, tile);
  }

  void hashTile(const PlaneTask& task, int tile) {
    const int index = geometry_.plane[task.plane].firstTile + tile;
    tileDigests_[index] = tileDigest(geometry_, geometry_.tile(index), picture(kThisFrame, task.plane));
  }

  Geometry geometry_;
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
  size_t stepFrames_;
  Parser parser_;
  LanePainter lanePainter_;
  bool deliver_;
  std::vector<uint64_t> tileDigests_;
  bool started_ = false;
  uint64_t digest_ = 0;
  std::vector<Plane> planes_;
  std::deque<SymbolStep> steps_;
  std::vector<int> tilesToPaint_;  // the tiles of a frame that need painting
  std::vector<TileRun> runs_;      // the same tiles, as jobs
  std::vector<int> laneTiles_;
  std::vector<int> waitingTiles_;  // the tiles with block copies from their own frame
};

}  // namespace

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  requireHostDecoder(settings);
  return std::make_unique<CpuDecoder>(settings);
}

}  // namespace rdv::screen
