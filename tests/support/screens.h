#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "core/picture/picture.h"

// Makes test clips that behave like screens, with text, scrolling, moving windows and photos, in any pixel layout. The
// same seed gives the same clip on every platform.
namespace rdv::test {

struct Clip {
  PictureFormat format;
  std::vector<Picture> frames;

  // Appends a copy of the last frame, or a frame of zeros, to draw on.
  const MutablePictureView& addFrame();
};

// What changes from one frame to the next.
enum class Action : uint8_t {
  kNothing,
  kOneBit,      // flips one bit in each plane
  kType,        // writes glyphs from a small font
  kScrollDown,  // scrolls vertically, in either direction
  kScrollSideways,
  kMoveWindow,
  kOverlappingCopy,  // repeats a pattern within the frame
  kFill,
  kGradient,  // with a little grain, as in a photo
  kNoise,     // in every bit, padding too
  kGoBack,    // to an earlier frame
  kCount,
};

// Returns a page of text, and then a frame for each action.
Clip makeClip(const PictureFormat& format, const std::vector<Action>& actions, uint32_t seed);
// Does the same with random actions.
Clip randomClip(const PictureFormat& format, int frames, uint32_t seed);
// Returns frames in which every bit is random.
Clip noiseClip(const PictureFormat& format, int frames, uint32_t seed);
// Returns frames that each have thousands of new colours, each of them many times and in no order.
Clip colourfulClip(const PictureFormat& format, int frames, uint32_t seed);
// Returns a film: a slope that drifts under fresh grain and a few specks. Some patches stand still, and one is noise.
Clip filmClip(const PictureFormat& format, int frames, uint32_t seed);

uint32_t wordAt(const PictureFormat& format, const PictureView& picture, int plane, int x, int y);
void setWord(const PictureFormat& format, const MutablePictureView& picture, int plane, int x, int y, uint32_t word);

// Adds a frame whose first plane has these words.
using Pattern = std::function<uint32_t(int x, int y)>;
void draw(Clip& clip, const Pattern& pattern);

}  // namespace rdv::test
