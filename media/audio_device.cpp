#include "media/audio_device.h"

#include <fmt/format.h>

#include <cstring>
#include <span>

extern "C" {
#include <libavutil/time.h>
}

#include "core/error.h"
#include "media/audio_encoder.h"
#include "media/error_watch.h"
#include "media/sample_clock.h"
#include "media/tracks.h"

namespace rdv {
namespace {

using std::chrono::microseconds;

constexpr int kRate = 48'000;
constexpr int kChannels = 2;
constexpr int kSampleBytes = 2 * kChannels;
constexpr int kBlockSamples = kRate / 50;
// An older timestamp means that the wall clock, which FFmpeg uses, has been set.
constexpr int64_t kOldestMicroseconds = 10'000'000;

const AVInputFormat* pulseFormat() {
  av::captureLog();
  avdevice_register_all();
  const AVInputFormat* format = av_find_input_format("pulse");
  if (format == nullptr) throw Error(Fault::kFailed, "this FFmpeg cannot record from PulseAudio");
  return format;
}

av::Owned<AVFormatContext> openSource(const std::string& source) {
  av::Options options({{"name", "rdvrec"},
                       {"sample_rate", std::to_string(kRate)},
                       {"channels", std::to_string(kChannels)},
                       {"fragment_size", std::to_string(kBlockSamples * kSampleBytes)}});
  AVFormatContext* device = nullptr;
  if (avformat_open_input(&device, source.c_str(), pulseFormat(), options.get()) >= 0) return av::own(device);
  listAudioSources();  // throws if the server itself is missing
  throw Error(Fault::kFailed,
              fmt::format("cannot record from the audio source '{}'; --list names the sources", source));
}

}  // namespace

std::vector<AudioSourceName> listAudioSources() {
  AVDeviceInfoList* list = nullptr;
  if (avdevice_list_input_sources(pulseFormat(), nullptr, nullptr, &list) < 0) {
    throw Error(Fault::kFailed, "cannot record audio: no PulseAudio or PipeWire server answers");
  }
  const std::shared_ptr<void> owner(list, [](AVDeviceInfoList* own) { avdevice_free_list_devices(&own); });
  std::vector<AudioSourceName> sources;
  for (const AVDeviceInfo* info : std::span(list->devices, list->nb_devices)) {
    sources.push_back({info->device_name, info->device_description});
  }
  return sources;
}

class AudioDevice::State {
 public:
  explicit State(const std::string& source) : device_(openSource(source)) {
    const av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
    encoder.describe(*parameters);
    track = trackOf(*parameters, encoder.timeBase());
    track.tags = {{"title", source}};
  }

  void read(const std::function<std::optional<Moment>()>& origin) {
    av_packet_unref(packet_.get());
    av::check(av_read_frame(device_.get(), packet_.get()), "read the audio");
    const int samples = packet_->size / kSampleBytes;
    int64_t age = av_sat_sub64(av_gettime(), packet_->pts);
    if (age < 0 || age > kOldestMicroseconds) age = av_rescale(samples, AV_TIME_BASE, kRate);
    const Moment start = std::chrono::steady_clock::now() - microseconds(age);
    const std::optional<Moment> zero = origin();
    if (!zero || start < *zero || samples == 0) return;
    const av::Owned<AVFrame> frame = av::makeSoundFrame(AV_SAMPLE_FMT_S16, kRate, kChannels);
    frame->nb_samples = samples;
    frame->pts = clock_.next(
        av_rescale(std::chrono::duration_cast<microseconds>(start - *zero).count(), kRate, AV_TIME_BASE), samples);
    av::check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
    std::memcpy(frame->data[0], packet_->data, samples * kSampleBytes);
    encoder.encode(*frame, {1, kRate}, keep);
  }

  AudioEncoder encoder{{"flac", AV_SAMPLE_FMT_S16, kRate, kChannels}};
  Track track;
  std::vector<TrackPacket> packets;
  // The encoder's last packet has no sound, only a header for a file that can be rewritten.
  const AudioEncoder::Take keep = [this](const AVPacket& packet) {
    if (packet.size > 0) packets.push_back(trackPacketOf(packet, 0));
  };

 private:
  av::Owned<AVFormatContext> device_;
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  SampleClock clock_{kRate};
};

AudioDevice::AudioDevice(const std::string& source) : state_(std::make_unique<State>(source)) {}
AudioDevice::~AudioDevice() = default;

const Track& AudioDevice::track() const { return state_->track; }

std::vector<TrackPacket> AudioDevice::read(const std::function<std::optional<Moment>()>& origin) {
  state_->read(origin);
  return std::exchange(state_->packets, {});
}

std::vector<TrackPacket> AudioDevice::finish() {
  state_->encoder.finish(state_->keep);
  return std::exchange(state_->packets, {});
}

}  // namespace rdv
