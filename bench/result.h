#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/timing.h"
#include "core/error.h"
#include "core/picture/picture.h"

// What rdvbench has measured on one clip. bench/run.cpp fills it in and bench/report/ prints it. docs/rdvbench.md
// defines each figure.
namespace rdv::bench {

// The time of a call with a single frame, in seconds.
struct Latency {
  std::optional<double> median;  // of frames other than key frames, if there are any
  std::optional<double> p99;     // the 99th percentile of the same frames
  double keyMedian = 0;          // of key frames
};

// The speed and memory use of either encoding or decoding. A figure that was not measured is empty.
struct Speed {
  RepeatStats fps;
  std::optional<double> fpsWithoutRepeats;  // the speed on the clip's changed frames alone
  std::optional<double> copyShare;          // 1 is as fast as copying the frames within their memory
  std::optional<double> busShare;           // 1 is as fast as copying the whole frames over the bus
  std::optional<uint64_t> hostBytes;        // the peak rise in resident memory
  std::optional<uint64_t> deviceBytes;      // the rise in used GPU memory
  std::optional<Latency> latency;
};

// Identifies a row: which codec ran, where, and with what settings.
struct Setup {
  std::string codec;
  std::string effort;  // empty for a peer
  std::string device;
  std::string memory;  // where the frames are: "host", "pinned" or "device"
  int threads = 1;
  bool scalar = false;  // scalar routines ran in place of the SIMD ones

  bool operator==(const Setup&) const = default;
};

// The figures of one setup on one clip.
struct ResultRow {
  Setup setup;
  uint64_t bytes = 0;  // the size of the encoded clip
  Speed encode;
  Speed decode;
};

// The speed of merely copying the frames; see bench/limits.h.
struct Limit {
  std::string kind;  // "copy", "upload" or "download"
  std::string device;
  std::optional<int> threads;  // only for the CPU
  double fps = 0;
};

struct ClipResult {
  std::string input;
  std::optional<PictureFormat> format;  // nothing if the clip could not be read
  size_t frames = 0;
  size_t changedFrames = 0;
  double duration = 0;  // of the clip, in seconds
  uint64_t rawBytes = 0;
  double seconds = 0;  // the time that loading and measuring took
  std::vector<ResultRow> rows;
  std::vector<Limit> limits;
  std::vector<std::string> warnings;
  std::optional<Error> error;

  [[nodiscard]] double ratio(const ResultRow& row) const {
    return static_cast<double>(rawBytes) / static_cast<double>(row.bytes);
  }
  [[nodiscard]] double gigapixels(double fps) const { return fps * format->width * format->height / 1e9; }
};

}  // namespace rdv::bench
