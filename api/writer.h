#pragma once

#include "api/calls.h"
#include "capture/gl_reader.h"
#include "core/descriptor.h"
#include "pipeline/encoder_thread.h"
#include "pipeline/packet_writer.h"

namespace rdv::api {

// Does the work of the rdv_writer calls.
class Writer {
 public:
  Writer(const std::string& path, const char* options);
  Writer(int descriptor, const char* options);

  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void write(const rdv_frame& frame);
  void repeat(const rdv_frame& frame);
  void writeGl(const rdv_frame& frame);
  // Without a patience it waits.
  void collectGl(std::optional<std::chrono::nanoseconds> patience = {});
  void releaseGl();
  void finish();
  [[nodiscard]] const std::string& device() const { return device_; }

 private:
  class Running;

  explicit Writer(const char* options);
  // Once, from any thread.
  void endFile();
  // Makes the encoder at the first frame, on the device that holds it unless the options say otherwise.
  void prepare(const PictureFormat& format, CudaIndex holder);
  void start(const PictureFormat& format, DeviceRequest device);
  Item itemAt(const rdv_frame& frame);
  // Gives the item a picture to fill.
  const MutablePictureView& lend(Item& item, const PictureFormat& format, Memory memory);
  void push(Item item);
  capture::GlReader& currentGlReader();

  Coding coding_;
  Resources resources_;
  Rational tick_{1, 30};
  bool overwrite_ = false;
  std::string device_;
  std::string name_;
  Interruption interruption_;
  std::optional<OutputGuard> guard_;
  std::optional<OutputFile> file_;
  Descriptor descriptor_;

  Planes planes_;
  PicturePool hostPool_{allocateHost};
  PicturePool devicePool_;
  std::shared_ptr<const VideoDescription> video_;
  int64_t nextTime_ = 0;
  Item last_;

  std::vector<std::unique_ptr<capture::GlReader>> glReaders_;  // one for each context
  bool glOnDevice_ = true;                                     // until that has failed
  capture::GlReader* glPending_ = nullptr;                     // has the picture of `pending_`
  Item pending_;

  std::once_flag ended_;
  std::optional<PacketWriter> writer_;
  std::optional<EncoderThread> encoder_;
};

}  // namespace rdv::api
