#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/region.h"
#include "pipeline/edit/selection.h"
#include "platform/parse_values.h"

// Reads the values that only the tools' flags take. For a bad one, these throw ErrorKind::kUsage with an example.
namespace rdv {

// Reads times with commas between them, and sorts them.
std::vector<Nanoseconds> parseTimes(std::string_view text);
// Reads frames and ranges such as "3,17,40:50". The ranges come sorted and merged.
std::vector<FrameRange> parseFrames(std::string_view text);
int64_t parseFrame(std::string_view text);
// Reads "WxH" or "WxH+X+Y".
Region parseRegion(std::string_view text);
// Reads the number of an X11 window, in decimal or with "0x".
uint32_t parseWindow(std::string_view text);

}  // namespace rdv
