#include "capture/audio/audio_source.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "capture/audio/pulse_functions.h"
#include "core/advice.h"
#include "core/error.h"

namespace rdv::capture {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint32_t kSampleBytes = sizeof(int16_t) * AudioSource::kChannels;  // for all channels
constexpr uint32_t kBlockBytes = AudioSource::kRate / 50 * kSampleBytes;     // 20 ms
// A debugger or a cgroup's freezer stops the process without a signal, and shows only in the time between two reads.
constexpr std::chrono::seconds kMaxStall{2};

}  // namespace

AudioSource::AudioSource(const std::string& name)
    : name_(server_.findSource(name == "default" ? "@DEFAULT_SOURCE@" : name).value_or("")) {
  if (!name_.empty()) connect();
  if (stream_) server_.await([this] { return pa_stream_get_state(stream_.get()) != PA_STREAM_CREATING; });
  if (!stream_ || pa_stream_get_state(stream_.get()) != PA_STREAM_READY) {
    throw Error(ErrorKind::kFailed,
                fmt::format("cannot record from the audio source '{}'", name) + advise(Advice::kListAudioSources));
  }
}

// Opens a new stream. The server queues sound for a client that does not read, and only a new stream is sure to have
// none of that backlog.
void AudioSource::connect() {
  constexpr pa_sample_spec kFormat{PA_SAMPLE_S16NE, kRate, kChannels};
  constexpr uint32_t kDefault = UINT32_MAX;
  constexpr pa_buffer_attr kBuffer{kDefault, kDefault, kDefault, kDefault, kBlockBytes};
  constexpr auto kFlags = static_cast<pa_stream_flags_t>(PA_STREAM_DONT_MOVE | PA_STREAM_ADJUST_LATENCY |
                                                         PA_STREAM_INTERPOLATE_TIMING | PA_STREAM_AUTO_TIMING_UPDATE);
  stream_.reset();
  gap_ = true;
  pa_stream* stream = pa_stream_new(server_.context(), "record", &kFormat, nullptr);
  if (stream == nullptr) return;
  stream_.reset(stream, [](pa_stream* owned) {
    pa_stream_disconnect(owned);
    pa_stream_unref(owned);
  });
  if (pa_stream_connect_record(stream, name_.c_str(), &kBuffer, kFlags) < 0) stream_.reset();
}

bool AudioSource::wasInterrupted() {
  const Clock::time_point before = std::exchange(lastRead_, Clock::now());
  return stops_.wasStopped() || lastRead_ - before > kMaxStall;
}

// Returns the stream's latency. If the server has not measured it, the duration of the `bytes` that are waiting stands
// in for it.
std::chrono::microseconds AudioSource::ageOfNextSample(size_t bytes) const {
  pa_usec_t latency = 0;
  int negative = 0;
  if (pa_stream_get_latency(stream_.get(), &latency, &negative) == 0 && negative == 0) {
    return std::chrono::microseconds(latency);
  }
  return std::chrono::microseconds(std::chrono::seconds(bytes / kSampleBytes)) / kRate;
}

std::optional<SoundBlock> AudioSource::read(std::chrono::milliseconds timeout) {
  if (stream_ && pa_stream_get_state(stream_.get()) == PA_STREAM_CREATING) {
    server_.dispatch(timeout);
    return std::nullopt;
  }
  const auto gone = [this] { return Error(ErrorKind::kFailed, fmt::format("its source '{}' has gone away", name_)); };
  if (stream_ && pa_stream_readable_size(stream_.get()) == 0) server_.dispatch(timeout);
  // Comparing the name guards against a server that moves the stream in spite of PA_STREAM_DONT_MOVE.
  const char* device = stream_ ? pa_stream_get_device_name(stream_.get()) : nullptr;
  if (device == nullptr || device != name_) throw gone();
  // This check follows the dispatch, so any stop that it misses is later than all the sound received so far.
  if (wasInterrupted()) {
    connect();
    return std::nullopt;
  }
  const void* data = nullptr;
  size_t bytes = 0;
  if (pa_stream_peek(stream_.get(), &data, &bytes) < 0) throw gone();
  if (bytes == 0) return std::nullopt;
  SoundBlock block{std::vector<int16_t>(bytes / sizeof(int16_t)), lastRead_ - ageOfNextSample(bytes),
                   std::exchange(gap_, false)};
  if (data != nullptr) std::memcpy(block.samples.data(), data, bytes);  // Null stands for a hole, which stays silent.
  pa_stream_drop(stream_.get());
  return block;
}

}  // namespace rdv::capture
