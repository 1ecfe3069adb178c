#include "embed/frame_request.h"

#include "gpu/codecs.h"

namespace rdv::embed {

std::vector<int64_t> numbersOf(SortedRequests requests) {
  std::vector<int64_t> numbers;
  for (const FrameRequest& request : requests) {
    if (numbers.empty() || numbers.back() != request.number) numbers.push_back(request.number);
  }
  return numbers;
}

void serveRequests(SortedRequests& requests, const Frame& decoded, FrameFiller& filler, const BatchDecoder& decoder) {
  for (; !requests.empty() && requests.front().number == decoded.number; requests = requests.subspan(1))
    filler.fill(*requests.front().destination, decoded, decoder);
}

DecoderOptions DecoderPlacement::options(const Runtime& runtime) const {
  const auto make = [placement = *this](CodecId codec, DecoderSettings settings) {
    settings.maxFrames = placement.framesOnGpu;
    settings.sharesGpu = placement.sharesGpu;
    return makeDecoder(codec, placement.device, settings);
  };
  return {.delivery = delivery, .maxMemory = maxMemory, .makeDecoder = make, .runtime = runtime};
}

}  // namespace rdv::embed
