#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/time_base.h"
#include "stream/frame.h"

// Compares everything in two copies of a recording but their pixels and packets: tags, chapters, side data and the
// descriptions of tracks and frames. Comparison uses it, and docs/verifying.md lists the differences that do not count.
namespace rdv {

enum class CompareMode : uint8_t {
  kIdentical,  // The copy is an .rdv file that was just made from the original, and every field must be equal.
  kContent,    // The copy is an .rdv file that must have the original's content, in whatever encoding.
  kExported,   // The original is an .rdv file. The copy may add tags, and may lack the padding bits of a pixel.
};

// These are the names by which a report lists the parts of a recording. A track is named by `trackName`.
namespace part {
inline constexpr std::string_view kPictures = "pictures";
inline constexpr std::string_view kTimes = "times";
inline constexpr std::string_view kLastDuration = "the last frame's duration";
inline constexpr std::string_view kAppearance = "colour and display settings";
inline constexpr std::string_view kTracks = "tracks";
inline constexpr std::string_view kChannelLayouts = "channel layouts";
inline constexpr std::string_view kTags = "tags";
inline constexpr std::string_view kDispositions = "dispositions";
inline constexpr std::string_view kChapters = "chapters";
inline constexpr std::string_view kSideData = "side data";
}  // namespace part

struct Difference {
  std::string_view part;
  std::string text;  // such as "the chapters differ from", to which the original's name is appended
};
using Differences = std::vector<Difference>;

// Times may differ by this much. Containers round them to milliseconds, and each side is also rounded to nanoseconds.
inline constexpr Nanoseconds kTimeRounding = kOneMillisecond + 2;

// Returns whether the recording has any tag that is compared.
bool hasTags(const Metadata& metadata);

// These three functions append the differences to `found`.
//
// Compares the metadata, except for the tracks. The copy's times are expected to be later by `offset`.
void compareMetadata(const Metadata& copy, const Metadata& original, CompareMode mode, Nanoseconds offset,
                     Differences& found);
// Compares two tracks, except for their packets. `name` is what messages call the track.
void compareTracks(const Track& copy, const Track& original, CompareMode mode, const std::string& name,
                   Differences& found);
// Compares two frames, except for their pixels and times.
void compareFrames(const Frame& copy, const Frame& original, CompareMode mode, Differences& found);

}  // namespace rdv
