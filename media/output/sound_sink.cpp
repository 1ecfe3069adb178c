#include "media/output/sound_sink.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/track/side_data_names.h"
#include "media/audio/sound_converters.h"
#include "media/audio/sound_encoder.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"
#include "media/output/muxer.h"
#include "media/tracks/av_tracks.h"
#include "platform/text.h"

namespace rdv {
namespace {

// Sound that starts less than this before the picture is an encoder's priming or a recorder's first packet.
constexpr int64_t kRoutineLeadMilliseconds = 100;

// Samples of fewer than 16 or 24 bits gain zero bits, since those are the depths that FFmpeg's encoder takes.
SoundCoding flacCodingOrError(Track track) {
  const SoundCoding pcm = pcmCodingFor(track);
  const bool deep = pcm.encoder == "pcm_s24le";
  if (deep || pcm.encoder == "pcm_s16le" || pcm.encoder == "pcm_u8") {
    setValue(track.parameters, "sample_format", deep ? "s32" : "s16");
    setValue(track.parameters, "bits_per_raw_sample", deep ? "24" : "16");
  }
  if (const std::optional<SoundCoding> flac = flacCodingFor(track)) return *flac;
  throw Error(ErrorKind::kFailed,
              fmt::format(".flac holds up to 8 channels of 24-bit integers, but this {} track decodes to {} {}; .wav "
                          "holds that exactly",
                          track.codec, pcm.format.layout, pcm.encoder));
}

}  // namespace

std::optional<SoundKind> soundKindNamed(std::string_view name) {
  if (name == "wav") return SoundKind::kWav;
  return name == "flac" ? std::optional(SoundKind::kFlac) : std::nullopt;
}

std::optional<SoundKind> soundKindOfPath(const std::string& path) {
  const std::string extension = fileExtension(path);
  return extension.empty() ? std::nullopt : soundKindNamed(extension.substr(1));
}

class SoundSink::Writer {
 public:
  Writer(int descriptor, SoundKind kind, const Track& track, const std::optional<Track>& decoded, Nanoseconds start)
      : kind_(kind),
        decoded_(decoded.value_or(track)),
        start_(start),
        timeline_(track, true),
        muxer_(kind == SoundKind::kWav ? "wav" : "flac", descriptor) {}

  void write(const TrackPacket& packet) { timeline_.push(packet, std::bind_front(&Writer::render, this)); }

  WrittenSound finish(std::optional<Nanoseconds> end) {
    timeline_.finish(std::bind_front(&Writer::render, this));
    if (!encoder_ && !end) return {};
    if (!encoder_) open();
    renderer_->finish(std::bind_front(&Writer::encode, this));
    if (end) encoder_->write({toSamples(*end) - toSamples(start_), {}}, mux_);
    encoder_->finish(mux_);
    if (encoder_->headerUpdate()) mux_(TrackPacket(*encoder_->headerUpdate()));
    muxer_.finish();
    return describe();
  }

 private:
  [[nodiscard]] int64_t toSamples(Nanoseconds time) const {
    return rescaleNearest(time, kNanosecondTimeBase, {1, format_.rate});
  }

  // The header waits for the first decoded samples, since a track need not state its format, or may state another.
  void open() {
    const SoundCoding coding = kind_ == SoundKind::kWav ? pcmCodingFor(decoded_) : flacCodingOrError(decoded_);
    format_ = coding.format;
    stride_ = format_.stride();
    channels_ = format_.channels();
    renderer_.emplace(format_);
    encoder_.emplace(coding, 0);
    muxer_.addStream(*toCodecParameters(encoder_->track()), encoder_->track().timeBase);
    // The file becomes RF64 if it outgrows the 32-bit sizes of WAV.
    if (kind_ == SoundKind::kWav)
      av::check(av_opt_set(muxer_.container().priv_data, "rf64", "auto", 0), "set up the muxer");
    muxer_.container().flush_packets = 0;
    muxer_.start();
  }

  void render(SoundPacket&& sound) {
    if (!sound.audible()) return;
    if (sound.undecodable) ++undecodablePackets_;
    if (sound.frames.empty()) return;
    if (!encoder_) {
      widenFormat(decoded_, *sound.frames.front());
      open();
    }
    if (sound.rate > format_.rate || sound.channels > channels_) throw SoundFormatRises();
    formatChanges_ = formatChanges_ || sound.rate != format_.rate || sound.channels != channels_;
    renderer_->render(sound, std::bind_front(&Writer::encode, this));
  }

  void encode(const SampleRun& run) {
    const int64_t position = run.position - toSamples(start_);
    const auto count = static_cast<int64_t>(run.bytes.size() / stride_);
    const int64_t early = std::clamp<int64_t>(-position, 0, count);
    earlySamples_ += early;
    if (early < count) encoder_->write({position + early, run.bytes.subspan(early * stride_)}, mux_);
  }

  [[nodiscard]] WrittenSound describe() const {
    WrittenSound written{fmt::format("{:.3f} s, {} Hz {} {}", toSeconds(*encoder_->end(), {1, format_.rate}),
                                     format_.rate, format_.layout, encoder_->track().codec)};
    if (const int64_t lead = earlySamples_ * 1000 / format_.rate; lead > 0) {
      (lead < kRoutineLeadMilliseconds ? written.notes : written.losses)
          .push_back(fmt::format("{} ms of sound before the first picture are left out; .mkv keeps them", lead));
    }
    if (formatChanges_)
      written.notes.emplace_back("the sample rate or the channels change, so all sound gets the highest of each");
    const std::string loss = describeSoundLoss(undecodablePackets_, encoder_->dropped(), format_.rate);
    if (!loss.empty()) written.losses.push_back("the audio track is incomplete: " + loss);
    return written;
  }

  SoundKind kind_;
  Track decoded_;
  Nanoseconds start_;
  SoundTimeline timeline_;
  Muxer muxer_;
  PacketCallback mux_ = [this](TrackPacket&& packet) { muxer_.write(*toAvPacket(packet), false); };
  // These five are set when the header is written.
  SoundFormat format_;
  size_t stride_ = 0;
  int channels_ = 0;
  std::optional<SoundRenderer> renderer_;
  std::optional<SoundEncoder> encoder_;

  int64_t earlySamples_ = 0;
  int64_t undecodablePackets_ = 0;
  bool formatChanges_ = false;
};

SoundSink::SoundSink(int descriptor, SoundKind kind, const Track& track, const std::optional<Track>& decoded,
                     Nanoseconds start)
    : writer_(std::make_unique<Writer>(descriptor, kind, track, decoded, start)) {}
SoundSink::~SoundSink() = default;

void SoundSink::write(const TrackPacket& packet) { writer_->write(packet); }
WrittenSound SoundSink::finish(std::optional<Nanoseconds> end) { return writer_->finish(end); }

}  // namespace rdv
