// The CPU encoder of all four tiled codecs (docs/format/tiled.md). It takes frames in steps of several, and makes three
// passes over a step:
// - While FrameAnalyser finds the changed tiles, it measures each of them as part of a key frame (intra) and of a delta
//   (inter).
// - It adds up those sizes frame by frame, chooses each frame's kind, and gives every tile its offset in the packet.
// - It writes all tiles in parallel, each to its offset.
// The codec's TileCoder measures and writes a tile. An unchanged tile is not coded again: its delta depends only on its
// shape, and its bytes for a key frame are cached.

#include <algorithm>
#include <cstring>
#include <vector>

#include "codec/analysis/frame_analyser.h"
#include "codec/registry.h"
#include "codec/tiled/key_schedule.h"
#include "codec/tiled/tile_coder.h"
#include "codec/tiled/tile_coders.h"
#include "codec/tiled/unchanged.h"
#include "core/runtime/parallel.h"

namespace rdv::tiled {
namespace {

constexpr int kRunTiles = 4;  // the number of tiles in one task of the writing pass

class CpuEncoder final : public Encoder {
 public:
  CpuEncoder(const EncoderSettings& settings, const TileCoder& coder)
      : analyser_(settings),
        geometry_(analyser_.geometry()),
        coder_(coder),
        runs_(tileRuns(geometry_, kRunTiles)),
        keyTiles_(geometry_.tiles),
        intraCosts_(geometry_.tiles),
        drafts_(analyser_.stepFrames()) {
    schedule_ = KeySchedule::forSeekTime(settings.seekTime);
    for (Draft& draft : drafts_) draft.tiles.resize(geometry_.tiles);
    for (int t = 0; t < geometry_.tiles; ++t) tiles_.push_back(geometry_.tile(t));
  }

  [[nodiscard]] size_t batchFrames() const override { return analyser_.stepFrames(); }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    for (size_t first = 0; first < frames.size(); first += batchFrames()) {
      step_ = frames.subspan(first, std::min(batchFrames(), frames.size() - first));
      analyser_.analyseFrames(step_, [this](size_t frame, int tile) { measure(frame, tile); });
      coded_.clear();
      for (size_t frame = 0; frame < step_.size(); ++frame) layOut(frame);
      if (!coded_.empty()) parallelFor(runs_.size(), [&](size_t run) { write(runs_[run]); });
      analyser_.finish();
      for (size_t frame = 0; frame < step_.size(); ++frame) {
        const Draft& draft = drafts_[frame];
        sink({draft.kind, analyser_.frame(frame).digest, std::span(draft.bytes).first(draft.size)});
      }
    }
  }

 private:
  struct TileDraft {
    TileCost intra{};
    TileCost inter{};
    uint32_t intraBytes = 0;
    uint32_t interBytes = 0;
    size_t at = 0;  // the tile's offset in the packet
  };
  // The packet of one frame of the step.
  struct Draft {
    FrameKind kind = FrameKind::kRepeat;
    std::array<LiveComponents, kMaxPlanes> live{};
    std::vector<TileDraft> tiles;
    std::vector<uint8_t> bytes;  // never shrinks; the packet is its first `size` bytes
    size_t size = 0;
  };

  [[nodiscard]] TileShape tileShape(int tile, LiveComponents live) const {
    return {tiles_[tile], geometry_.plane[tiles_[tile].plane].layout, live};
  }

  [[nodiscard]] bool mustBeKey(size_t frame) const { return analyser_.mustBeKey(frame) || !coder_.hasDeltas(); }

  // The frame's live components are not known yet, so the shape has none and the costs cover all components.
  void measure(size_t frame, int tile) {
    const TileShape shape = tileShape(tile, {});
    const auto rows = tileRows(geometry_, shape.tile, step_[frame].picture);
    TileDraft& draft = drafts_[frame].tiles[tile];
    draft.intra = coder_.measure(shape, rows, {});
    if (mustBeKey(frame)) return;
    draft.inter = coder_.measure(shape, rows, tileRows(geometry_, shape.tile, analyser_.pictureBefore(frame)));
  }

  // Returns the packet's size as a key frame and, if it may be one, as a delta.
  std::pair<size_t, size_t> sumPacketSizes(size_t frame) {
    size_t intraBytes = firstTileAt(geometry_);
    size_t interBytes = intraBytes;
    const auto tileStats = analyser_.tiles(frame);
    UnchangedDeltaCache unchanged(coder_);
    for (int p = 0; p < geometry_.planes; ++p) {
      const PlaneGeometry& plane = geometry_.plane[p];
      const LiveComponents live = analyser_.frame(frame).live(geometry_, p);
      for (int t = plane.firstTile; t < plane.firstTile + plane.tiles(); ++t) {
        TileDraft& tile = drafts_[frame].tiles[t];
        const TileShape shape = tileShape(t, live);
        if (tileStats[t].changed) intraCosts_[t] = tile.intra;
        intraBytes += tile.intraBytes = coder_.codedBytes(shape, intraCosts_[t], false);
        if (mustBeKey(frame)) continue;
        interBytes += tile.interBytes = tileStats[t].changed ? coder_.codedBytes(shape, tile.inter, true)
                                                             : static_cast<uint32_t>(unchanged.get(shape).size());
      }
    }
    return {intraBytes, interBytes};
  }

  // Chooses the frame's kind, and writes the part of its packet that comes before the tiles.
  void layOut(size_t frame) {
    Draft& draft = drafts_[frame];
    const FrameStats& stats = analyser_.frame(frame);
    draft.kind = FrameKind::kRepeat;
    draft.size = 0;
    if (stats.changedTiles == 0 && !analyser_.mustBeKey(frame)) return;
    const auto [intraBytes, interBytes] = sumPacketSizes(frame);
    draft.kind = schedule_.next(mustBeKey(frame), true, intraBytes, interBytes);
    const bool key = draft.kind == FrameKind::kKey;
    draft.size = key ? intraBytes : interBytes;
    if (draft.bytes.size() < draft.size) draft.bytes.resize(draft.size);
    for (int p = 0; p < geometry_.planes; ++p) {
      storePlaneHeader(draft.bytes.data(), p, draft.live[p] = stats.live(geometry_, p));
    }
    size_t at = firstTileAt(geometry_);
    for (int t = 0; t < geometry_.tiles; ++t) {
      const uint32_t length = key ? draft.tiles[t].intraBytes : draft.tiles[t].interBytes;
      storeLittle(&draft.bytes[tileLengthAt(geometry_, t)], kTileLengthBytes, length);
      draft.tiles[t].at = at;
      at += length;
    }
    coded_.push_back(frame);
  }

  // Takes the run through all frames of the step in order, so that a key frame can reuse the tiles of the one before.
  void write(TileRun run) {
    UnchangedDeltaCache unchanged(coder_);
    std::array<uint8_t, kMaxTileBytes + kTileSlack> scratch;
    for (const size_t frame : coded_) {
      Draft& draft = drafts_[frame];
      for (int t = run.first; t < run.first + run.count; ++t) {
        const TileShape shape = tileShape(t, draft.live[tiles_[t].plane]);
        const Rows rows = tileRows(geometry_, shape.tile, step_[frame].picture);
        const bool changed = analyser_.tiles(frame)[t].changed;
        if (changed) keyTiles_[t].invalidate();
        CodedBytes data;
        if (draft.kind == FrameKind::kKey) {
          if (!keyTiles_[t].isValidFor(shape.live))
            coder_.write(shape, rows, {}, keyTiles_[t].allocate(draft.tiles[t].intraBytes));
          keyTiles_[t].markValid(shape.live);
          data = keyTiles_[t].data();
        } else if (changed) {
          coder_.write(shape, rows, tileRows(geometry_, shape.tile, analyser_.pictureBefore(frame)), scratch.data());
          data = {scratch.data(), draft.tiles[t].interBytes};
        } else {
          data = unchanged.get(shape);
        }
        std::memcpy(draft.bytes.data() + draft.tiles[t].at, data.data(), data.size());
      }
    }
  }

  FrameAnalyser analyser_;
  Geometry geometry_;
  TileCoder coder_;
  std::vector<TileRun> runs_;
  std::vector<KeyTileCache> keyTiles_;
  KeySchedule schedule_;
  std::vector<Tile> tiles_;
  std::vector<TileCost> intraCosts_;  // the cost of each tile in a key frame, as measured when it last changed
  std::vector<Draft> drafts_;
  std::vector<size_t> coded_;  // the frames of the step that are not repeats
  std::span<const InputFrame> step_;
};

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings, const TileCoder& coder) {
  return std::make_unique<CpuEncoder>(settings, coder);
}

}  // namespace
}  // namespace rdv::tiled

// Defines the function that codec/registry.h declares for each tiled codec.
#define RDV_DEFINE_ENCODER(space)                                                                  \
  std::unique_ptr<rdv::Encoder> rdv::space::makeCpuEncoder(const EncoderSettings& settings) {      \
    return tiled::makeCpuEncoder(settings, settings.scalar ? scalarTileCoder() : simdTileCoder()); \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DEFINE_ENCODER)
