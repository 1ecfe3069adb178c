#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "codec/common/digest.h"
#include "codec/registry.h"
#include "codec/tiled/tile_coder.h"
#include "codec/tiled/tile_coders.h"
#include "codec/tiled/unchanged.h"
#include "core/parallel.h"

namespace rdv::tiled {
namespace {

constexpr size_t kFramesAhead = 32;

// A tile needs only itself in the frame before, so the picture is decoded in place. Frames are painted in turn, each by
// all threads that are free. The others find the tiles that change in later frames.
class CpuDecoder final : public Decoder {
 public:
  CpuDecoder(const DecoderSettings& settings, const TileCoder& coder)
      : geometry_(Geometry::of(settings.format)),
        coder_(coder),
        picture_(settings.format),
        deliver_(settings.delivery == Delivery::kHost),
        tileDigests_(geometry_.tiles),
        kept_(geometry_.tiles),
        frames_(kFramesAhead) {
    for (int t = 0; t < geometry_.tiles; ++t) tiles_.push_back(geometry_.tile(t));
  }

  [[nodiscard]] size_t batchFrames() const override { return 2 * kFramesAhead; }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    if (packets.empty()) return;
    if (!started_ && packets[0].kind != FrameKind::kKey) throw damageError(Damage::kNoKeyFrame);
    started_ = true;
    try {
      for (size_t index = 0, ahead = 0; index < packets.size(); ++index) {
        for (; ahead < std::min(packets.size(), index + kFramesAhead); ++ahead) prepare(packets[ahead], ahead);
        if (packets[index].kind != FrameKind::kRepeat) paint(frames_[index % kFramesAhead]);
        if (digest_ != packets[index].digest) throw damageError(Damage::kDigest);
        sink(index, deliver_ ? picture_.view() : PictureView{});
      }
    } catch (...) {
      group_->cancel();
      started_ = false;
      throw;
    }
  }

  [[nodiscard]] std::span<const uint64_t> tileDigests() const override { return tileDigests_; }

 private:
  using Live = std::array<LiveComponents, kMaxPlanes>;
  struct Job {
    int tile;
    Data data;
  };
  struct Frame {
    Packet packet;
    Damage damage = Damage::kNone;
    Live live{};
    Live liveBefore{};
    std::vector<Job> jobs;
    std::atomic<bool> listed = false;
  };

  void prepare(const Packet& packet, size_t index) {
    if (packet.kind == FrameKind::kRepeat) return;
    Frame& frame = frames_[index % kFramesAhead];
    frame.packet = packet;
    frame.damage = readLive(frame);
    frame.listed = false;
    group_->post(index, [this, &frame] {
      if (frame.damage == Damage::kNone) frame.damage = listJobs(frame);
      frame.listed = true;
    });
  }

  Damage readLive(Frame& frame) {
    if (frame.packet.kind == FrameKind::kDelta && !coder_.hasDeltas()) return Damage::kValue;
    if (std::cmp_less(frame.packet.data.size(), firstTileAt(geometry_))) return Damage::kLength;
    for (int p = 0; p < geometry_.planes; ++p) {
      frame.live[p] = loadLive(frame.packet.data.data(), p);
      if (!frame.live[p].fits(geometry_.plane[p].layout)) return Damage::kValue;
    }
    frame.liveBefore = std::exchange(live_, frame.live);
    return Damage::kNone;
  }

  [[nodiscard]] TileShape shapeOf(const Frame& frame, int tile) const {
    const int plane = tiles_[tile].plane;
    return {tiles_[tile], geometry_.plane[plane].layout, frame.live[plane]};
  }

  static bool same(Data a, Data b) { return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0; }

  Damage listJobs(Frame& frame) const {
    const Data packet = frame.packet.data;
    Data rest = packet.subspan(firstTileAt(geometry_));
    StillDelta still(coder_);
    frame.jobs.clear();
    for (int t = 0; t < geometry_.tiles; ++t) {
      const size_t length = loadLittle(&packet[tileLengthAt(geometry_, t)], kTileLengthBytes);
      if (length > std::min<size_t>(rest.size(), kMaxTileBytes)) return Damage::kLength;
      const int plane = tiles_[t].plane;
      const bool mayRest = frame.packet.kind == FrameKind::kDelta && frame.live[plane] == frame.liveBefore[plane];
      if (!mayRest || !same(still.of(shapeOf(frame, t)), rest.first(length)))
        frame.jobs.push_back({t, rest.first(length)});
      rest = rest.subspan(length);
    }
    return rest.empty() ? Damage::kNone : Damage::kLength;
  }

  void paint(const Frame& frame) {
    group_->runUntil([&] { return frame.listed.load(); });
    if (frame.damage != Damage::kNone) throw damageError(frame.damage);
    group_->forEach(frame.jobs.size(), [&](size_t i) { paintTile(frame, frame.jobs[i]); });
    digest_ = std::accumulate(tileDigests_.begin(), tileDigests_.end(), uint64_t{0});
  }

  void paintTile(const Frame& frame, const Job& job) {
    const TileShape shape = shapeOf(frame, job.tile);
    const bool delta = frame.packet.kind == FrameKind::kDelta;
    KeptTile& kept = kept_[job.tile];
    if (!delta && kept.holds(shape.live) && same(kept.data(), job.data)) return;
    // A key frame's tile is kept anyway, and the last of a packet lack the slack that a copy has behind it.
    const bool inPlace =
        delta && std::to_address(frame.packet.data.end()) - std::to_address(job.data.end()) >= kTileSlack;
    kept.forget();
    if (!inPlace) std::memcpy(kept.renew(job.data.size()), job.data.data(), job.data.size());
    const Damage damage = coder_.paint(shape, inPlace ? job.data : kept.data(), delta,
                                       rowsOf(geometry_, shape.tile, picture_.mutableView()));
    if (damage != Damage::kNone) throw damageError(damage);
    tileDigests_[job.tile] = tileDigest(geometry_, shape.tile, picture_.view());
    if (!delta) kept.confirm(shape.live);
  }

  Geometry geometry_;
  TileCoder coder_;
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
  Picture picture_;
  bool deliver_;
  bool started_ = false;
  uint64_t digest_ = 0;
  Live live_{};
  std::vector<Tile> tiles_;
  std::vector<uint64_t> tileDigests_;
  std::vector<KeptTile> kept_;
  std::vector<Frame> frames_;
};

}  // namespace

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings, const TileCoder& coder) {
  requireHostDecoder(settings);
  // The picture, and a copy of each tile's data.
  requireMemory(settings.format.bytes() + uint64_t{kMaxTileBytes + kTileSlack} * Geometry::of(settings.format).tiles,
                settings.maxMemory);
  return std::make_unique<CpuDecoder>(settings, coder);
}

}  // namespace rdv::tiled

#define RDV_DEFINE_DECODER(space)                                                                  \
  std::unique_ptr<rdv::Decoder> rdv::space::makeCpuDecoder(const DecoderSettings& settings) {      \
    return tiled::makeCpuDecoder(settings, settings.scalar ? scalarTileCoder() : simdTileCoder()); \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DEFINE_DECODER)
