#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "embed/frame_request.h"
#include "embed/handle_pool.h"
#include "embed/spare_decoders.h"
#include "gpu/device_request.h"
#include "stream/frame_locator.h"
#include "stream/stream_decoder.h"

namespace rdv::embed {

// The bytes of a recording. They must be able to seek.
struct Source {
  std::string name;  // for messages; it may be empty
  std::unique_ptr<ByteSource> bytes;
  bool anyThread = false;  // Without this, the bytes are read only on the thread that has called the reader.
};

// Reads the frames of one recording by their numbers, together with readFrames (read_frames.h). An unfinished or
// damaged recording opens too. Its errors do not name the file.
class FrameReader {
 public:
  FrameReader(Source source, RuntimeOptions options);
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  ~FrameReader();

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const std::string& name() const { return source_.name; }
  [[nodiscard]] const FileSummary& summary() const { return summary_; }
  [[nodiscard]] const Metadata& metadata() { return decoder_.demuxer().reader().metadata(); }
  // Throws ErrorKind::kUsage if there is no such frame.
  [[nodiscard]] const VideoDescription& describeFrame(int64_t number) const;
  // See FrameLocator::frameAt.
  int64_t frameAt(double seconds);
  // Lists the frames that differ from the one before, without decoding. The first frame of a stretch that is lost to
  // damage is listed too, so that reading the list fails there.
  [[nodiscard]] std::vector<int64_t> changedFrames() const;

  // The next group of functions are the steps of readFrames.
  Runtime runtime() { return pool_.runtime(); }
  std::shared_ptr<SpareDecoders>& spares() { return spares_; }
  [[nodiscard]] const KeyPoint& keyFor(int64_t number) const { return summary_.index.keyForFrame(number); }
  [[nodiscard]] CodecId codecOf(int64_t number) const { return summary_.index.spans[keyFor(number).span].codec; }
  // Chooses where these frames of one codec are decoded, given the device that holds their planes. It starts CUDA if
  // that is needed.
  DecoderPlacement placementFor(SortedRequests requests, CudaIndex frameDevice);
  // Returns whether this frame is in the middle of a group, and at or shortly after the last one that was read.
  [[nodiscard]] bool goesOnAt(int64_t number) const;
  void noteRead(int64_t number) { lastRead_ = number; }
  // Fills the frames with the reader's own decoder. Another placement than last time makes that start at a key frame.
  void read(SortedRequests requests, DecoderPlacement placement);
  // Returns the packets that the frames of one group need, as gatherFrames does.
  std::optional<PacketBatch> gather(SortedRequests requests, size_t maxBytes);

 private:
  Source source_;
  RuntimeOptions options_;
  HandlePool pool_;
  StreamDecoder decoder_;
  const FileSummary& summary_;
  std::optional<FrameLocator> locator_;
  std::optional<DecoderPlacement> placement_;  // It is empty until the first frame is read.
  FrameFiller filler_;
  std::optional<int64_t> lastRead_;
  std::optional<Demuxer> gatherer_;  // It reads for the spare decoders, so that `decoder_` keeps its position.
  std::shared_ptr<SpareDecoders> spares_;
};

}  // namespace rdv::embed
