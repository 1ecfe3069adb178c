#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/time_base.h"
#include "stream/frame.h"

// Finds what differs between the descriptions of two copies of a recording.
namespace rdv {

enum class CompareMode : uint8_t {
  kIdentical,  // the copy is an .rdv file that was just made from the original, and has every field as it is there
  kContent,    // the copy is an .rdv file, and has what the original shows and says, in whatever coding
  kExported,   // the original is an .rdv file. The copy may add tags, and lack the bits of a pixel that show nothing.
};

// What a summary calls the parts of a recording. A track goes by `trackName`.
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
  std::string text;  // the original's name completes it, as in "the chapters differ from"
};
using Differences = std::vector<Difference>;

// Containers round times to this, and the nanoseconds of a time are rounded too.
inline constexpr Nanoseconds kTimeRounding = kOneMillisecond + 2;

// Whether the recording has any tag that is compared.
bool hasTags(const Metadata& metadata);

// These add to `found`. The first covers all but the tracks, and the copy's times should be later by `offset`.
void compareMetadata(const Metadata& copy, const Metadata& original, CompareMode likeness, Nanoseconds offset,
                     Differences& found);
// Covers all but the packets. `name` is that of the track.
void compareTracks(const Track& copy, const Track& original, CompareMode likeness, const std::string& name,
                   Differences& found);
// Covers all but the pixels and the times.
void compareFrames(const Frame& copy, const Frame& original, CompareMode likeness, Differences& found);

}  // namespace rdv
