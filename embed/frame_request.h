#pragma once

#include <span>
#include <vector>

#include "embed/frame_filler.h"
#include "gpu/device_request.h"

// Describes which frames a caller wants, and how they are decoded.
namespace rdv::embed {

class FrameReader;

struct FrameRequest {
  FrameReader* reader = nullptr;
  int64_t number = 0;
  Destination* destination = nullptr;
};

// Requests of one reader, with numbers that do not fall.
using SortedRequests = std::span<const FrameRequest>;

// Returns each number once.
std::vector<int64_t> numbersOf(SortedRequests requests);

// Fills the frames at the front of `requests` that ask for the one being delivered, and removes those requests.
void serveRequests(SortedRequests& requests, const Frame& decoded, FrameFiller& filler, const BatchDecoder& decoder);

// Says where a decoder works, where it leaves its pictures, and how much it may hold.
struct DecoderPlacement {
  CudaIndex device;
  Delivery delivery = Delivery::kHost;
  uint64_t maxMemory = kDefaultMaxMemory;
  size_t framesOnGpu = 0;  // how many frames a GPU works on at once
  bool sharesGpu = false;

  [[nodiscard]] DecoderOptions options(const Runtime& runtime) const;
  bool operator==(const DecoderPlacement&) const = default;
};

// The requests for frames that follow one key frame of one reader.
struct RequestGroup {
  SortedRequests requests;
  DecoderPlacement placement;
  std::optional<PacketBatch> packets;  // They are held only on the way to a spare decoder.
  bool filled = false;

  [[nodiscard]] FrameReader& reader() const { return *requests.front().reader; }
};

}  // namespace rdv::embed
