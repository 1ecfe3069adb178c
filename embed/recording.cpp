#include "embed/recording.h"

#include <algorithm>
#include <filesystem>

#include "core/advice.h"
#include "embed/require.h"
#include "gpu/codecs.h"
#include "gpu/runtime/device.h"
#include "platform/signals_blocked.h"
#include "platform/text.h"
#include "platform/wall_clock.h"

namespace rdv::embed {
namespace {

// Few pictures may wait for the encoder, because a crash of the program would lose them. The queue counts a new picture
// as one "byte" and a repeat as none.
constexpr size_t kQueuedPictures = 2;
constexpr size_t kQueuedItems = 256;

}  // namespace

Recording::Recording(RecordingOptions options)
    : options_(std::move(options)), pool_(options_.runtime.threads), devicePool_(gpu::allocateDevice) {
  const CodecId codec = options_.encoder.codec->id;
  requireCodecRunsOn(options_.runtime.device, codec, ErrorKind::kUsage);
  if (runsOnlyOnCpu(codec)) options_.runtime.device.kind = DeviceRequest::Kind::kCpu;
}

Recording::Recording(const std::string& path, RecordingOptions options) : Recording(std::move(options)) {
  if (std::error_code ignored; !options_.overwrite && !isStandardOutput(path) && !isStream(path) && isNameTaken(path) &&
                               !std::filesystem::is_directory(path, ignored)) {
    throw Error(ErrorKind::kFailed, "already exists" + advise(Advice::kOverwrite)).inFile(path);
  }
  guard_.emplace(options_.overwrite);
  if (isStandardOutput(path) || isStream(path)) {
    file_.emplace(path, Placement::kOnCheckpoint, *guard_, interruption_);
    return;
  }
  // The file is made with the first frame, so a writer that never gets one changes nothing.
  OutputFile::probe(path, *guard_, interruption_);
  path_ = std::filesystem::absolute(path);
}

Recording::Recording(int descriptor, RecordingOptions options) : Recording(std::move(options)) {
  descriptor_ = {fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "use the descriptor"};
  if (isBeingRecorded(descriptor)) throw Error(ErrorKind::kFailed, "the file is being recorded by another writer");
  lock_.emplace(descriptor);
}

// Freeing the encoder's memory must not start CUDA on another device.
Recording::~Recording() {
  if (device()) gpu::selectDevice(*device());
}

void Recording::startFile() {
  startedAt_ = std::chrono::steady_clock::now();
  const Metadata metadata{.tags = options_.tags, .wallClock = wallClockAt(startedAt_)};
  if (descriptor_) {
    writer_.emplace(descriptor_.get(), metadata);
    return;
  }
  if (!file_) file_.emplace(path_, Placement::kOnCheckpoint, *guard_, interruption_);
  writer_.emplace(*file_, metadata, true);
}

void Recording::makeEncoderOn(CudaIndex device, const PictureFormat& format) {
  encoder_.emplace(options_.encoder, format, [device](CodecId codec, const EncoderSettings& settings) {
    return makeEncoder(codec, device, settings);
  });
}

void Recording::start(CudaIndex device) {
  try {
    encoderThread_.emplace(kQueuedPictures, kQueuedItems, [this](Queue<StreamItem>& queue) {
      for (std::vector<StreamItem> batch; queue.popBatch(batch, encoder_->batchFrames());) {
        encoder_->encode(batch, [this](PacketBatch& packets) { writer_->write(packets); });
      }
    });
    startFile();
  } catch (...) {
    // The next frame starts again.
    encoderThread_.reset();
    encoder_.reset();
    if (!path_.empty()) file_.reset();  // That removes the empty file.
    throw;
  }
  device_ = device;
  deviceText_ = deviceName(device);
  atExit_.emplace([this] { endAtExit(); }, device.has_value());
}

bool Recording::tryOnGpu(const std::function<void()>& action) {
  return rdv::tryOnGpu(
      false, [this](const std::string& cause) { gpuFallbackCause_ = cause; }, action);
}

void Recording::prepare(const PictureFormat& format, CudaIndex frameDevice) {
  if (encoder_) return;
  const SignalsBlocked blocked;
  const DeviceRequest request = options_.runtime.device;
  const bool followsFrame = frameDevice && request.kind == DeviceRequest::Kind::kAuto;
  if (followsFrame && tryOnGpu([&] { makeEncoderOn(frameDevice, format); })) return start(frameDevice);
  const CudaIndex device = options_.runtime.requiresGpu() ? CudaIndex(request.index) : std::nullopt;
  makeEncoderOn(device, format);
  start(device);
}

StreamItem Recording::makeItem(const FrameTiming& timing) {
  StreamItem item{.frame = {.time = {timing.time.value_or(nextTime_), std::max<int64_t>(timing.duration, 1)}},
                  .key = timing.key};
  int64_t end = 0;
  require(timing.duration >= 0 && !__builtin_add_overflow(item.frame.time.pts, item.frame.time.duration, &end),
          "the time or the duration is out of range");
  nextTime_ = end;
  item.frame.start = toNanoseconds(item.frame.time.pts, options_.tick);
  return item;
}

const MutablePictureView& Recording::attachPicture(StreamItem& item, const PictureFormat& format, Memory memory) {
  if (!video_ || video_->format != format)
    video_ = std::make_shared<VideoDescription>(screenVideo(format, options_.tick));
  if (memory == Memory::kDevice) gpu::useDevice(*device_);
  const std::shared_ptr<Picture> picture = (memory == Memory::kDevice ? devicePool_ : hostPool_).lend(format);
  item.frame.video = video_;
  item.frame.picture = picture->view();
  item.pooled = picture;
  item.memory = memory;
  return picture->mutableView();
}

void Recording::push(StreamItem item) {
  if (!last_.pooled) firstStart_ = item.frame.start;
  item.frame.wallClock = wallClockAt(startedAt_) + (item.frame.start - firstStart_) / kNanosecondsPerMicrosecond;
  last_ = item;
  encoderThread_->push(item, item.hasNewPicture() ? 1 : 0);
}

void Recording::repeat(const FrameTiming& timing) {
  require(last_.pooled != nullptr, "there is no frame to repeat");
  const StreamItem timed = makeItem(timing);
  StreamItem item = last_;
  item.frame.time = timed.frame.time;
  item.frame.start = timed.frame.start;
  item.key = timed.key;
  item.changes.emplace();
  push(std::move(item));
}

void Recording::finish() {
  require(last_.pooled != nullptr, "no frame was written");
  endFile();
}

// Nothing is destroyed at exit, so a file without a frame must be removed here.
void Recording::endAtExit() {
  try {
    endFile();
  } catch (const Error&) {
    if (file_) file_->discard();
  }
}

void Recording::endFile() {
  std::call_once(ended_, [&] {
    encoderThread_->finish();
    writer_->finish({});
    if (file_) file_->commit();
    lock_.reset();
  });
}

}  // namespace rdv::embed
