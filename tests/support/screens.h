#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "core/picture.h"

// Seeded clips that do what screens do, in any pixel layout.
namespace rdv::test {

struct Clip {
  PictureFormat format;
  std::vector<Picture> frames;

  // Appends a copy of the last frame, or a frame of zeros, to draw on.
  const MutablePictureView& addFrame();
};

enum class Action : uint8_t {
  kNothing,
  kOneBit,
  kType,  // glyphs from a small font
  kScrollDown,
  kScrollSideways,
  kMoveWindow,
  kOverlappingCopy,
  kFill,
  kGradient,  // with a little grain, as in a photo
  kNoise,     // in every bit, padding too
  kGoBack,    // to an earlier frame
  kCount,
};

// A page of text, then a frame for each action.
Clip makeClip(const PictureFormat& format, const std::vector<Action>& actions, uint32_t seed);
Clip randomClip(const PictureFormat& format, int frames, uint32_t seed);
Clip noiseClip(const PictureFormat& format, int frames, uint32_t seed);
// Each frame has thousands of new colours, each many times in no order.
Clip colourfulClip(const PictureFormat& format, int frames, uint32_t seed);

uint32_t wordAt(const PictureFormat& format, const PictureView& picture, int plane, int x, int y);
void setWord(const PictureFormat& format, const MutablePictureView& picture, int plane, int x, int y, uint32_t word);

// Adds a frame whose first plane has these words.
using Pattern = std::function<uint32_t(int x, int y)>;
void draw(Clip& clip, const Pattern& pattern);

}  // namespace rdv::test
