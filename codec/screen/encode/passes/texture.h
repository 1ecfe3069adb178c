#pragma once

#include "codec/screen/encode/serial_team.h"

// Tells photos and film from text and drawings, by the steps from one word to the next in a few rows of each tile. Text
// has large steps between flat areas. A photo has many steps, and where it is nearly flat they are small.
//
// A frame has film if many of its photo tiles keep changing, and no motion vector explains them. All its photo tiles
// and smooth tiles that keep changing are then film tiles. A photo that appears once or moves, or a small film, costs
// little time and gets the full search.
namespace rdv::screen {

// A tile's texture depends on its own words only.
template <class Team>
RDV_PORTABLE Texture findTexture(const Team& team, const Batch& batch, const FramePlan& frame, const Region& tile) {
  constexpr int kRowStep = 8;
  const Channel lead = batch.textureChannel;
  if (lead.bits == 0 || tile.width < kTileSide / 4) return Texture::kDrawing;
  const int largeStep = 16 << (lead.bits - 8);
  // Three counts share this integer. From the bottom, they are the steps, the large ones, and the steps that are not
  // part of a vertical line.
  uint32_t counts = 0;
  uint32_t samples = 0;
  for (int y = 1; y < tile.height; y += kRowStep) {
    const uint32_t* row = frame.self().at(tile.x, tile.y + y);
    const uint32_t* above = row - frame.self().stride;
    samples += tile.width - 1;
    counts += team.reduceSum(tile.width - 1, [=](int x) {
      const int step =
          static_cast<int>(row[x + 1] >> lead.shift & lead.mask) - static_cast<int>(row[x] >> lead.shift & lead.mask);
      const uint32_t differs = row[x + 1] != row[x] ? 1 : 0;
      return differs | (absolute(step) >= largeStep ? 1U : 0U) << 10 |
             (differs & (row[x + 1] != above[x + 1] ? 1U : 0U)) << 20;
    });
  }
  const uint32_t steps = counts & 1023;
  const uint32_t large = counts >> 10 & 1023;
  if (large * 8 >= steps && steps * 8 <= samples * 7) return Texture::kDrawing;
  return (counts >> 20) * 32 > samples ? Texture::kPhotograph : Texture::kSmooth;
}

// Runs Pass::kActivity for a strip, by following each of its tiles through the batch.
template <class Team>
RDV_PORTABLE void trackActivity(const Team& team, const Batch& batch, int strip) {
  team.forEach(batch.size.tilesX, [&](int column) {
    const int tile = strip * batch.size.tilesX + column;
    TileActivity activity = batch.activity[tile];
    for (int f = 0; f < batch.frameCount; ++f) {
      const FramePlan& frame = batch.frames[f];
      const uint8_t changed = frame.changedTiles[tile];
      if (changed != 0) {
        activity.busy = countBits(activity.changes) >= batch.tuning.minFilmChanges &&
                        frame.stats.changedTiles >= batch.tuning.minFilmTiles;
      }
      activity.changes = static_cast<uint8_t>(activity.changes << 1 | changed);
      // What follows a requested key frame does not depend on what came before it. Film may go on at once.
      if (frame.key) activity = {0b11, false};
      frame.tiles[tile].activity = activity;
    }
  });
}

// Returns whether a changed tile is a film tile. It is known once Pass::kSettle has run.
constexpr bool isFilm(const Batch& batch, const FramePlan& frame, int tile) {
  return frame.movingPhotos >= batch.tuning.minFilmTiles && frame.tiles[tile].movingTexture != Texture::kDrawing;
}

}  // namespace rdv::screen
