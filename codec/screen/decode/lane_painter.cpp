// All lanes are at the same position of their tiles. Each row of bases and residuals is transposed into the lanes,
// rebuilt from left to right by the rule of pixel_rules.h, which the compiler vectorises, and transposed back.
#include "codec/screen/decode/lane_painter.h"

#include <algorithm>
#include <utility>

#include "codec/common/prefetch.h"
#include "core/picture/words.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/screen/decode/lane_painter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/screen/format/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::screen::HWY_NAMESPACE {
#if RDV_HAVE_LANES
namespace {

constexpr int kStreams = kPaintedLanes;
using Lanes = LaneWords<kStreams>;
// Element 0 is the margin to the left of the tile. One more at the end takes what the first row writes beyond it.
using Row = std::array<Lanes, kTileSide + 2>;

class PhotoPainter {
 public:
  PhotoPainter(const PlaneStore& store, const FrameRules& rules, const PlaneSymbolBuffer& symbols,
               std::span<const int> tiles)
      : store_(store), symbols_(symbols), tiles_(tiles) {
    for (size_t lane = 0; lane < tiles.size(); ++lane) {
      areas_[lane] = rules.size.tile(tiles[lane]);
      rows_[lane] = &store.rowsOf(kThisFrame, tiles[lane]);
    }
  }

  template <int kCount>
  HWY_INLINE void paint(const Channels channels) {
    const int height = std::ranges::max(areas_, {}, &Region::height).height;
    for (int y = 0; y < height; ++y) {
      if (y % kCellSide == 0) loadCellRow(y);
      withWordType(store_.wordBytes(), [&](auto word) HWY_ATTR { loadRow<decltype(word)>(y); });
      if (y == 0) startMargins();
      words_[0] = wordsAbove_[1];
      bases_[0] = basesAbove_[1];
      for (int x = 1; x <= kTileSide; ++x) {
        prefetchNextRow(x - 1, y);
        rebuildColumn<kCount>(channels, x);
        if (y == 0) wordsAbove_[x + 1] = words_[x];
      }
      wordsAbove_ = words_;
      basesAbove_ = bases_;
      withWordType(store_.wordBytes(), [&](auto word) HWY_ATTR { storeRow<decltype(word)>(y); });
    }
  }

 private:
  void loadCellRow(int y) {
    for (size_t lane = 0; lane < tiles_.size(); ++lane) {
      const TileMap& map = symbols_.maps[tiles_[lane]];
      cells_[lane] = map.cells[y / kCellSide];
      for (int block = 0; block < kBlocksAcross; ++block) {
        const int mode = std::max(map.modeAt(block * kBlockSide, y), kPhoto);
        predictors_[block][lane] = predictorOf(mode);
        baseMasks_[block][lane] = isOverBase(mode) ? ~0U : 0;
      }
    }
  }

  template <class Word>
  [[nodiscard]] Word* pictureRow(int lane, int y) const {
    return reinterpret_cast<Word*>(store_.row((*rows_[lane])[std::min(y, areas_[lane].height - 1)]));
  }

  // Each column fetches a quarter of one lane's next row, so that the loads are spread over the arithmetic.
  HWY_INLINE void prefetchNextRow(int x, int y) const {
    static_assert(kStreams * kBlocksAcross == kTileSide);
    const int lane = x / kBlocksAcross;
    if (lane >= std::ssize(tiles_) || y + 1 >= areas_[lane].height) return;
    const int first = x % kBlocksAcross * kBlockSide;
    prefetch(&symbols_.words(tiles_[lane]).detail.values[(y + 1) * kTileSide + first]);
    prefetch(store_.row((*rows_[lane])[y + 1]) + static_cast<ptrdiff_t>(first) * store_.wordBytes());
  }

  // The store's rows are padded to whole tiles, so all 64 words of a tile's row may be loaded and stored.
  template <class Word>
  HWY_INLINE void loadRow(int y) {
    for (int lane = 0; lane < std::ssize(tiles_); ++lane) {
      std::array<uint32_t, kTileSide> bases;
      std::copy_n(pictureRow<Word>(lane, y), kTileSide, bases.begin());
      const uint32_t* values = &symbols_.words(tiles_[lane]).detail.values[y * kTileSide];
      for (int x = 0; x < kTileSide; x += 4) {
        copyQuad(quadOf(&bases_[1 + x], lane), &bases[x]);
        copyQuad(quadOf(&residuals_[1 + x], lane), &values[x]);
      }
    }
    for (int x = 0; x < kTileSide; x += 4) {
      transposeQuads(&bases_[1 + x], kStreams);
      transposeQuads(&residuals_[1 + x], kStreams);
    }
  }

  template <class Word>
  HWY_INLINE void storeRow(int y) {
    for (int x = 0; x < kTileSide; x += 4) transposeQuads(&words_[1 + x], kStreams);
    for (int lane = 0; lane < std::ssize(tiles_); ++lane) {
      if (cells_[lane] == 0 || y >= areas_[lane].height) continue;
      Word* row = pictureRow<Word>(lane, y);
      for (int x = 0; x < kTileSide; x += 4) {
        std::array<uint32_t, 4> quad;
        copyQuad(quad.data(), quadOf(&words_[1 + x], lane));
        for (int i = 0; i < 4; ++i) row[x + i] = static_cast<Word>(quad[i]);
      }
    }
  }

  // The margin above the first row repeats the word to the left, which for `wordsAbove_` is known only as it goes.
  void startMargins() {
    wordsAbove_[0] = wordsAbove_[1] = basesAbove_[0] = basesAbove_[1] = bases_[1];
    std::copy_n(&bases_[1], kTileSide, &basesAbove_[2]);
  }

  template <int kCount>
  HWY_INLINE void rebuildColumn(const Channels& channels, int x) {
    const int cell = (x - 1) / kCellSide;
    const Lanes& predictors = predictors_[(x - 1) / kBlockSide];
    const Lanes& baseMasks = baseMasks_[(x - 1) / kBlockSide];
    Lanes result;
    RDV_VECTORISE
    for (int lane = 0; lane < kStreams; ++lane) {
      const Neighbourhood words{0, words_[x - 1][lane], wordsAbove_[x][lane], wordsAbove_[x - 1][lane]};
      const uint32_t mask = baseMasks[lane];
      const Neighbourhood base{bases_[x][lane] & mask, bases_[x - 1][lane] & mask, basesAbove_[x][lane] & mask,
                               basesAbove_[x - 1][lane] & mask};
      const uint32_t word = reconstructWord<kCount>(channels, static_cast<int>(predictors[lane]), true,
                                                    residuals_[x][lane], words, base, 0);
      const uint32_t coded = 0U - (cells_[lane] >> cell & 1);
      result[lane] = (word & coded) | (bases_[x][lane] & ~coded);
    }
    words_[x] = result;
  }

  Row words_{};
  Row wordsAbove_{};
  Row bases_{};
  Row basesAbove_{};
  Row residuals_{};
  Lanes cells_{};
  std::array<Lanes, kBlocksAcross> predictors_{};
  // A block that is not over its base is predicted over zeros. GCC does not vectorise a choice by a bool for each lane.
  std::array<Lanes, kBlocksAcross> baseMasks_{};
  std::array<Region, kStreams> areas_{};
  std::array<const RowIds*, kStreams> rows_{};
  const PlaneStore& store_;
  const PlaneSymbolBuffer& symbols_;
  std::span<const int> tiles_;
};

[[gnu::flatten]] void paintInLanes(const PlaneStore& store, const FrameRules& rules, const PlaneSymbolBuffer& symbols,
                                   std::span<const int> tiles) {
  PhotoPainter painter(store, rules, symbols, tiles);
  withFixedChannels(rules.channels,
                    [&](const Channels& channels, auto count) HWY_ATTR { painter.paint<count()>(channels); });
}

}  // namespace

LanePainter targetLanePainter() { return paintInLanes; }
#else
LanePainter targetLanePainter() { return nullptr; }
#endif
}  // namespace rdv::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::screen {

HWY_EXPORT(targetLanePainter);

LanePainter findLanePainter() { return HWY_DYNAMIC_DISPATCH(targetLanePainter)(); }

bool suitsLanePainter(const PlaneSymbolBuffer& symbols, int tile) {
  constexpr int kMinCells = 32;
  const TileMap& map = symbols.maps[tile];
  return map.kind == TileKind::kMixed && symbols.touched[tile] == 0 && map.flaggedCells() >= kMinCells &&
         map.hasOnlyPhotoWords();
}

}  // namespace rdv::screen
#endif
