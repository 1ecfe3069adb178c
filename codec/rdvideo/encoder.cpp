#include <algorithm>
#include <vector>

#include "codec/rdvideo/rdvideo.h"
#include "codec/rdvideo/tile_coder.h"
#include "codec/surveyor.h"
#include "core/parallel.h"

namespace rdv::rdvideo {
namespace {

// A step measures the changed tiles as I and as D, picks the smaller for each frame, and writes every tile straight
// to its place in the packet.
class CpuEncoder final : public Encoder {
 public:
  explicit CpuEncoder(const EncoderSettings& settings)
      : surveyor_(settings),
        geometry_(surveyor_.geometry()),
        coder_(settings.plain ? plainTileCoder() : tunedTileCoder()),
        intra_(geometry_.tiles),
        drafts_(surveyor_.stepFrames()) {
    for (Draft& draft : drafts_) draft.tiles.resize(geometry_.tiles);
    for (int t = 0; t < geometry_.tiles; ++t) tiles_.push_back(geometry_.tile(t));
  }

  [[nodiscard]] size_t batchFrames() const override { return surveyor_.stepFrames(); }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    for (size_t first = 0; first < frames.size(); first += batchFrames()) {
      step_ = frames.subspan(first, std::min(batchFrames(), frames.size() - first));
      surveyor_.survey(step_, [this](size_t frame, int tile) { measure(frame, tile); });
      coded_.clear();
      for (size_t frame = 0; frame < step_.size(); ++frame) layOut(frame);
      const std::vector<TileRun>& runs = surveyor_.runs();
      parallelFor(coded_.size() * runs.size(),
                  [&](size_t task) { write(coded_[task % coded_.size()], runs[task / coded_.size()]); });
      surveyor_.finish();
      for (size_t frame = 0; frame < step_.size(); ++frame) {
        const Draft& draft = drafts_[frame];
        sink({draft.kind, surveyor_.frame(frame).digest, std::span(draft.bytes).first(draft.size)});
      }
    }
  }

 private:
  struct TileDraft {
    TileCost intra;
    TileCost inter;
    uint32_t intraBytes = 0;
    uint32_t interBytes = 0;
    size_t at = 0;
  };
  struct Draft {
    FrameKind kind = FrameKind::kRepeat;
    std::vector<TileDraft> tiles;
    std::vector<uint8_t> bytes;  // only grows
    size_t size = 0;
  };

  [[nodiscard]] TileShape shapeOf(int tile, LiveComponents live) const {
    return {tiles_[tile], geometry_.plane[tiles_[tile].plane].layout, live};
  }

  void measure(size_t frame, int tile) {
    const TileShape shape = shapeOf(tile, {});
    const auto rows = rowsOf(geometry_, shape.tile, step_[frame].picture);
    TileDraft& draft = drafts_[frame].tiles[tile];
    draft.intra = coder_.measure(shape, rows, {});
    if (surveyor_.mustBeKey(frame)) return;
    draft.inter = coder_.measure(shape, rows, rowsOf(geometry_, shape.tile, surveyor_.pictureBefore(frame)));
  }

  // Returns the packet's size as an I-frame and as a D-frame.
  std::pair<size_t, size_t> addUp(size_t frame) {
    size_t intraBytes = firstTileAt(geometry_);
    size_t interBytes = intraBytes;
    const auto surveys = surveyor_.tiles(frame);
    for (int p = 0; p < geometry_.planes; ++p) {
      const PlaneGeometry& plane = geometry_.plane[p];
      const LiveComponents live = surveyor_.frame(frame).live(geometry_, p);
      const int fieldBits = fieldBitsOf(plane.layout);
      for (int t = plane.firstTile; t < plane.firstTile + plane.tiles(); ++t) {
        TileDraft& tile = drafts_[frame].tiles[t];
        const int blocks = blocksOf(tiles_[t]);
        if (surveys[t].changed) {
          intra_[t] = tile.intra;
        } else {
          tile.inter = TileCost::flat(plane.layout, blocks);
        }
        intraBytes += tile.intraBytes = intra_[t].total(live, blocks, fieldBits);
        interBytes += tile.interBytes = tile.inter.total(live, blocks, fieldBits);
      }
    }
    return {intraBytes, interBytes};
  }

  void layOut(size_t frame) {
    Draft& draft = drafts_[frame];
    const FrameSurvey& survey = surveyor_.frame(frame);
    draft.kind = FrameKind::kRepeat;
    draft.size = 0;
    if (survey.changedTiles == 0 && !surveyor_.mustBeKey(frame)) return;
    const auto [intraBytes, interBytes] = addUp(frame);
    draft.kind = schedule_.next(surveyor_.mustBeKey(frame), true, intraBytes, interBytes);
    const bool key = draft.kind == FrameKind::kKey;
    draft.size = key ? intraBytes : interBytes;
    if (draft.bytes.size() < draft.size) draft.bytes.resize(draft.size);
    for (int p = 0; p < geometry_.planes; ++p) storeLive(draft.bytes.data(), p, survey.live(geometry_, p));
    size_t at = firstTileAt(geometry_);
    for (int t = 0; t < geometry_.tiles; ++t) {
      const uint32_t length = key ? draft.tiles[t].intraBytes : draft.tiles[t].interBytes;
      storeLittle(&draft.bytes[tileLengthAt(geometry_, t)], kTileLengthBytes, length);
      draft.tiles[t].at = at;
      at += length;
    }
    coded_.push_back(frame);
  }

  void write(size_t frame, TileRun run) {
    Draft& draft = drafts_[frame];
    const bool key = draft.kind == FrameKind::kKey;
    for (int t = run.first; t < run.first + run.count; ++t) {
      const TileShape shape = shapeOf(t, surveyor_.frame(frame).live(geometry_, tiles_[t].plane));
      uint8_t* out = draft.bytes.data() + draft.tiles[t].at;
      if (key || surveyor_.tiles(frame)[t].changed) {
        coder_.write(shape, rowsOf(geometry_, shape.tile, step_[frame].picture),
                     key ? TileCoder::Rows{} : rowsOf(geometry_, shape.tile, surveyor_.pictureBefore(frame)), out);
      } else {
        writeStillTile(shape, out);
      }
    }
  }

  Surveyor surveyor_;
  Geometry geometry_;
  TileCoder coder_;
  KeySchedule schedule_;
  std::vector<Tile> tiles_;
  std::vector<TileCost> intra_;  // of each tile as it last changed
  std::vector<Draft> drafts_;
  std::vector<size_t> coded_;  // the frames of the step that are no repeats
  std::span<const InputFrame> step_;
};

}  // namespace

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return std::make_unique<CpuEncoder>(settings);
}

}  // namespace rdv::rdvideo
