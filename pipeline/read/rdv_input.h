#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/device_chooser.h"
#include "pipeline/read/input.h"
#include "pipeline/read/rdv_file.h"
#include "platform/threads/queue.h"

// Implements Input for .rdv files. The export, verify and inspect jobs read through it, and so does a re-encoding.
namespace rdv {

// Says how far the pictures are processed.
enum class PixelMode : uint8_t {
  kListed,     // Frames are listed without being decoded.
  kChecked,    // They are decoded and checked against their digests, but delivered without a picture.
  kDelivered,  // They are decoded, checked and delivered with their pictures.
};

// Decodes an .rdv file on the thread that calls `read`, while another thread reads ahead. A ParallelDecoder may
// decode several groups at once.
class RdvInput : public Input {
 public:
  RdvInput(const std::string& path, const InputOptions& options, PixelMode pixels, const Context& context);

  [[nodiscard]] const Metadata& metadata() const override { return cutter_.metadata(); }
  [[nodiscard]] const VideoDescription& firstVideo() const override { return deliveredVideo_; }
  [[nodiscard]] std::optional<double> expectedFrames() const override;
  [[nodiscard]] std::optional<double> expectedSeconds() const override;
  [[nodiscard]] std::optional<Content> expectedContent() const override;
  [[nodiscard]] std::optional<std::string> lossyCodec() const override { return std::nullopt; }
  bool deliverOnGpu(int device) override;
  void read(Consumer& consumer) override;
  std::vector<std::string> takeWarnings() override;
  std::vector<std::string> takeNotes() override { return cutter_.notes(); }
  [[nodiscard]] Origin storedOrigin() const override;
  [[nodiscard]] bool leavesOutAudio() const override;
  [[nodiscard]] std::string endText() const override { return cutter_.endText(); }

  // Works like `read`, but gives the packets without decoding them, as readPackets does. No picture is edited.
  void readCoded(const std::function<bool(PacketBatch&)>& deliver);

  // Returns the file's index and state, or null for a pipe.
  [[nodiscard]] const FileSummary* summary() const { return file_.summary(); }
  // After `read`, returns the offset at which another recording starts in a salvaged file.
  [[nodiscard]] std::optional<uint64_t> nextRecording() const { return file_.reader().nextRecording(); }
  [[nodiscard]] bool hasPackets() const { return cutter_.keepsPackets(); }
  // After `read`, returns how many changed pictures were not delivered because of InputOptions::shownRate.
  [[nodiscard]] int64_t hiddenPictures() const { return cutter_.hiddenPictures(); }
  // Copies a pipe to a temporary file, as RdvFile::spool does. This input cannot be read afterwards.
  std::string spool() { return file_.spool(); }
  // Puts the codec, the device, the file's size and the warnings into the report. Do not call it while `read` runs.
  void fillReport(Report& report);

 private:
  void decodeAll(Consumer& consumer);
  [[nodiscard]] size_t parallelWorkers() const;
  void decodeInParallel(size_t workers, Queue<PacketBatch>& batches, Consumer& consumer);
  void reportLosses();

  RdvFile file_;
  Cutter cutter_;
  DeviceChooser chooser_;
  bool changedOnly_;
  bool salvage_;
  bool deliversOnGpu_ = false;
  RuntimeOptions runtimeOptions_;
  VideoDescription firstVideo_;
  VideoDescription deliveredVideo_;  // the same after a crop
  CodecId firstCodec_;
  std::vector<Loss> skipped_;  // the frames that were read but failed to decode
  std::vector<std::string> warnings_;
};

}  // namespace rdv
