#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/picture/picture.h"
#include "core/picture/region.h"

// Defines the part of a Report that tells how two recordings compare (jobs/diff/). All times are in seconds, and count
// from the first frame of their own recording.
namespace rdv {

enum class DifferenceKind : uint8_t {
  kPixels,  // One recording rests on pixels that the other does not show at that place.
  kOrder,   // Each shows the other's picture only later.
  kEnd,     // One recording ends, and the other goes on to a new picture.
  kFormat,  // The pictures differ in size or in pixel format.
};

// Tells where the first difference is in one of the recordings.
struct DifferencePlace {
  struct NearestMark {
    int64_t frame = 0;
    double time = 0;
    std::string text;
  };

  int64_t frame = 0;  // the first frame that shows the picture
  double time = 0;
  double duration = 0;  // of the picture
  PictureFormat format;
  Region rectangle;                 // the smallest that holds all pixels that differ
  std::optional<NearestMark> mark;  // the last one at or before the frame
};

// Describes one of the two recordings. The counts cover what comes before the first difference.
struct ComparedRecording {
  std::string file;
  int64_t restingPictures = 0;  // those that were found in the other recording
  int64_t passedOver = 0;       // the brief pictures that the other recording does not show there
  double longestPassedOver = 0;
  int64_t decodedPictures = 0;           // those whose pixels the comparison has read
  bool ended = false;                    // whether the difference is that this recording ends
  std::optional<DifferencePlace> place;  // set if there is a difference
};

struct DiffResult {
  std::array<ComparedRecording, 2> recordings;  // the job's input, and the one that it was compared with
  double settleTime = 0;
  std::optional<DifferenceKind> difference;  // empty if the recordings match
  int64_t pixels = 0;                        // how many differ; 0 if the formats do
  std::vector<std::string> pictures;         // the files that were written
};

}  // namespace rdv
