#pragma once

#include "pipeline/codecs.h"
#include "pipeline/packet_batch.h"
#include "pipeline/read/rdv_file.h"

namespace rdv {

// Decodes the frames of an .rdv file by number. Going forward costs only the frames between. Errors name the file.
class FrameReader {
 public:
  // The frame has its picture, which lasts until the call returns.
  using Take = std::function<void(const Frame& frame)>;

  FrameReader(const std::string& path, uint64_t maxMemory);

  [[nodiscard]] const FileSummary& survey() const { return *file_.survey(); }
  // Both throw ErrorKind::kUsage for a number beyond the last.
  [[nodiscard]] const FormatSpan& formatSpanOf(int64_t number) const;
  void read(int64_t number, CudaIndex device, Delivery delivery, const Take& take);

 private:
  void decodeUpTo(int64_t number, const Take& take);

  RdvFile file_;
  uint64_t maxMemory_;
  std::unique_ptr<Decoder> decoder_;
  std::tuple<const FormatSpan*, CudaIndex, Delivery> made_;  // what the decoder is for
  std::shared_ptr<const VideoDescription> video_;
  std::optional<Frame> last_;  // that the decoder has seen
  PacketBatch batch_;
};

}  // namespace rdv
