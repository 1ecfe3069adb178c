#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>

#include "codec/digest.h"
#include "codec/screen/decode/rect_links.h"
#include "codec/screen/decode/tile_painter.h"
#include "codec/screen/screen.h"
#include "codec/surveyor.h"
#include "codec/tile_runs.h"

namespace rdv::screen {
namespace {

constexpr size_t kFewTiles = 2;  // not worth waking a thread for

// The symbols of one plane of one frame.
struct Sheet {
  explicit Sheet(int tiles)
      : maps(tiles),
        changed(tiles),
        touched(tiles),
        covered(tiles),
        details(allocateHost(tiles * sizeof(TileDetail))) {}

  [[nodiscard]] PlaneSymbols symbols() {
    return {maps.data(), touched.data(), covered.data(), reinterpret_cast<TileDetail*>(details.get())};
  }

  std::vector<TileMap> maps;
  std::vector<uint8_t> changed;  // the kinds again, close together
  std::vector<uint8_t> touched;
  std::vector<TileMask> covered;
  Block details;
  RectLinks links;
};

struct Plane {
  explicit Plane(const PlaneGeometry& plane) : store(plane), digests(plane.tiles()), lessons(plane.tiles()) {}

  PlaneStore store;
  std::vector<uint32_t> followers = std::vector<uint32_t>(kFollowers);
  std::vector<uint64_t> digests;
  std::vector<std::vector<Lesson>> lessons;  // of each tile
  std::vector<Sheet> sheets;                 // for each frame of a step
};

// All segments of a step are decoded at once. Then its frames are painted in turn, each by all threads.
class CpuDecoder final : public Decoder {
 public:
  explicit CpuDecoder(const DecoderSettings& settings)
      : geometry_(Geometry::of(settings.format)),
        stepFrames_(framesInStep(settings.maxMemory)),
        parser_(geometry_, fixedBytes(), settings.maxMemory),
        deliver_(settings.delivery == Delivery::kHost),
        damage_(stepFrames_) {
    for (int p = 0; p < geometry_.planes; ++p) {
      Plane& plane = planes_.emplace_back(geometry_.plane[p]);
      for (size_t f = 0; f < stepFrames_; ++f) plane.sheets.emplace_back(geometry_.plane[p].tiles());
    }
  }

  [[nodiscard]] size_t batchFrames() const override { return 4 * stepFrames_; }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    try {
      for (size_t next = 0; next < packets.size();) next = decodeStep(packets, next, sink);
    } catch (...) {
      started_ = false;
      throw;
    }
  }

 private:
  // Two pictures, the symbols of a step, and the most that followers learn from a frame.
  [[nodiscard]] uint64_t fixedBytes() const {
    return 2 * geometry_.bytes + geometry_.planes * kFollowers * sizeof(uint32_t) +
           geometry_.tiles * (stepFrames_ * kSymbolBytesPerTile + kTileWords * sizeof(Lesson));
  }

  // Steps take no more than a quarter of the memory allowed.
  [[nodiscard]] size_t framesInStep(uint64_t maxMemory) const {
    return std::clamp<size_t>(maxMemory / 4 / (geometry_.tiles * kSymbolBytesPerTile), 1,
                              cpuStepFrames(geometry_.bytes));
  }

  // Returns the index of the first packet that it leaves.
  size_t decodeStep(std::span<const Packet> packets, size_t first, const PictureSink& sink) {
    parser_.startStep();
    coded_.clear();
    std::optional<Error> refusal;
    size_t end = first;
    for (; end < packets.size(); ++end) {
      if (packets[end].kind != FrameKind::kRepeat && coded_.size() == stepFrames_) break;
      refusal = admit(packets[end]);
      if (refusal) break;
    }
    readSegments();
    const std::vector<PlaneTask>& tasks = parser_.step().tasks;
    auto task = tasks.begin();
    for (size_t index = first, frame = 0; index < end; ++index) {
      if (packets[index].kind != FrameKind::kRepeat) {
        if (damage_[frame] != Damage::kNone) throw damageError(damage_[frame]);
        for (; task != tasks.end() && std::cmp_equal(task->frame, frame); ++task) paint(*task);
        digest_ = 0;
        for (const Plane& plane : planes_)
          digest_ = std::accumulate(plane.digests.begin(), plane.digests.end(), digest_);
        ++frame;
      }
      if (digest_ != packets[index].digest) throw damageError(Damage::kDigest);
      sink(index, deliver_ ? picture(kPreviousFrame) : PictureView{});
    }
    if (refusal) throw Error(*refusal);
    return end;
  }

  // The frames before a refused one are still delivered.
  std::optional<Error> admit(const Packet& packet) {
    if (!started_ && packet.kind != FrameKind::kKey) return damageError(Damage::kNoKeyFrame);
    started_ = true;
    if (packet.kind == FrameKind::kRepeat) return {};
    if (auto refusal = parser_.add(static_cast<int>(coded_.size()), packet)) return refusal;
    damage_[coded_.size()] = Damage::kNone;
    coded_.push_back(packet.data.data());
    return {};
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

  Sheet& sheetOf(const PlaneTask& task) { return planes_[task.plane].sheets[task.frame]; }
  void report(const PlaneTask& task, Damage damage) {
    if (damage != Damage::kNone) damage_[task.frame] = damage;
  }

  void readSegments() {
    const ParsedStep& step = parser_.step();
    rects_.resize(step.rects);
    areas_.assign(step.tasks.size(), 0);
    parallelFor(step.rectSegments.size(), [&](size_t i) {
      const SegmentTask& segment = step.rectSegments[i];
      const PlaneTask& task = step.tasks[segment.task];
      uint64_t area = 0;
      report(task, readRects(task.rules, step.tables[task.tables], segment, coded_[task.frame], &rects_[task.firstRect],
                             area));
      std::atomic_ref(areas_[segment.task]) += area;
    });
    parallelFor(step.tasks.size(), [&](size_t i) {
      const PlaneTask& task = step.tasks[i];
      Sheet& sheet = sheetOf(task);
      if (isTooLarge(task.rules.size, areas_[i])) report(task, Damage::kValue);
      for (TileMap& map : sheet.maps) map.kind = TileKind::kUnchanged;
      std::ranges::fill(sheet.changed, 0);
      std::ranges::fill(sheet.touched, 0);
      if (damage_[task.frame] != Damage::kNone) return;
      sheet.links.build(task.rules.size, std::span(rects_).subspan(task.firstRect, task.rects), sheet.symbols());
    });
    parallelFor(step.tileSegments.size(), [&](size_t i) {
      const SegmentTask& segment = step.tileSegments[i];
      const PlaneTask& task = step.tasks[segment.task];
      if (damage_[task.frame] != Damage::kNone) return;
      Sheet& sheet = sheetOf(task);
      ContextRows rows;
      report(task, readTiles(task.rules, step.tables[task.tables], &step.colours[task.palette], segment,
                             coded_[task.frame], sheet.symbols(), rows));
      for (uint32_t tile = segment.first; tile < segment.first + segment.count; ++tile) {
        sheet.changed[tile] = sheet.maps[tile].kind != TileKind::kUnchanged ? 1 : 0;
      }
    });
  }

  // `aside` runs on one thread meanwhile.
  void forTiles(const std::vector<int>& tiles, const std::function<void(int)>& work,
                const std::function<void()>& aside) const {
    const size_t group = std::clamp<size_t>(tiles.size() / (4 * threads_), 1, 6);
    const size_t groups = (tiles.size() + group - 1) / group;
    parallelFor(groups + 1, [&](size_t task) {
      if (task == 0) return aside();
      for (size_t i = (task - 1) * group; i < std::min(tiles.size(), task * group); ++i) work(tiles[i]);
    });
  }

  void paint(const PlaneTask& task) {
    Plane& plane = planes_[task.plane];
    Sheet& sheet = sheetOf(task);
    plane.store.startFrame(task.key);
    if (task.key) std::ranges::fill(plane.followers, 0);
    busy_.clear();
    waiting_.clear();
    const auto isBusy = [&](int tile) {
      return sheet.changed[tile] != 0 || sheet.touched[tile] != 0 || plane.store.isStale(tile);
    };
    for (int tile = 0; tile < task.rules.size.tiles; ++tile) {
      if (isBusy(tile)) busy_.push_back(tile);
      if (sheet.links.waits(tile)) waiting_.push_back(tile);
    }
    if (busy_.size() <= kFewTiles) {
      for (const int tile : busy_) paintTile(task, tile);
    } else if (2 * std::ssize(busy_) < task.rules.size.tiles || task.key) {
      parallelFor(busy_.size(), [&](size_t i) { paintTile(task, busy_[i]); });
    } else {
      // As in scrolling, where a tile's source is near it and still in its thread's cache.
      loop_.run(task.rules.size.tiles, [&](size_t tile) {
        if (isBusy(static_cast<int>(tile))) paintTile(task, static_cast<int>(tile));
      });
    }
    const auto finishTile = [&](int tile) {
      paintCovered(plane.store, task.rules.size.tile(tile), sheet.covered[tile], sheet.symbols().details[tile], true);
      hashTile(task, tile);
    };
    forTiles(waiting_, finishTile, [&] {
      for (const int tile : busy_) {
        if (plane.lessons[tile].empty()) continue;
        for (const Lesson& lesson : plane.lessons[tile]) plane.followers[lesson.slot] = lesson.word;
        plane.lessons[tile].clear();
      }
    });
    plane.store.finishFrame(task.keptSlot);
  }

  void paintTile(const PlaneTask& task, int tile) {
    Plane& plane = planes_[task.plane];
    Sheet& sheet = sheetOf(task);
    const TileMap& map = sheet.maps[tile];
    const Area area = task.rules.size.tile(tile);
    const bool touched = sheet.touched[tile] != 0;
    if (map.kind == TileKind::kUnchanged) {
      plane.store.bringOver(tile);
      if (!touched) return;
    } else {
      paintBases(plane.store, area, map);
      if (map.hasDetail()) {
        paintWords(plane.store, task.rules.channels, area, map, touched ? &sheet.covered[tile] : nullptr,
                   sheet.symbols().details[tile], plane.followers.data(), plane.lessons[tile]);
      }
    }
    plane.store.markPainted(tile);
    if (touched) paintCovered(plane.store, area, sheet.covered[tile], sheet.symbols().details[tile], false);
    if (!sheet.links.waits(tile)) hashTile(task, tile);
  }

  void hashTile(const PlaneTask& task, int tile) {
    planes_[task.plane].digests[tile] = tileDigest(
        geometry_, geometry_.tile(geometry_.plane[task.plane].firstTile + tile), picture(kThisFrame, task.plane));
  }

  Geometry geometry_;
  size_t stepFrames_;
  Parser parser_;
  bool deliver_;
  bool started_ = false;
  uint64_t digest_ = 0;
  std::vector<Plane> planes_;
  std::vector<const uint8_t*> coded_;  // the packets of the step's frames
  std::vector<std::atomic<Damage>> damage_;
  std::vector<Rect> rects_;
  std::vector<uint64_t> areas_;
  RecurringLoop loop_;
  size_t threads_ = threadCount();
  std::vector<int> busy_;     // the tiles of a frame that need painting
  std::vector<int> waiting_;  // those that copy from the frame itself
};

}  // namespace

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  requireHostDecoder(settings);
  return std::make_unique<CpuDecoder>(settings);
}

}  // namespace rdv::screen
