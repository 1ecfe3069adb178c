#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "api/caller_planes.h"
#include "api/handle_pool.h"
#include "api/track_reader.h"
#include "gpu/device_request.h"
#include "stream/frame_locator.h"
#include "stream/rgb/incremental_converter.h"
#include "stream/stream_decoder.h"

namespace rdv::api {

// Does the work of the rdv_reader calls. Its errors do not name the file.
class Reader {
 public:
  // A frame's number, and where the caller wants it.
  using Request = std::pair<int64_t, rdv_frame*>;

  static RuntimeOptions parseOptions(const char* options);

  Reader(std::unique_ptr<ByteSource> source, RuntimeOptions options);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  [[nodiscard]] rdv_info info() const;
  [[nodiscard]] const VideoDescription& describeFrame(int64_t number) const;
  int64_t frameAt(double seconds);
  void read(std::vector<Request> requests);

  [[nodiscard]] const rdv_track& track(int32_t number) const { return tracks_.track(number); }
  std::optional<rdv_packet> nextPacket() { return tracks_.nextPacket(); }
  void seekPackets(int64_t frame);

 private:
  // Where frames are decoded, and where the decoder leaves them.
  using DecoderPlacement = std::pair<CudaIndex, Delivery>;

  // Checks the requests, and returns the device that holds their planes.
  CudaIndex checkRequests(std::span<const Request> requests);
  // Makes the decoder work with this placement. A change drops the decoder and its position.
  void placeDecoder(DecoderPlacement placement);
  // Copies or converts a decoded frame into the caller's planes, and sets its times and flags.
  void fill(rdv_frame& frame, const Frame& decoded);

  RuntimeOptions options_;
  HandlePool pool_;
  std::unique_ptr<ByteSource> source_;
  StreamDecoder decoder_;
  const FileSummary& summary_;
  TrackReader tracks_;
  std::optional<FrameLocator> locator_;
  std::optional<DecoderPlacement> placement_;  // It is empty until the first frame is read.
  CallerPlanes planes_;
  std::optional<IncrementalRgbConverter> rgbConverter_;
};

}  // namespace rdv::api
