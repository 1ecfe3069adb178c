// The CPU decoder of all four tiled codecs (docs/format/tiled.md). It parses packets and checks digests, and leaves
// each tile's data to the codec's TileCoder.
//
// A tile depends only on itself in the frame before, so one picture is updated in place. Frames are decoded in order,
// each by all threads that are free. Meanwhile the others go through later packets and list the tiles that need
// decoding. Two kinds of tile are skipped: a delta that says "unchanged", and a tile of a key frame whose bytes equal
// those from which its present pixels were decoded.

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "codec/common/digest.h"
#include "codec/registry.h"
#include "codec/tiled/tile_coder.h"
#include "codec/tiled/tile_coders.h"
#include "codec/tiled/unchanged.h"
#include "core/runtime/parallel.h"

namespace rdv::tiled {
namespace {

// Packets are parsed up to this many frames ahead of the one that is being decoded.
constexpr size_t kFramesAhead = 32;

class CpuDecoder final : public Decoder {
 public:
  CpuDecoder(const DecoderSettings& settings, const TileCoder& coder)
      : geometry_(Geometry::of(settings.format)),
        coder_(coder),
        picture_(settings.format),
        deliver_(settings.delivery == Delivery::kHost),
        tileDigests_(geometry_.tiles),
        unhashed_(geometry_.tiles),
        keyTiles_(geometry_.tiles),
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
        if (packets[index].kind != FrameKind::kRepeat) decodeFrame(frames_[index % kFramesAhead]);
        const bool wanted = packets[index].wanted;
        if (wanted && digest() != packets[index].digest) throw damageError(Damage::kDigest);
        sink(index, deliver_ && wanted ? picture_.view() : PictureView{});
      }
    } catch (...) {
      group_->cancel();
      started_ = false;
      throw;
    }
  }

  [[nodiscard]] std::span<const uint64_t> tileDigests() const override { return tileDigests_; }

 private:
  using PlaneHeaders = std::array<LiveComponents, kMaxPlanes>;
  // A tile that must be decoded, and its bytes in the packet.
  struct Job {
    int tile;
    CodedBytes data;
  };
  struct Frame {
    Packet packet;
    Damage damage = Damage::kNone;
    PlaneHeaders live{};
    PlaneHeaders liveBefore{};
    std::vector<Job> jobs;
    std::atomic<bool> listed = false;  // set once `jobs` and `damage` are final
  };

  // Reads the plane headers at once, since each frame needs those of the one before, and queues the listing of jobs.
  void prepare(const Packet& packet, size_t index) {
    if (packet.kind == FrameKind::kRepeat) return;
    Frame& frame = frames_[index % kFramesAhead];
    frame.packet = packet;
    frame.damage = readPlaneHeaders(frame);
    frame.listed = false;
    group_->post(index, [this, &frame] {
      if (frame.damage == Damage::kNone) frame.damage = listJobs(frame);
      frame.listed = true;
    });
  }

  Damage readPlaneHeaders(Frame& frame) {
    if (frame.packet.kind == FrameKind::kDelta && !coder_.hasDeltas()) return Damage::kValue;
    if (std::cmp_less(frame.packet.data.size(), firstTileAt(geometry_))) return Damage::kLength;
    for (int p = 0; p < geometry_.planes; ++p) {
      frame.live[p] = loadPlaneHeader(frame.packet.data.data(), p);
      if (!frame.live[p].fits(geometry_.plane[p].layout)) return Damage::kValue;
    }
    frame.liveBefore = std::exchange(live_, frame.live);
    return Damage::kNone;
  }

  [[nodiscard]] TileShape tileShape(const Frame& frame, int tile) const {
    const int plane = tiles_[tile].plane;
    return {tiles_[tile], geometry_.plane[plane].layout, frame.live[plane]};
  }

  static bool sameBytes(CodedBytes a, CodedBytes b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
  }

  Damage listJobs(Frame& frame) const {
    const CodedBytes packet = frame.packet.data;
    CodedBytes rest = packet.subspan(firstTileAt(geometry_));
    UnchangedDeltaCache unchanged(coder_);
    frame.jobs.clear();
    for (int t = 0; t < geometry_.tiles; ++t) {
      const size_t length = loadLittle(&packet[tileLengthAt(geometry_, t)], kTileLengthBytes);
      if (length > std::min<size_t>(rest.size(), kMaxTileBytes)) return Damage::kLength;
      const int plane = tiles_[t].plane;
      // If the live components or the constants differ from the frame before, even an unchanged delta changes pixels.
      const bool maySkip = frame.packet.kind == FrameKind::kDelta && frame.live[plane] == frame.liveBefore[plane];
      if (!maySkip || !sameBytes(unchanged.get(tileShape(frame, t)), rest.first(length)))
        frame.jobs.push_back({t, rest.first(length)});
      rest = rest.subspan(length);
    }
    return rest.empty() ? Damage::kNone : Damage::kLength;
  }

  void decodeFrame(const Frame& frame) {
    group_->runUntil([&] { return frame.listed.load(); });
    if (frame.damage != Damage::kNone) throw damageError(frame.damage);
    digest_.reset();
    group_->forEach(frame.jobs.size(), [&](size_t i) { decodeTile(frame, frame.jobs[i]); });
  }

  // Hashes the tiles that unwanted frames have changed, and returns the picture's digest.
  uint64_t digest() {
    if (digest_) return *digest_;
    std::vector<int> tiles;
    for (int t = 0; t < geometry_.tiles; ++t) {
      if (unhashed_[t] != 0) tiles.push_back(t);
    }
    group_->forEach(tiles.size(), [&](size_t i) { hashTile(tiles[i]); });
    return digest_.emplace(std::accumulate(tileDigests_.begin(), tileDigests_.end(), uint64_t{0}));
  }

  void hashTile(int tile) {
    tileDigests_[tile] = tileDigest(geometry_, tiles_[tile], picture_.view());
    if (unhashed_[tile] != 0) unhashed_[tile] = 0;  // A needless write would take the cache line from other threads.
  }

  void decodeTile(const Frame& frame, const Job& job) {
    const TileShape shape = tileShape(frame, job.tile);
    const bool delta = frame.packet.kind == FrameKind::kDelta;
    KeyTileCache& cached = keyTiles_[job.tile];
    if (!delta && cached.isValidFor(shape.live) && sameBytes(cached.data(), job.data)) return;
    // A TileCoder may read kTileSlack bytes past its data, so the last tiles of a packet are decoded from a copy. So
    // are the tiles of a key frame, which are copied into the cache in any case.
    const bool inPlace =
        delta && std::to_address(frame.packet.data.end()) - std::to_address(job.data.end()) >= kTileSlack;
    cached.invalidate();
    if (!inPlace) std::memcpy(cached.allocate(job.data.size()), job.data.data(), job.data.size());
    const Damage damage = coder_.decode(shape, inPlace ? job.data : cached.data(), delta,
                                        tileRows(geometry_, shape.tile, picture_.mutableView()));
    if (damage != Damage::kNone) throw damageError(damage);
    if (frame.packet.wanted) {
      hashTile(job.tile);
    } else {
      unhashed_[job.tile] = 1;
    }
    if (!delta) cached.markValid(shape.live);
  }

  Geometry geometry_;
  TileCoder coder_;
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
  Picture picture_;
  bool deliver_;
  bool started_ = false;            // whether a key frame has come since the start or the last exception
  std::optional<uint64_t> digest_;  // of picture_, if it is known
  PlaneHeaders live_{};             // of the last packet that was prepared
  std::vector<Tile> tiles_;
  std::vector<uint64_t> tileDigests_;
  std::vector<uint8_t> unhashed_;  // 1 for each tile whose digest is out of date
  std::vector<KeyTileCache> keyTiles_;
  std::vector<Frame> frames_;  // a ring
};

// Leaves out the functions that only encode, so that link-time optimisation can drop them from a program that decodes.
[[gnu::always_inline]] inline TileCoder decodingPart(const TileCoder& coder) {
  return {.decode = coder.decode, .writeUnchanged = coder.writeUnchanged};
}

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings, const TileCoder& coder) {
  requireHostDecoder(settings);
  // The decoder holds one picture, and a copy of each tile's data.
  requireMemory(settings.format.bytes() + uint64_t{kMaxTileBytes + kTileSlack} * Geometry::of(settings.format).tiles,
                settings.maxMemory);
  return std::make_unique<CpuDecoder>(settings, coder);
}

}  // namespace
}  // namespace rdv::tiled

// Defines the function that codec/registry.h declares for each tiled codec.
#define RDV_DEFINE_DECODER(space)                                                                                   \
  std::unique_ptr<rdv::Decoder> rdv::space::makeCpuDecoder(const DecoderSettings& settings) {                       \
    return tiled::makeCpuDecoder(                                                                                   \
        settings, settings.scalar ? tiled::decodingPart(scalarTileCoder()) : tiled::decodingPart(simdTileCoder())); \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DEFINE_DECODER)
