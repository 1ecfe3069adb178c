#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/packet_batch.h"
#include "pipeline/read/input.h"
#include "pipeline/read/rdv_file.h"

namespace rdv {

enum class Pixels : uint8_t {
  kUnread,     // frames are listed, not decoded
  kChecked,    // decoded and held against their digests, but given without a picture
  kDelivered,  // also given
};

// Decodes an .rdv file on the thread that calls `read`, while another thread reads ahead.
class RdvInput : public Input {
 public:
  RdvInput(const std::string& path, const InputOptions& options, Pixels pixels, const Context& context);

  [[nodiscard]] const Metadata& metadata() const override { return cutter_.metadata(); }
  [[nodiscard]] const VideoDescription& firstVideo() const override { return firstVideo_; }
  [[nodiscard]] std::optional<double> expectedFrames() const override;
  [[nodiscard]] std::optional<std::string> lossyCodec() const override { return std::nullopt; }
  void read(Consumer& consumer) override;
  std::vector<std::string> takeWarnings() override;
  [[nodiscard]] Origin storedOrigin() const override;
  [[nodiscard]] bool leavesOutAudio() const override;
  [[nodiscard]] std::string endText() const override { return cutter_.endText(); }

  [[nodiscard]] const std::optional<FileSummary>& survey() const { return file_.survey(); }
  [[nodiscard]] bool hasPackets() const { return cutter_.keepsPackets(); }
  // As in RdvFile. This input cannot be read afterwards.
  std::string spool() { return file_.spool(); }
  // Notes the codec, the device, the file's size and the warnings. Not while `read` runs.
  void describeIn(Report& report);

 private:
  void prepareDecoder(CodecId codec, const PictureFormat& format);
  void decode(const PacketBatch& batch, Consumer& consumer);
  // Both take and return a position among the batch's entries.
  size_t decodeFrom(const PacketBatch& batch, size_t first, Consumer& consumer);
  size_t skipToKey(const PacketBatch& batch, size_t first, Consumer& consumer);
  void give(const PacketBatch::Entry& entry, const PictureView& picture, Consumer& consumer);
  void reportLosses();

  RdvFile file_;
  Cutter cutter_;
  RuntimeOptions resources_;
  Pixels pixels_;
  bool changedOnly_;
  bool salvage_;
  VideoDescription firstVideo_;
  CodecId firstCodec_;

  Placed<Decoder> decoder_;
  CodecId decoderCodec_ = CodecId::kScreen;
  PictureFormat decoderFormat_;
  Frame given_;               // the last one
  bool unchanged_ = false;    // only repeats have come since then
  bool needsKey_ = false;     // the decoder has failed, and salvaging goes on at the next key frame
  std::vector<Loss> losses_;  // that the decoder found
  std::vector<std::string> warnings_;
};

}  // namespace rdv
