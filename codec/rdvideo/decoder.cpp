#include <algorithm>
#include <cstring>
#include <vector>

#include "codec/damage.h"
#include "codec/digest.h"
#include "codec/rdvideo/rdvideo.h"
#include "codec/rdvideo/tile_coder.h"
#include "codec/tile_runs.h"

namespace rdv::rdvideo {
namespace {

constexpr size_t kStepPackets = 16;

// A tile needs only itself in the frame before, so the picture is decoded in place. Where nobody wants to see the
// pictures, a run of tiles goes through several frames at once while it is in the cache.
class CpuDecoder final : public Decoder {
 public:
  explicit CpuDecoder(const DecoderSettings& settings)
      : geometry_(Geometry::of(settings.format)),
        coder_(settings.plain ? plainTileCoder() : tunedTileCoder()),
        runs_(tileRuns(geometry_)),
        picture_(settings.format),
        deliver_(settings.delivery == Delivery::kHost),
        tileDigests_(geometry_.tiles),
        frames_(deliver_ ? 1 : kStepPackets) {
    for (Frame& frame : frames_) {
      frame.tileAt.resize(geometry_.tiles + 1);
      frame.outcomes.resize(runs_.size());
    }
  }

  [[nodiscard]] size_t batchFrames() const override { return kStepPackets; }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    try {
      for (size_t first = 0; first < packets.size(); first += frames_.size()) {
        decodeStep(packets.subspan(first, std::min(frames_.size(), packets.size() - first)), first, sink);
      }
    } catch (...) {
      started_ = false;
      throw;
    }
  }

 private:
  struct Outcome {
    uint64_t digest = 0;
    Damage damage = Damage::kNone;
  };
  struct Frame {
    Packet packet;
    std::array<LiveComponents, kMaxPlanes> live{};
    std::array<bool, kMaxPlanes> sameConstants{};  // as in the frame before, so a still tile needs no painting
    std::vector<size_t> tileAt;
    std::vector<Outcome> outcomes;  // of each run
  };

  void decodeStep(std::span<const Packet> packets, size_t firstIndex, const PictureSink& sink) {
    size_t sound = 0;
    bool work = false;
    Damage damage = Damage::kNone;
    for (; sound < packets.size(); ++sound) {
      damage = parse(packets[sound], frames_[sound]);
      if (damage != Damage::kNone) break;
      work = work || packets[sound].kind != FrameKind::kRepeat;
    }
    if (work) {
      loop_.run(runs_.size(), [&](size_t run) {
        for (Frame& frame : std::span(frames_).first(sound)) {
          if (frame.packet.kind != FrameKind::kRepeat) frame.outcomes[run] = decodeRun(frame, runs_[run]);
        }
      });
    }
    for (size_t i = 0; i < sound; ++i) {
      check(frames_[i]);
      sink(firstIndex + i, deliver_ ? picture_.view() : PictureView{});
    }
    if (damage != Damage::kNone) throw damageError(damage);
  }

  Damage parse(const Packet& packet, Frame& frame) {
    frame.packet = packet;
    if (!started_ && packet.kind != FrameKind::kKey) return Damage::kNoKeyFrame;
    started_ = true;
    if (packet.kind == FrameKind::kRepeat) return Damage::kNone;
    frame.tileAt[0] = firstTileAt(geometry_);
    if (packet.data.size() < frame.tileAt[0]) return Damage::kLength;
    for (int p = 0; p < geometry_.planes; ++p) {
      frame.live[p] = loadLive(packet.data.data(), p);
      if (!frame.live[p].fits(geometry_.plane[p].layout)) return Damage::kValue;
      frame.sameConstants[p] = frame.live[p] == live_[p];
    }
    live_ = frame.live;
    for (int t = 0; t < geometry_.tiles; ++t) {
      frame.tileAt[t + 1] = frame.tileAt[t] + loadLittle(&packet.data[tileLengthAt(geometry_, t)], kTileLengthBytes);
    }
    return frame.tileAt.back() == packet.data.size() ? Damage::kNone : Damage::kLength;
  }

  static bool isStill(const TileShape& shape, std::span<const uint8_t> data) {
    std::array<uint8_t, size_t{3} * kTileUnits> still;
    return data.size() <= still.size() && writeStillTile(shape, still.data()) == data.size() &&
           std::memcmp(still.data(), data.data(), data.size()) == 0;
  }

  Outcome decodeRun(const Frame& frame, TileRun run) {
    const bool delta = frame.packet.kind == FrameKind::kDelta;
    Outcome outcome;
    for (int t = run.first; t < run.first + run.count; ++t) {
      const Tile tile = geometry_.tile(t);
      const TileShape shape{tile, geometry_.plane[tile.plane].layout, frame.live[tile.plane]};
      const auto data = frame.packet.data.subspan(frame.tileAt[t], frame.tileAt[t + 1] - frame.tileAt[t]);
      if (!delta || !frame.sameConstants[tile.plane] || !isStill(shape, data)) {
        TileUnits units;
        const uint8_t* bitPlanes = nullptr;
        outcome.damage = readUnits(shape, data, units, bitPlanes);
        if (outcome.damage != Damage::kNone) break;
        coder_.paint(shape, units, bitPlanes, delta, rowsOf(geometry_, tile, picture_.mutableView()));
        tileDigests_[t] = tileDigest(geometry_, tile, picture_.view());
      }
      outcome.digest += tileDigests_[t];
    }
    return outcome;
  }

  void check(const Frame& frame) {
    if (frame.packet.kind != FrameKind::kRepeat) {
      digest_ = 0;
      for (const Outcome& outcome : frame.outcomes) {
        if (outcome.damage != Damage::kNone) throw damageError(outcome.damage);
        digest_ += outcome.digest;
      }
    }
    if (digest_ != frame.packet.digest) throw damageError(Damage::kDigest);
  }

  Geometry geometry_;
  TileCoder coder_;
  std::vector<TileRun> runs_;
  RecurringLoop loop_;
  Picture picture_;
  bool deliver_;
  bool started_ = false;
  uint64_t digest_ = 0;
  std::array<LiveComponents, kMaxPlanes> live_{};
  std::vector<uint64_t> tileDigests_;
  std::vector<Frame> frames_;
};

}  // namespace

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  requireHostDecoder(settings);
  return std::make_unique<CpuDecoder>(settings);
}

}  // namespace rdv::rdvideo
