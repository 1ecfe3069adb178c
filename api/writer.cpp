#include "api/writer.h"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "gpu/device.h"
#include "pipeline/values.h"

namespace rdv::api {
namespace {

// Each is a frame that a crash of the program would lose.
constexpr size_t kQueuedPictures = 2;

// Threads that start meanwhile leave the program's signals alone, and see a closed pipe as an error.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

// The writers that have threads. At the program's exit those must end before the libraries that they use do.
class Writer::Running {
 public:
  static void add(Writer& writer) {
    Running& running = ofProcess();
    const std::lock_guard lock(running.mutex_);
    running.writers_[&writer] = getpid();
    // It must run before CUDA's own handler too, so the first writer on a GPU registers it again.
    if (!std::exchange(running.registered_.at(writer.encoder_->device() ? 1 : 0), true)) std::atexit(endAll);
  }

  static void remove(Writer& writer) {
    const std::lock_guard lock(ofProcess().mutex_);
    ofProcess().writers_.erase(&writer);
  }

 private:
  // Never destroyed, since a writer may be closed by a later handler.
  static Running& ofProcess() {
    static auto* const kRunning = new Running;
    return *kRunning;
  }

  static void endAll() {
    const std::lock_guard lock(ofProcess().mutex_);
    for (const auto& [writer, process] : std::exchange(ofProcess().writers_, {})) {
      try {
        if (process == getpid()) writer->endFile();
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell
      }
    }
  }

  std::mutex mutex_;
  std::map<Writer*, pid_t> writers_;
  std::array<bool, 2> registered_{};
};

Writer::~Writer() { Running::remove(*this); }

Writer::Writer(const char* options) : devicePool_(gpu::allocateDevice) {
  using Value = const std::string&;
  const auto setOverwrite = [&](Value v) {
    require(v == "0" || v == "1", "overwrite is 0 or 1");
    overwrite_ = v == "1";
  };
  parseOptions(options, resources_,
               {{"codec", [&](Value v) { coding_.codec = &findCodec(v); }},
                {"effort", [&](Value v) { coding_.effort = parseEffort(v); }},
                {"keyint", [&](Value v) { coding_.keyInterval = parseTime(v); }},
                {"rate", [&](Value v) { tick_ = reciprocal(parseFrameRate(v)); }},
                {"overwrite", setOverwrite}});
}

Writer::Writer(const std::string& path, const char* options) : Writer(options) {
  if (std::error_code ignored; !overwrite_ && std::filesystem::is_regular_file(path, ignored)) {
    throw Error(Fault::kFailed, "already exists; the option overwrite=1 replaces it").inFile(path);
  }
  name_ = file_.emplace(path, Placement::kInPlace, guard_.emplace(overwrite_), interruption_).name();
  descriptor_ = {fcntl(file_->descriptor(), F_DUPFD_CLOEXEC, 0), "write"};
}

Writer::Writer(int descriptor, const char* options) : Writer(options) {
  descriptor_ = {fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "use the descriptor"};
}

void Writer::start(const PictureFormat& format, DeviceRequest device) {
  const SignalsBlocked blocked;
  Resources resources = resources_;
  resources.device = device;
  encoder_.emplace(coding_, resources, format, kQueuedPictures, [this](PacketBatch& batch) { writer_->write(batch); });
  writer_.emplace(descriptor_.get(), name_, Metadata{.wallClock = wallClockNow()}, true);
  device_ = deviceName(encoder_->device());
  Running::add(*this);
}

void Writer::prepare(const PictureFormat& format, CudaIndex holder) {
  if (!encoder_ && holder && resources_.device.kind == DeviceRequest::Kind::kAuto) {
    try {
      start(format, {DeviceRequest::Kind::kCuda, *holder});
    } catch (const Error& error) {
      if (error.fault() != Fault::kFailed) throw;
    }
  }
  if (!encoder_) start(format, resources_.device);
}

Item Writer::itemAt(const rdv_frame& frame) {
  Item item{.frame = {.time = {(frame.flags & RDV_TIMED) != 0 ? frame.time : nextTime_,
                               std::max<int64_t>(frame.duration, 1)}},
            .key = (frame.flags & RDV_KEY) != 0};
  int64_t end = 0;
  require(frame.duration >= 0 && !__builtin_add_overflow(item.frame.time.pts, item.frame.time.duration, &end),
          "the time or the duration is out of range");
  nextTime_ = end;
  item.frame.start = toNanoseconds(item.frame.time.pts, tick_);
  return item;
}

const MutablePictureView& Writer::lend(Item& item, const PictureFormat& format, Memory memory) {
  if (!video_ || video_->format != format) video_ = std::make_shared<VideoDescription>(screenVideo(format, tick_));
  if (memory == Memory::kDevice) gpu::useDevice(*encoder_->device());
  const std::shared_ptr<Picture> picture = (memory == Memory::kDevice ? devicePool_ : hostPool_).lend(format);
  item.frame.video = video_;
  item.frame.picture = picture->view();
  item.pooled = picture;
  item.memory = memory;
  return picture->mutableView();
}

void Writer::push(Item item) {
  last_ = item;
  encoder_->push(std::move(item));
}

void Writer::write(const rdv_frame& frame) {
  PictureView from = planes_.viewOf(frame);
  PlaneFormat& format = planes_.formatOf(frame);
  const CudaIndex holder =
      (frame.flags & RDV_ON_DEVICE) != 0 ? CudaIndex(gpu::deviceHolding(from.data[0])) : std::nullopt;
  collectGl();
  Item item = itemAt(frame);
  prepare(format.format(), holder);
  if (holder && encoder_->device() && format.liesAs(format.format())) {
    planes_.copy(from, lend(item, format.format(), Memory::kDevice));
    return push(std::move(item));
  }
  if (holder) {
    gpu::useDevice(*holder);
    planes_.copy(from, planes_.staging());
    from = planes_.staging();
  }
  format.widenFor(from);
  format.pack(from, lend(item, format.format(), Memory::kHost));
  push(std::move(item));
}

void Writer::repeat(const rdv_frame& frame) {
  collectGl();
  require(last_.pooled != nullptr, "there is no frame to repeat");
  const Item timed = itemAt(frame);
  Item item = last_;
  item.frame.time = timed.frame.time;
  item.frame.start = timed.frame.start;
  item.key = timed.key;
  item.changes.emplace();
  push(std::move(item));
}

capture::GlReader& Writer::currentGlReader() {
  const auto found = std::ranges::find_if(glReaders_, &capture::GlReader::isCurrent);
  return found != glReaders_.end() ? **found : *glReaders_.emplace_back(std::make_unique<capture::GlReader>());
}

void Writer::writeGl(const rdv_frame& frame) {
  require(std::min(frame.width, frame.height) > 0 && std::max(frame.width, frame.height) <= kMaxSide,
          "a side is not from 1 to 16384");
  capture::GlReader& reader = currentGlReader();
  collectGl();
  glPending_ = nullptr;
  CudaIndex holder = encoder_ ? encoder_->device() : std::nullopt;
  try {
    if (!encoder_ && resources_.device.kind != DeviceRequest::Kind::kCpu) holder = capture::GlReader::cudaDevice();
  } catch (const Error&) {
    glOnDevice_ = false;
  }
  pending_ = itemAt(frame);
  const PictureFormat& format =
      reader.start(frame.width, frame.height, (frame.flags & RDV_GL_SWAP) != 0, holder && glOnDevice_);
  prepare(format, holder);
  if (glOnDevice_ && holder && encoder_->device() == holder) {
    try {
      reader.takeOnDevice(lend(pending_, format, Memory::kDevice));
    } catch (const Error&) {
      glOnDevice_ = false;  // as for a context on another GPU
    }
    if (glOnDevice_) return push(std::exchange(pending_, {}));
  }
  glPending_ = &reader;
}

void Writer::collectGl(std::optional<std::chrono::nanoseconds> patience) {
  if (glPending_ == nullptr || !glPending_->isCurrent() || (patience && !glPending_->arrives(*patience))) return;
  capture::GlReader& reader = *std::exchange(glPending_, nullptr);
  reader.takeOnHost(lend(pending_, reader.format(), Memory::kHost));
  push(std::exchange(pending_, {}));
}

void Writer::releaseGl() {
  collectGl();
  glPending_ = nullptr;
  glReaders_.clear();
}

void Writer::finish() {
  releaseGl();
  if (!last_.pooled && file_ && !file_->readablePath().empty()) std::remove(file_->readablePath().c_str());
  require(last_.pooled != nullptr, "no frame was written");
  endFile();
}

void Writer::endFile() {
  std::call_once(ended_, [&] {
    encoder_->finish();
    writer_->finish({});
    if (file_) file_->commit();
  });
}

}  // namespace rdv::api
