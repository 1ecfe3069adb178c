#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/device_chooser.h"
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

  [[nodiscard]] const FileSummary* survey() const { return file_.survey(); }
  [[nodiscard]] bool hasPackets() const { return cutter_.keepsPackets(); }
  // As in RdvFile. This input cannot be read afterwards.
  std::string spool() { return file_.spool(); }
  // Notes the codec, the device, the file's size and the warnings. Not while `read` runs.
  void describeIn(Report& report);

 private:
  void decodeAll(Consumer& consumer);
  void reportLosses();

  RdvFile file_;
  Cutter cutter_;
  DeviceChooser chooser_;
  bool changedOnly_;
  bool salvage_;
  VideoDescription firstVideo_;
  CodecId firstCodec_;
  std::vector<std::string> warnings_;
};

}  // namespace rdv
