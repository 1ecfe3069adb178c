#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "api/frame_request.h"
#include "api/handle_pool.h"
#include "api/spare_decoders.h"
#include "api/track_reader.h"
#include "gpu/device_request.h"
#include "stream/frame_locator.h"
#include "stream/stream_decoder.h"

namespace rdv::api {

// Does the work of the rdv_reader calls. Its errors do not name the file.
class Reader {
 public:
  static RuntimeOptions parseOptions(const char* options);

  Reader(std::string name, std::unique_ptr<ByteSource> source, RuntimeOptions options);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // The name is empty unless the reader was opened by a path.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] rdv_info info() const;
  [[nodiscard]] const VideoDescription& describeFrame(int64_t number) const;
  int64_t frameAt(double seconds);

  // The next group of functions are the steps of readFrames (read_frames.h).
  Runtime runtime() { return pool_.runtime(); }
  std::shared_ptr<SpareDecoders>& spares() { return spares_; }
  [[nodiscard]] const KeyPoint& keyFor(int64_t number) const { return summary_.index.keyForFrame(number); }
  void check(const FrameRequest& request) { filler_.check(*request.frame, describeFrame(request.number).format); }
  // Chooses where these frames are decoded, given the device that holds their planes. It starts CUDA if that is needed.
  DecoderPlacement placementFor(SortedRequests requests, CudaIndex frameDevice);
  // Returns whether this frame is in the middle of a group, and at or shortly after the last one that was read.
  [[nodiscard]] bool goesOnAt(int64_t number) const;
  void noteRead(int64_t number) { lastRead_ = number; }
  // Fills the frames with the reader's own decoder. Another placement than last time makes that start at a key frame.
  void read(SortedRequests requests, DecoderPlacement placement);
  // Returns the packets that the frames of one group need, as gatherFrames does.
  std::optional<PacketBatch> gather(SortedRequests requests, size_t maxBytes);

  [[nodiscard]] const rdv_track& track(int32_t number) const { return tracks_.track(number); }
  std::optional<rdv_packet> nextPacket() { return tracks_.nextPacket(); }
  void seekPackets(int64_t frame);

 private:
  std::string name_;
  RuntimeOptions options_;
  HandlePool pool_;
  std::unique_ptr<ByteSource> source_;
  StreamDecoder decoder_;
  const FileSummary& summary_;
  TrackReader tracks_;
  std::optional<FrameLocator> locator_;
  std::optional<DecoderPlacement> placement_;  // It is empty until the first frame is read.
  FrameFiller filler_;
  std::optional<int64_t> lastRead_;
  std::optional<Demuxer> gatherer_;  // It reads for the spare decoders, so that `decoder_` keeps its position.
  std::shared_ptr<SpareDecoders> spares_;
};

}  // namespace rdv::api
