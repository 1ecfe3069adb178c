#pragma once

#include <cstdint>
#include <optional>

#include "codec/codec.h"

// What `--device auto` means.
namespace rdv {

enum class Direction : uint8_t { kEncode, kDecode };

struct Work {
  Direction direction = Direction::kEncode;
  Delivery delivery = Delivery::kHost;  // of a decoder's pictures
  std::optional<double> pixels;         // pixels a frame times frames, if the length is known
  int threads = 1;
  size_t jobs = 1;  // of the batch
};

// Whether a GPU, with the time that it takes to start, would finish before the CPU. False for an unknown length.
bool gpuFinishesFirst(const Work& work);

}  // namespace rdv
