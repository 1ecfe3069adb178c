#pragma once

#include <mutex>

#include "api/exit_handler.h"
#include "api/handle_pool.h"
#include "api/rdv.h"
#include "gpu/device_request.h"
#include "platform/files/descriptor.h"
#include "platform/files/output_thread.h"
#include "stream/picture_pool.h"
#include "stream/stream_encoder.h"
#include "stream/stream_writer.h"

namespace rdv::api {

// The file of an rdv_writer, with the threads that encode and write it. A frame comes in steps: `itemAt`, `prepare`,
// `lend` and `push`.
class Recording {
 public:
  Recording(const std::string& path, const char* options);
  Recording(int descriptor, const char* options);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  // With the frame's times and its wish for a key frame.
  StreamItem itemAt(const rdv_frame& frame);
  // Makes the encoder at the first frame, on the device that holds it unless the options say otherwise.
  void prepare(const PictureFormat& format, CudaIndex holder);
  // Gives the item a picture to fill.
  const MutablePictureView& lend(StreamItem& item, const PictureFormat& format, Memory memory);
  void push(StreamItem item);

  void repeat(const rdv_frame& frame);
  void finish();

  // Whether `prepare` has yet to choose, and the options allow a GPU.
  [[nodiscard]] bool mayChooseGpu() const { return !encoder_ && resources_.device.kind != DeviceRequest::Kind::kCpu; }
  // The encoder's. Before there is one, they are nothing and empty.
  [[nodiscard]] CudaIndex device() const { return device_; }
  [[nodiscard]] const std::string& deviceText() const { return deviceText_; }

  // Runs an action that needs a GPU, and keeps the cause if it returns false.
  bool tryOnGpu(const std::function<void()>& action);
  [[nodiscard]] const std::string& gpuFallbackCause() const { return gpuFallbackCause_; }

  Runtime runtime() { return pool_->runtime(); }

 private:
  explicit Recording(const char* options);

  void start(const PictureFormat& format, CudaIndex device);
  void startFile();
  void endAtExit();
  // Once, from any thread.
  void endFile();

  EncoderOptions coding_;
  RuntimeOptions resources_;
  Rational tick_{1, 30};
  bool overwrite_ = false;
  std::optional<HandlePool> pool_;
  CudaIndex device_;
  std::string deviceText_;
  std::string gpuFallbackCause_;

  std::string path_;  // is absolute, since the program may change its folder before the first frame
  Interruption interruption_;
  std::optional<OutputGuard> guard_;
  std::optional<OutputFile> file_;
  Descriptor descriptor_;  // is set in place of `file_`
  std::optional<RecordingLock> lock_;

  PicturePool hostPool_{allocateHost};
  PicturePool devicePool_;
  std::shared_ptr<const VideoDescription> video_;
  std::chrono::steady_clock::time_point startedAt_;
  Nanoseconds firstStart_ = 0;
  int64_t nextTime_ = 0;
  StreamItem last_;

  std::once_flag ended_;
  std::optional<OutputThread<StreamWriter>> writer_;
  std::optional<StreamEncoder> encoder_;
  std::optional<ConsumerThread<StreamItem>> encoding_;
  std::optional<ExitHandler> atExit_;  // ends the threads, and so goes before they do
};

}  // namespace rdv::api
