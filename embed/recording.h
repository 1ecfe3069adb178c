#pragma once

#include <mutex>

#include "embed/exit_handler.h"
#include "embed/handle_pool.h"
#include "gpu/device_request.h"
#include "platform/files/descriptor.h"
#include "platform/files/output_thread.h"
#include "stream/picture_pool.h"
#include "stream/stream_encoder.h"
#include "stream/stream_writer.h"

// The back end of librdv's writer and of Python's. The caller's thread fills pooled pictures and queues them, a second
// thread encodes them, and a third writes the file.
namespace rdv::embed {

struct RecordingOptions {
  EncoderOptions encoder;
  RuntimeOptions runtime;
  Rational tick{1, 30};  // in seconds
  bool overwrite = false;
  Tags tags;
};

// Says when a frame shows, in ticks.
struct FrameTiming {
  std::optional<int64_t> time;  // Without one, the frame starts where the one before ends.
  int64_t duration = 0;         // 0 counts as 1.
  bool key = false;             // The frame must become a key frame.
};

// Owns the file and the threads of one recording. To add a frame, call `makeItem`, `prepare` and `attachPicture`, fill
// the picture, and call `push`.
class Recording {
 public:
  Recording(const std::string& path, RecordingOptions options);
  Recording(int descriptor, RecordingOptions options);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  // Returns an item with the frame's times and key flag, but no picture.
  StreamItem makeItem(const FrameTiming& timing);
  // Starts the encoder and the file at the first frame, and does nothing later. `frameDevice` is the GPU that holds the
  // frame, which also encodes unless the options say otherwise or the codec runs only on the CPU.
  void prepare(const PictureFormat& format, CudaIndex frameDevice);
  // Gives the item a pooled picture, and returns the view through which the caller must fill it.
  const MutablePictureView& attachPicture(StreamItem& item, const PictureFormat& format, Memory memory);
  // Queues the item for encoding, and waits if the encoder is behind.
  void push(StreamItem item);

  void repeat(const FrameTiming& timing);
  void finish();

  // Returns whether `prepare` has yet to choose a device, and the options allow a GPU.
  [[nodiscard]] bool mayChooseGpu() const {
    return !encoder_ && options_.runtime.device.kind != DeviceRequest::Kind::kCpu;
  }
  // These return the encoder's GPU, if it has one, and the name of its device. Both are empty before the first frame.
  [[nodiscard]] CudaIndex device() const { return device_; }
  [[nodiscard]] const std::string& deviceText() const { return deviceText_; }

  // Runs an action that needs a GPU. If that fails, it returns false and keeps the cause for `gpuFallbackCause`.
  bool tryOnGpu(const std::function<void()>& action);
  [[nodiscard]] const std::string& gpuFallbackCause() const { return gpuFallbackCause_; }

  Runtime runtime() { return pool_.runtime(); }

 private:
  explicit Recording(RecordingOptions options);

  void makeEncoderOn(CudaIndex device, const PictureFormat& format);
  // Starts the threads and the file, once there is an encoder on that device.
  void start(CudaIndex device);
  void startFile();
  void endAtExit();
  // Drains both threads and completes the file. Any thread may call it, and after one success further calls do nothing.
  void endFile();

  RecordingOptions options_;
  HandlePool pool_;
  CudaIndex device_;
  std::string deviceText_;
  std::string gpuFallbackCause_;

  std::string path_;  // It is absolute, since the program may change its folder before the first frame.
  Interruption interruption_;
  std::optional<OutputGuard> guard_;
  std::optional<OutputFile> file_;
  Descriptor descriptor_;  // It is set instead of `file_` if the caller gave a descriptor.
  std::optional<RecordingLock> lock_;

  PicturePool hostPool_{allocateHost};
  PicturePool devicePool_;
  std::shared_ptr<const VideoDescription> video_;
  std::chrono::steady_clock::time_point startedAt_;
  Nanoseconds firstStart_ = 0;
  int64_t nextTime_ = 0;
  StreamItem last_;  // the frame that a repeat repeats

  std::once_flag ended_;
  std::optional<OutputThread<StreamWriter>> writer_;
  std::optional<StreamEncoder> encoder_;
  std::optional<ConsumerThread<StreamItem>> encoderThread_;
  std::optional<ExitHandler> atExit_;  // It uses the threads, so it must be destroyed before them.
};

}  // namespace rdv::embed
