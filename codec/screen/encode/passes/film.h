#pragma once

#include "codec/screen/encode/passes/modes.h"

// The shortcut for film and games. In such tiles the searches for block copies, flat colours and classes take most of
// the encoder's time and gain little. A film tile (texture.h) therefore skips them all. Each of its blocks takes the
// best of a few motion vectors, and is coded with the median predictor, over that base or not. Both choices are made on
// four of its rows. A tile with only photo words is also much faster to list, to code and to decode.
namespace rdv::screen {

template <class Team>
class FilmChooser {
 public:
  // The team's canvas `words` must hold the tile.
  RDV_PORTABLE FilmChooser(const Team& team, const FramePlan& frame, const Region& tile)
      : team_(team), frame_(frame), tile_(tile), lead_(frame.rules.channels.channel[0]) {}

  // Sets the map's bases. A key frame has no reference, so there they are all one colour.
  RDV_PORTABLE void chooseBases(TileMap& map) const {
    const Base colour = Base::fill(words()[Canvas::kOrigin]);
    team_.forEach(kTileBlocks, [&](int block) { map.bases[block] = frame_.key ? colour : Base::still(); });
    for (int quarter = 0; quarter < 4 && !frame_.key; ++quarter) {
      const int first = quarter / 2 * 2 * kBlocksAcross + quarter % 2 * 2;
      if (isEmpty(blockArea(tile_, first))) continue;
      const Base listed = bestListedVector(quarter, first);
      for (int i = 0; i < 4; ++i) {
        const int block = first + i / 2 * kBlocksAcross + i % 2;
        if (isEmpty(blockArea(tile_, block))) continue;
        const Base base = chooseBase(map, block, listed);
        team_.single([&] { map.bases[block] = base; });
      }
    }
  }

  // Returns the mode of a block that has coded words. The canvases and the mask `coded` must be final.
  [[nodiscard]] RDV_PORTABLE int chooseMode(int block, bool mayBeOverBase) const {
    const uint32_t alone = priceSamples<false>(block, lead_);
    const uint32_t overBase = mayBeOverBase ? priceSamples<true>(block, lead_) : alone;
    return isNoise(block, min(alone, overBase)) ? kRaw : overBase < alone ? kPhoto + 1 : kPhoto;
  }

 private:
  static constexpr int kSampleRows = 4;
  static constexpr int kMaxDifference = 8;

  [[nodiscard]] RDV_PORTABLE const Canvas& words() const { return team_.global->tile.words; }

  // Returns how unlike two words are. Only equal words need no coding, and large differences soon cost little more.
  [[nodiscard]] static RDV_PORTABLE uint32_t distance(const Channel& lead, uint32_t a, uint32_t b) {
    const int difference =
        static_cast<int>(a >> lead.shift & lead.mask) - static_cast<int>(b >> lead.shift & lead.mask);
    return min(absolute(difference) >> max(static_cast<int>(lead.bits) - 8, 0), kMaxDifference) + (a != b ? 1 : 0);
  }

  // Returns the frame's vector that best fits one row in the outer corner of a quarter of the tile. Whatever has moved
  // exactly and reaches into a tile nearly always covers one of its corners.
  [[nodiscard]] RDV_PORTABLE Base bestListedVector(int quarter, int firstBlock) const {
    const int corner = firstBlock + quarter / 2 * kBlocksAcross + quarter % 2;
    const Region area = blockArea(tile_, isEmpty(blockArea(tile_, corner)) ? firstBlock : corner);
    const int y = area.y + area.height / 2;
    const uint32_t* own = &words()[Canvas::at(area.x - tile_.x, y - tile_.y)];
    const Channel lead = lead_;
    const uint64_t best = team_.reduceMax(frame_.rules.vectorCount, [&](int i) {
      const Base base = Base::of(frame_.rules.vectors[i]);
      if (!frame_.rules.allows(base, area)) return uint64_t{0};
      const uint32_t* source = frame_.references[base.reference].at(area.x + base.dx(), y + base.dy());
      const uint32_t sum = SerialTeam::reduceSum(area.width, [=](int x) { return distance(lead, own[x], source[x]); });
      return ~(uint64_t{sum} << 8 | static_cast<uint64_t>(i));
    });
    return best == 0 ? Base::still() : Base::of(frame_.rules.vectors[~best & 0xFF]);
  }

  [[nodiscard]] RDV_PORTABLE uint32_t sampleDistance(const Region& area, Base base) const {
    if (!frame_.rules.allows(base, area)) return kImpossible;
    const uint32_t* own = &words()[Canvas::at(area.x - tile_.x, area.y - tile_.y)];
    const uint32_t* source = frame_.references[base.reference].at(area.x + base.dx(), area.y + base.dy());
    const ptrdiff_t stride = frame_.references[base.reference].stride;
    const Channel lead = lead_;
    return team_.sumArea(area.width, kSampleRows, ~0U, [=](int x, int sample) {
      const int y = (2 * sample + 1) * area.height / (2 * kSampleRows);
      return distance(lead, own[y * Canvas::kStride + x], source[y * stride + x]);
    });
  }

  // Tries the bases of the neighbours, the same place, and the listed vector. A search around the best
  // was measured to make files larger, since samples cannot tell near vectors apart.
  [[nodiscard]] RDV_PORTABLE Base chooseBase(const TileMap& map, int block, Base listed) const {
    const Region area = blockArea(tile_, block);
    const Base above = block >= kBlocksAcross ? map.bases[block - kBlocksAcross] : Base::still();
    const Base left = block % kBlocksAcross > 0 ? map.bases[block - 1] : above;
    Base best = left;
    uint32_t minDistance = sampleDistance(area, left);
    const auto consider = [&](Base base) {
      if (minDistance == 0 || base == left) return;
      const uint32_t found = sampleDistance(area, base);
      if (found < minDistance - minDistance / 8) best = base, minDistance = found;
    };
    consider(Base::still());
    if (above != Base::still()) consider(above);
    if (listed != Base::still() && listed != above) consider(listed);
    return best;
  }

  template <bool kOverBase>
  [[nodiscard]] RDV_PORTABLE uint32_t priceSamples(int block, const Channel& channel) const {
    return priceRows<0, kOverBase, kSampleRows>(team_, frame_.rules.channels, channel, block, ~0U);
  }

  // Returns whether prediction would save so little that raw words are better. It looks beyond the lead channel only if
  // that is so there.
  [[nodiscard]] RDV_PORTABLE bool isNoise(int block, uint32_t leadPrice) const {
    constexpr uint32_t kRawPricePerBit = kSampleRows * kBlockSide * 15;
    const Channels& channels = frame_.rules.channels;
    if (leadPrice < lead_.bits * kRawPricePerBit) return false;
    uint32_t price = leadPrice;
    for (int c = 1; c < channels.count; ++c) price += priceSamples<false>(block, channels.channel[c]);
    return price >= channels.bits() * kRawPricePerBit;
  }

  const Team& team_;
  const FramePlan& frame_;
  Region tile_;
  Channel lead_;
};

}  // namespace rdv::screen
