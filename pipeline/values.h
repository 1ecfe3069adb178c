#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "codec/codec.h"
#include "pipeline/devices.h"
#include "pipeline/edit/selection.h"

// The values of flags and options. Each function throws ErrorKind::kUsage with an example of a good value.
namespace rdv {

// "90", "1:30", "1:30.5", "00:01:30", "500ms", "2m", "1.5s" or "1h".
Nanoseconds parseTime(std::string_view text);
// Separated by commas; the result is sorted.
std::vector<Nanoseconds> parseTimes(std::string_view text);
// "3,17,40:50", ":10" or "10:"; the result is merged.
std::vector<FrameRange> parseFrames(std::string_view text);
int64_t parseFrame(std::string_view text);
// A decimal number within these bounds.
double parseNumber(std::string_view text, double least, double most);
// Bytes, or a number with K, M, G or T, which are powers of 1024.
uint64_t parseSize(std::string_view text);
int parseThreads(std::string_view text);
DeviceRequest parseDevice(std::string_view text);
Effort parseEffort(std::string_view text);
// The text that parses to it.
std::string_view effortName(Effort effort);
// "WxH+X+Y".
Region parseRegion(std::string_view text);
// In decimal, or in hexadecimal after "0x".
uint32_t parseWindow(std::string_view text);

}  // namespace rdv
