#include "media/pixel/changed_regions.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/picture/change_map.h"
#include "core/runtime/parallel.h"
#include "media/pixel/pixel_map.h"

namespace rdv {
namespace {

// One of FFmpeg's planes that has to be compared.
struct SourcePlane {
  int plane;
  int storedPlane;   // a stored plane that is made from it, and so has as many rows
  size_t cellBytes;  // for each word of the stored plane
};

// A plane is listed once, even if several components come from it.
std::vector<SourcePlane> findSourcePlanes(const PixelMap& map, const PictureFormat& format) {
  const auto rowBytes = [&](const SourcePlane& s) { return format.planeWidth(s.storedPlane) * s.cellBytes; };
  std::vector<SourcePlane> sources;
  for (int storedPlane = 0; storedPlane < format.planes(); ++storedPlane) {
    for (const BitField& field : map.fields[storedPlane]) {
      const SourcePlane source{field.plane, storedPlane, static_cast<size_t>(field.cellBytes)};
      const auto covers = [&](const SourcePlane& known) {
        return known.plane == source.plane && rowBytes(known) >= rowBytes(source);
      };
      if (std::ranges::none_of(sources, covers)) sources.push_back(source);
    }
  }
  return sources;
}

// Neighbouring squares of a row, in which no difference has been found so far.
struct Run {
  size_t first;
  size_t end;
};

void listUnflaggedRuns(std::span<const uint8_t> flags, std::vector<Run>& runs) {
  runs.clear();
  for (size_t x = 0; x < flags.size(); ++x) {
    if (flags[x] != 0) continue;
    if (runs.empty() || runs.back().end != x) runs.push_back({x, x});
    ++runs.back().end;
  }
}

// Flags the squares of one row that differ in one plane, of which `words` is their part. Memory delivers long lines
// fastest, so a line is compared run by run, and only a run that differs is compared square by square.
void compareSquares(const SourcePlane& source, const Region& words, size_t squareWords, const PictureView& planes,
                    const PictureView& planesBefore, std::span<uint8_t> flags) {
  const auto offsetOf = [&](size_t x) { return std::min<size_t>(x * squareWords, words.width) * source.cellBytes; };
  std::vector<Run> runs;
  listUnflaggedRuns(flags, runs);
  for (int y = words.y; y < words.y + words.height && !runs.empty(); ++y) {
    const uint8_t* const now = planes.row(source.plane, y);
    const uint8_t* const before = planesBefore.row(source.plane, y);
    const auto differs = [&](size_t first, size_t end) {
      return std::memcmp(now + offsetOf(first), before + offsetOf(first), offsetOf(end) - offsetOf(first)) != 0;
    };
    bool found = false;
    for (const Run& run : runs) {
      if (!differs(run.first, run.end)) continue;
      for (size_t x = run.first; x < run.end; ++x) flags[x] = differs(x, x + 1) ? 1 : 0;
      found = true;
    }
    if (found) listUnflaggedRuns(flags, runs);
  }
}

}  // namespace

std::vector<Region> findChangedRegions(const PixelMap& map, const PictureFormat& format, const PictureView& planes,
                                       const PictureView& planesBefore) {
  const std::vector<SourcePlane> sources = findSourcePlanes(map, format);
  ChangeMap changed(format);
  parallelCopy(changed.rows(), format.bytes(), [&](size_t first, size_t end) {
    for (auto row = static_cast<int>(first); std::cmp_less(row, end); ++row) {
      const std::span<uint8_t> flags = changed.row(row);
      const Region strip = changed.pixelsOf(row, 0, static_cast<int>(flags.size()));
      for (const SourcePlane& source : sources) {
        const Region square = wordsOf(format, source.storedPlane, changed.pixelsOf(row, 0, 1));
        compareSquares(source, wordsOf(format, source.storedPlane, strip), square.width, planes, planesBefore, flags);
      }
    }
  });
  return changed.regions();
}

}  // namespace rdv
