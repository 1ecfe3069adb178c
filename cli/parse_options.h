#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "capture/backend.h"
#include "core/orientation.h"
#include "core/picture/region.h"
#include "pipeline/edit/selection.h"
#include "platform/parse_values.h"

// Parses the kinds of value that only the tools' flags take; those that librdv shares are in platform/parse_values.h.
// For a bad value, each function throws ErrorKind::kUsage with an example of a good one.
namespace rdv {

// Reads times with commas between them, and sorts them.
std::vector<Nanoseconds> parseTimes(std::string_view text);
// Reads frames and ranges such as "3,17,40:50". The ranges are returned sorted and merged.
std::vector<FrameRange> parseFrames(std::string_view text);
// Reads "A-B", where either time may be left out. A missing end becomes TimeSpan::kLatest.
TimeSpan parseRange(std::string_view text);
std::vector<TimeSpan> parseRanges(std::string_view text);
int64_t parseFrame(std::string_view text);
// Reads "WxH" or "WxH+X+Y".
Region parseRegion(std::string_view text);
// Reads "WxH", "Wx" or "xH". A side that is left out is 0.
Size parseScale(std::string_view text);
// Reads the number of a track, which counts from 1.
size_t parseTrackNumber(std::string_view text);
// Reads the number of an X11 window, in decimal or with "0x".
uint32_t parseWindow(std::string_view text);
// Reads the name of a back end for screen capture. Returns nothing for "auto".
std::optional<capture::Backend> parseBackend(std::string_view text);

}  // namespace rdv
