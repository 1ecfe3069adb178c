#pragma once

#include <cstring>

#include "codec/screen/encode/passes/bases.h"

// The mode decision: chooses how each block codes the words that are still wrong, for detail.h. It estimates the price
// of classes, of photo prediction and of raw words, and takes the cheapest. Prices are in sixteenths of a bit. They
// come from fixed formulas and not from the frequency tables, so that all tiles of a batch can decide at once.
//
// Pricing the predictors is the slow part, so it is pruned. A block that is cheap as classes tries none. The others try
// the median predictor, go on to a motion search and to the other predictors only if that comes close, and drop a
// predictor that loses on the lead channel alone.
namespace rdv::screen {

// Returns the price of a residual of this magnitude. With L = log2(size + 1), that is 1.75 L + 0.44 bits for small ones
// and L + 2.75 for large ones. L is read from a float's exponent and the top four bits of its mantissa, which
// vectorises.
RDV_PORTABLE uint32_t priceOfResidual(int size) {
  const auto value = static_cast<float>(size + 1);
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const uint32_t logarithm = (bits >> 19) - (127 << 4);
  return min(logarithm * 7 / 4 + 7, logarithm + 44);
}

// Returns the price of one channel of a block's coded words under a predictor, in kRows evenly spaced rows. It may stop
// early once the price exceeds `limit`.
template <int kPredictor, bool kOverBase, int kRows, class Team>
RDV_PORTABLE uint32_t priceRows(const Team& team, const Channels channels, const Channel channel, int block,
                                uint32_t limit) {
  constexpr int kStep = kBlockSide / kRows;
  const Canvas& words = team.global->tile.words;
  const Canvas& base = team.global->tile.base;
  const int left = block % kBlocksAcross * kBlockSide;
  const int top = block / kBlocksAcross * kBlockSide + kStep / 2;
  const uint64_t* coded = &team.shared->detail.coded[top];
  const int first = Canvas::at(left, top);
  return team.sumArea(kBlockSide, kRows, limit, [&, first, left](int x, int row) {
    const int at = first + row * kStep * Canvas::kStride + x;
    const int residual =
        channels.sample(channel, words[at]) - predictSample(channels, channel, kPredictor, kOverBase, words, base, at);
    const uint32_t wanted = 0U - (static_cast<uint32_t>(coded[row * kStep] >> left) >> x & 1);
    return wanted & priceOfResidual(absolute(signedResidual(channel, static_cast<uint32_t>(residual))));
  });
}

// Returns the words of a tile's row that lie in a cell with an open word.
constexpr uint64_t wordsOfOpenCells(const TileMask& open, int y) {
  const int top = y & -kCellSide;
  uint64_t any = open[top] | open[top + 1] | open[top + 2] | open[top + 3];
  any |= any >> 2;
  return ((any | any >> 1) & 0x1111111111111111) * 15;
}

template <class Team>
class ModeChooser {
 public:
  // The team's canvases must hold the tile, and its masks `closed`, `open` and `literals` must be set.
  RDV_PORTABLE ModeChooser(const Team& team, const Batch& batch, const FramePlan& frame, const Region& tile)
      : team_(team), tuning_(batch.tuning), frame_(frame), channels_(frame.rules.channels), tile_(tile) {}

  // Returns the block's mode, and may change its base. Updates the block's part of the masks `open` and `coded`.
  RDV_PORTABLE int choose(int block, TileMap& map) {
    block_ = block;
    x_ = block % kBlocksAcross * kBlockSide;
    y_ = block / kBlocksAcross * kBlockSide;
    uint32_t coded = flagCells();
    if (coded == 0) return kExact;
    const uint32_t asClasses = priceClasses(coded);
    Choice photo{kPhoto, asClasses * 3 / 2};
    if (asClasses > kMinPhotoPrice) {
      considerMedians(!map.bases[block].isFill(), photo);
      if (photo.price < asClasses * 3 / 2) coded = considerOtherBase(map, asClasses, coded, photo);
      if (coded == 0) return kExact;
      if (photo.price < asClasses * 5 / 4 && tuning_.predictors > 1) {
        isOverBase(photo.mode) ? considerOthers<true>(photo) : considerOthers<false>(photo);
      }
    }
    const uint32_t asRaw = coded * channels_.bits() * 16;
    if (photo.price < asClasses) return photo.price >= asRaw - asRaw / 16 ? kRaw : photo.mode;
    return asClasses >= asRaw || isNoise(coded, asRaw) ? kRaw : kClasses;
  }

 private:
  static constexpr uint32_t kMinPhotoPrice = 100 * 16;  // A block that is cheaper as classes tries no predictor.
  static constexpr uint32_t kNewBasePrice = 8 * 16;
  static constexpr uint32_t kOpenWordPrice = 20;
  static constexpr uint32_t kCodedWordPrice = 4;

  struct Choice {
    int mode;
    uint32_t price;
    uint32_t leadPrice = 0;  // the lead channel's part of the price, or 0 if it is not known
  };

  [[nodiscard]] RDV_PORTABLE auto& masks() const { return team_.shared->detail; }
  [[nodiscard]] RDV_PORTABLE uint64_t columns() const { return bitRange(x_, x_ + kBlockSide); }
  [[nodiscard]] RDV_PORTABLE uint32_t count(const TileMask& mask) const {
    return team_.reduceSum(kBlockSide, [&](int y) { return countBits(mask[y_ + y] & columns()); });
  }

  // Marks as coded all words that are not closed in each cell that has an open word. Returns their number.
  RDV_PORTABLE uint32_t flagCells() {
    team_.forEach(kBlockSide, [&](int row) {
      const int y = y_ + row;
      const uint64_t flagged = wordsOfOpenCells(masks().open, y);
      masks().coded[y] = (masks().coded[y] & ~columns()) | (flagged & columns() & ~masks().closed[y]);
    });
    return count(masks().coded);
  }

  // Paints another base into the canvas and updates the masks. Returns the number of coded words.
  RDV_PORTABLE uint32_t rebase(Base base) {
    const Canvas& words = team_.global->tile.words;
    Canvas& canvas = team_.global->tile.base;
    paintBase(team_, frame_, tile_, block_, base, canvas);
    team_.forEach(kBlockSide, [&](int row) {
      const int y = y_ + row;
      const int at = Canvas::at(x_, y);
      uint32_t wrong = 0;
      for (int x = 0; x < kBlockSide; ++x) wrong |= (words[at + x] != canvas[at + x] ? 1U : 0U) << x;
      masks().open[y] = (masks().open[y] & ~columns()) | (uint64_t{wrong} << x_ & ~masks().closed[y]);
    });
    if (x_ == 0 || y_ == 0) {
      team_.single([&] { canvas.startMargin(canvas[Canvas::kOrigin]); });
      team_.forEach(kTileSide, [&](int i) { canvas.extendMargin(i); });
    }
    return flagCells();
  }

  // Counts the literals whose colour recurs in the tile. Most of those will be cached colours or in the palette.
  [[nodiscard]] RDV_PORTABLE uint32_t countRepeatedLiterals() const {
    const auto& tile = team_.global->tile;
    return team_.reduceSum(2 * kBlockSide, [&](int half) {
      const int y = y_ + half / 2;
      const int x = x_ + half % 2 * kBlockSide / 2;
      uint32_t repeated = 0;
      for (uint64_t left = masks().literals[y] & bitRange(x, x + kBlockSide / 2); left != 0; left &= left - 1) {
        const uint32_t bit = sketchBit(tile.words[Canvas::at(lowestBit(left), y)]);
        repeated += tile.twice[bit / 32] >> bit % 32 & 1;
      }
      return repeated;
    });
  }

  // A literal is priced at 2.5 bits plus half the bits of a word. If its colour recurs, that falls to 2 bits plus 3/16
  // of them. The class token adds 1.25 bits for a wrong word, and 0.25 bits for every coded word.
  [[nodiscard]] RDV_PORTABLE uint32_t priceClasses(uint32_t coded) const {
    const auto bits = static_cast<uint32_t>(channels_.bits());
    const uint32_t literalPrice = 40 + 8 * bits;
    const uint32_t repeatDiscount = 8 + 5 * bits;
    return literalPrice * count(masks().literals) - repeatDiscount * countRepeatedLiterals() +
           kOpenWordPrice * count(masks().open) + kCodedWordPrice * coded;
  }

  // The price of classes assumes that colours recur or are near their neighbours, which is not so in noise. A block is
  // noise if nearly all its words are literals and averaging the neighbours (predictor 3) saves at most a sixth.
  [[nodiscard]] RDV_PORTABLE bool isNoise(uint32_t coded, uint32_t asRaw) const {
    if (coded < 32 || count(masks().literals) < coded - coded / 8) return false;
    if (channels_.bits() > 16 && countRepeatedLiterals() > coded - coded / 4) return false;
    return pricePhoto<3, false>(0, channels_.count, asRaw) >= asRaw - asRaw / 6;
  }

  // Returns the price of a range of channels under a predictor. It may stop early once the price exceeds `limit`.
  template <int kPredictor, bool kOverBase>
  [[nodiscard]] RDV_PORTABLE uint32_t pricePhoto(int firstChannel, int endChannel, uint32_t limit) const {
    uint32_t price = 0;
    for (int c = firstChannel; c < endChannel && price <= limit; ++c) {
      price +=
          priceRows<kPredictor, kOverBase, kBlockSide>(team_, channels_, channels_.channel[c], block_, limit - price);
    }
    return price;
  }

  // Makes this predictor the best if it is cheaper. It is dropped after the lead channel if that costs more than the
  // best one's lead channel plus `slack` eighths.
  template <int kPredictor, bool kOverBase>
  RDV_PORTABLE void consider(Choice& best, uint32_t slack) const {
    const uint32_t limit =
        best.leadPrice == 0 ? best.price : min(best.price, best.leadPrice + best.leadPrice * slack / 8);
    const uint32_t lead = pricePhoto<kPredictor, kOverBase>(0, min(channels_.count, 1), limit);
    if (lead >= limit) return;
    const uint32_t price = lead + pricePhoto<kPredictor, kOverBase>(1, channels_.count, best.price - lead);
    if (price < best.price) best = {kPhoto + 2 * kPredictor + (kOverBase ? 1 : 0), price, lead};
  }

  // The median (predictor 0) decides whether the block is a photo at all, and whether it is coded over its base. Over
  // the base, the bare difference (predictor 6) is tried too.
  RDV_PORTABLE void considerMedians(bool mayBeOver, Choice& best) const {
    consider<0, false>(best, 2);
    if (mayBeOver) considerOverBase(best);
  }
  RDV_PORTABLE void considerOverBase(Choice& best) const {
    consider<0, true>(best, 2);
    consider<6, true>(best, 2);
  }

  template <bool kOverBase>
  RDV_PORTABLE void considerOthers(Choice& best) const {
    consider<2, kOverBase>(best, tuning_.slack);
    consider<1, kOverBase>(best, tuning_.slack);
    consider<3, kOverBase>(best, tuning_.slack);
    consider<4, kOverBase>(best, tuning_.slack);
    consider<5, kOverBase>(best, tuning_.slack);
  }

  // Searches for a better motion vector, and takes it as the base only if a photo over it beats all choices so far.
  // Returns the number of coded words.
  RDV_PORTABLE uint32_t considerOtherBase(TileMap& map, uint32_t asClasses, uint32_t coded, Choice& photo) {
    const Base given = map.bases[block_];
    const Base other = searchMotion(map);
    const uint32_t rival = min(photo.price, asClasses);
    if (other == given || rival <= kNewBasePrice) return coded;
    Choice over{kExact, rival - kNewBasePrice, photo.leadPrice};
    const uint32_t otherCoded = rebase(other);
    considerOverBase(over);
    if (over.mode == kExact) return rebase(given);
    team_.single([&] { map.bases[block_] = other; });
    photo = over;
    return otherCoded;
  }

  // Returns the sum of absolute differences (SAD) from a motion vector's source, in the lead channel.
  [[nodiscard]] RDV_PORTABLE uint32_t sumAbsoluteDifferences(Base base, uint32_t limit) const {
    const Region area = blockArea(tile_, block_);
    if (base.isFill() || !frame_.rules.allows(base, area)) return ~0U;
    const uint32_t* words = frame_.self().at(area.x, area.y);
    const uint32_t* source = frame_.references[base.reference].at(area.x + base.dx(), area.y + base.dy());
    const ptrdiff_t stride = frame_.self().stride;
    const ptrdiff_t sourceStride = frame_.references[base.reference].stride;
    const Channel lead = channels_.channel[0];
    return team_.sumArea(area.width, area.height, limit, [=](int x, int y) {
      return static_cast<uint32_t>(absolute(static_cast<int>(words[y * stride + x] >> lead.shift & lead.mask) -
                                            static_cast<int>(source[y * sourceStride + x] >> lead.shift & lead.mask)));
    });
  }

  // Returns the motion vector with the least SAD, since in a photo or a video none is exact. It takes the best of a few
  // starting points and refines it by a diamond search, whose radius halves from 4 whenever no side is better. A
  // candidate must win by a sixteenth.
  [[nodiscard]] RDV_PORTABLE Base searchMotion(const TileMap& map) const {
    Base best = map.bases[block_];
    if (frame_.key) return best;
    uint32_t minDistance = sumAbsoluteDifferences(best, ~0U);
    const auto consider = [&](Base base) {
      if (base == best) return false;
      const uint32_t found = sumAbsoluteDifferences(base, minDistance);
      if (found >= minDistance - minDistance / 16) return false;
      best = base, minDistance = found;
      return true;
    };
    // These starting points come before the frame's vectors, which are numbered from 0. Between them is the block
    // above.
    constexpr int kBlockBefore = -3;
    constexpr int kStill = -1;
    const int vectors = min(tuning_.motionSteps, frame_.rules.vectorCount);
    for (int i = kBlockBefore; i < vectors; ++i) {
      const int neighbour = i == kBlockBefore ? block_ - 1 : block_ - kBlocksAcross;
      consider(i >= 0                         ? Base::of(frame_.rules.vectors[i])
               : i == kStill || neighbour < 0 ? Base::still()
                                              : map.bases[neighbour]);
    }
    for (int step = 0, radius = 4; step < tuning_.motionSteps && radius > 0 && !best.isFill(); ++step) {
      const Base centre = best;
      bool moved = false;
      for (int side = 0; side < 4; ++side) moved = consider(centre.stepped(side, radius)) || moved;
      if (!moved) radius /= 2;
    }
    return best;
  }

  const Team& team_;
  const Tuning& tuning_;
  const FramePlan& frame_;
  const Channels& channels_;
  Region tile_;
  int block_ = 0;
  int x_ = 0;
  int y_ = 0;
};

}  // namespace rdv::screen
