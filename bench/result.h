#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/timing.h"
#include "core/error.h"
#include "core/picture.h"

namespace rdv::bench {

// Seconds for a call with one frame.
struct Latency {
  std::optional<double> median;  // of frames other than key frames, if there are any
  std::optional<double> p99;
  double keyMedian = 0;
};

// Of encoding or of decoding.
struct Speed {
  Spread fps;
  std::optional<double> changedFps;  // on the clip without its repeats
  std::optional<double> copyShare;   // 1 is as fast as copying the frames within their memory
  std::optional<double> busShare;    // 1 is as fast as copying the whole frames over the bus
  std::optional<uint64_t> hostBytes;
  std::optional<uint64_t> deviceBytes;
  std::optional<Latency> latency;
};

// What was run.
struct Setup {
  std::string codec;
  std::string effort;  // empty for a peer
  std::string device;
  std::string memory;  // where the frames are: "host", "pinned" or "device"
  int threads = 1;
  bool scalar = false;

  bool operator==(const Setup&) const = default;
};

struct Row {
  Setup setup;
  uint64_t bytes = 0;
  Speed encode;
  Speed decode;
};

// The speed of a plain copy of the frames.
struct Limit {
  std::string kind;  // "copy", "upload" or "download"
  std::string device;
  std::optional<int> threads;  // on the CPU
  double fps = 0;
};

struct ClipResult {
  std::string input;
  std::optional<PictureFormat> format;  // nothing if the clip could not be read
  size_t frames = 0;
  size_t changedFrames = 0;
  double duration = 0;
  uint64_t rawBytes = 0;
  double seconds = 0;
  std::vector<Row> rows;
  std::vector<Limit> limits;
  std::vector<std::string> warnings;
  std::optional<Error> error;

  [[nodiscard]] double ratio(const Row& row) const {
    return static_cast<double>(rawBytes) / static_cast<double>(row.bytes);
  }
  [[nodiscard]] double gigapixels(double fps) const { return fps * format->width * format->height / 1e9; }
};

}  // namespace rdv::bench
