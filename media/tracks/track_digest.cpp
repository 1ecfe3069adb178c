#include "media/tracks/track_digest.h"

extern "C" {
#include <libavutil/murmur3.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/track/side_data_names.h"
#include "media/audio/sound_renderer.h"
#include "media/audio/sound_timeline.h"
#include "media/output/subtitle_converter.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/repack.h"
#include "media/tracks/av_tracks.h"
#include "media/tracks/video_track.h"

namespace rdv {
namespace {

// Three roundings of up to half a millisecond each can add up in Matroska: of the picture's time, of the sound's start,
// and of the sound's time after a gap.
constexpr Nanoseconds kTimeTolerance = 1'500'000;

class Hash {
 public:
  Hash() { av_murmur3_init(state_.get()); }

  void add(std::span<const uint8_t> bytes) { av_murmur3_update(state_.get(), bytes.data(), bytes.size()); }
  void add(int64_t number) { add({reinterpret_cast<const uint8_t*>(&number), sizeof number}); }
  void addSized(std::span<const uint8_t> bytes) {
    add(std::ssize(bytes));
    add(bytes);
  }
  void add(const SideData& sideData) {
    for (const auto& [name, bytes] : sideData) {
      addSized({reinterpret_cast<const uint8_t*>(name.data()), name.size()});
      addSized(bytes);
    }
  }

  std::array<uint8_t, 16> finish() {
    std::array<uint8_t, 16> value{};
    av_murmur3_final(state_.get(), value.data());
    return value;
  }

 private:
  std::shared_ptr<AVMurMur3> state_{av::checkAllocated(av_murmur3_alloc()), av_free};
};

class HashingDigest : public TrackDigest {
 public:
  TrackSummary finish() override {
    summary_.hash = hash_.finish();
    return std::move(summary_);
  }

 protected:
  Hash hash_;
  TrackSummary summary_;
};

class ExactDigest final : public HashingDigest {
 public:
  void add(const TrackPacket& packet) override {
    for (const int64_t field : {packet.pts.value_or(INT64_MIN), packet.dts.value_or(INT64_MIN), packet.duration,
                                int64_t{packet.key}, int64_t{packet.discard}, std::ssize(packet.sideData)}) {
      hash_.add(field);
    }
    hash_.addSized(packet.data);
    hash_.add(packet.sideData);
    ++summary_.units;
  }
};

// Hashes the data of each packet, and lists its start and, for subtitles, its end.
class PacketDigest final : public HashingDigest {
 public:
  explicit PacketDigest(const Track& track)
      : kind_(track.kind), timeBase_(track.timeBase), hasFillerPackets_(track.codec == "mov_text") {}

  void add(const TrackPacket& packet) override {
    if (packet.data.empty() || (hasFillerPackets_ && isMovTextFiller(packet))) return;
    hash_.addSized(packet.data);
    ++summary_.units;
    const std::optional<Nanoseconds> start = timeOf(packet, timeBase_);
    summary_.times.push_back(start.value_or(kUnknownTime));
    const bool hasEnd = kind_ == TrackKind::kSubtitle && start && packet.duration > 0;
    summary_.times.push_back(hasEnd ? *start + toNanoseconds(packet.duration, timeBase_) : kUnknownTime);
  }

  static constexpr Nanoseconds kUnknownTime = INT64_MIN;

 private:
  TrackKind kind_;
  Rational timeBase_;
  bool hasFillerPackets_;
};

// Hashes decoded samples. Silent ones are skipped, so that a gap equals the silence with which another container fills
// it. The times of every 1024th sample that is hashed, and of the last, show that the sound is in the right place.
class SoundDigest final : public HashingDigest {
 public:
  SoundDigest(const Track& track, const SoundFormat& format, bool withHidden)
      : timeline_(track, true),
        renderer_(format),
        sampleTimeBase_{1, format.rate},
        silence_(format.stride(), format.silence()),
        withHidden_(withHidden) {}

  void add(const TrackPacket& packet) override { timeline_.push(packet, std::bind_front(&SoundDigest::render, this)); }

  TrackSummary finish() override {
    timeline_.finish(std::bind_front(&SoundDigest::render, this));
    renderer_.finish(std::bind_front(&SoundDigest::addRun, this));
    if (summary_.units > 0) summary_.times.push_back(toNanoseconds(lastNonSilent_, sampleTimeBase_));
    return HashingDigest::finish();
  }

 private:
  static constexpr int64_t kSamplesPerListedTime = 1024;

  void render(SoundPacket&& sound) {
    if (withHidden_) sound.hiddenFront = sound.hiddenBack = 0;
    if (sound.undecodable && withHidden_) hash_.addSized(sound.packet.data);
    renderer_.render(sound, std::bind_front(&SoundDigest::addRun, this));
  }

  void addRun(const SampleRun& run) {
    const size_t stride = silence_.size();
    size_t nonSilentStart = 0;
    for (size_t at = 0; at < run.bytes.size(); at += stride) {
      if (std::equal(silence_.begin(), silence_.end(), &run.bytes[at])) {
        if (at > nonSilentStart) hash_.add(run.bytes.subspan(nonSilentStart, at - nonSilentStart));
        nonSilentStart = at + stride;
        continue;
      }
      lastNonSilent_ = run.position + static_cast<int64_t>(at / stride);
      if (summary_.units++ % kSamplesPerListedTime == 0)
        summary_.times.push_back(toNanoseconds(lastNonSilent_, sampleTimeBase_));
    }
    if (nonSilentStart < run.bytes.size()) hash_.add(run.bytes.subspan(nonSilentStart));
  }

  SoundTimeline timeline_;
  SoundRenderer renderer_;
  Rational sampleTimeBase_;
  std::vector<uint8_t> silence_;
  bool withHidden_;
  int64_t lastNonSilent_ = 0;
};

// Hashes decoded pictures, repacked into `format` where that is exact. A picture that equals the previous one is
// skipped, since a cut and a join may have split one picture in two.
class VideoDigest final : public HashingDigest {
 public:
  VideoDigest(const Track& track, AVPixelFormat format) : decoder_(track), timeBase_(track.timeBase), format_(format) {}

  void add(const TrackPacket& packet) override {
    decoder_.decode(&packet, std::bind_front(&VideoDigest::addPicture, this));
  }

  TrackSummary finish() override {
    decoder_.decode(nullptr, std::bind_front(&VideoDigest::addPicture, this));
    return HashingDigest::finish();
  }

 private:
  void addPicture(const PictureFormat& format, const PictureView& picture, FrameTime time) {
    const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    frame->format = bestRepacking(format.layout, {&format_, format_ == AV_PIX_FMT_NONE ? 0U : 1U})
                        .value_or(av::pixelFormatNamed(format.layout.name));
    frame->width = format.width;
    frame->height = format.height;
    av::check(av_frame_get_buffer(frame.get(), 0), "allocate a frame");
    Repacker(format, static_cast<AVPixelFormat>(frame->format), false).convert(picture, framePlanes(*frame));
    const std::array<uint8_t, 16> pictureHash = hashOfSamples(*frame);
    if (std::exchange(previousHash_, pictureHash) == pictureHash) return;
    hash_.add(pictureHash);
    ++summary_.units;
    summary_.times.push_back(toNanoseconds(time.pts, timeBase_));
  }

  // Hashes one component at a time, which leaves out the padding that a decoder may fill with anything.
  static std::array<uint8_t, 16> hashOfSamples(AVFrame& frame) {
    const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    Hash hash;
    std::vector<uint32_t> row(frame.width);
    if ((format.flags & AV_PIX_FMT_FLAG_PAL) != 0) hash.add({frame.data[1], AVPALETTE_SIZE});
    for (int component = 0; component < format.nb_components; ++component) {
      const bool chroma = component == 1 || component == 2;
      const int width = AV_CEIL_RSHIFT(frame.width, chroma ? format.log2_chroma_w : 0);
      for (int y = 0; y < AV_CEIL_RSHIFT(frame.height, chroma ? format.log2_chroma_h : 0); ++y) {
        av_read_image_line2(row.data(), const_cast<const uint8_t**>(frame.data), frame.linesize, &format, 0, y,
                            component, width, 0, sizeof row[0]);
        hash.add({reinterpret_cast<const uint8_t*>(row.data()), width * sizeof row[0]});
      }
    }
    return hash.finish();
  }

  VideoTrackDecoder decoder_;
  Rational timeBase_;
  AVPixelFormat format_;
  std::array<uint8_t, 16> previousHash_{};
};

// Converts the stored subtitles as an export would before it hashes them, so that they compare with the exported ones.
class ConvertedDigest final : public TrackDigest {
 public:
  explicit ConvertedDigest(std::unique_ptr<TrackConverter> converter)
      : converter_(std::move(converter)), digest_(converter_->track()) {}

  void add(const TrackPacket& packet) override {
    converter_->convert(packet, std::bind_front(&PacketDigest::add, &digest_));
  }

  TrackSummary finish() override {
    converter_->finish(std::bind_front(&PacketDigest::add, &digest_));
    return digest_.finish();
  }

 private:
  std::unique_ptr<TrackConverter> converter_;
  PacketDigest digest_;
};

// Returns a format that holds the samples of both tracks. A track from a transport stream may not state its format.
SoundFormat widestFormat(const Track& stored, const Track& other) {
  SoundFormat format = SoundFormat::of(other);
  if (sampleRateOf(stored) == 0) return format;
  const SoundFormat storedFormat = SoundFormat::of(stored);
  format.rate = std::max(format.rate, storedFormat.rate);
  if (storedFormat.channels() > format.channels()) format.layout = storedFormat.layout;
  if (av_get_bytes_per_sample(storedFormat.sampleFormat) >= av_get_bytes_per_sample(format.sampleFormat)) {
    format.sampleFormat = storedFormat.sampleFormat;
  }
  return format;
}

template <class Digest, class... Arguments>
DigestPair makeDigestPair(const Track& stored, const Track& other, const Arguments&... arguments) {
  return {std::make_unique<Digest>(stored, arguments...), std::make_unique<Digest>(other, arguments...)};
}

}  // namespace

DigestPair makeExactDigests() { return {std::make_unique<ExactDigest>(), std::make_unique<ExactDigest>()}; }

std::vector<DigestPair> makeContentDigests(const Track& stored, const Track& other) {
  std::vector<DigestPair> pairs;
  const bool decodable = stored.kind == other.kind && av::canDecode(stored.codec) && av::canDecode(other.codec);
  if (decodable && stored.kind == TrackKind::kAudio) {
    pairs.push_back(makeDigestPair<SoundDigest>(stored, other, widestFormat(stored, other), false));
    // Not every container can hide a lossy encoder's priming and padding, so a second pair includes the hidden samples.
    if (stored.codec == other.codec && !isLossless(stored)) {
      pairs.push_back(makeDigestPair<SoundDigest>(stored, other, widestFormat(stored, other), true));
    }
  } else if (decodable && stored.kind == TrackKind::kVideo) {
    pairs.push_back(
        makeDigestPair<VideoDigest>(stored, other, static_cast<AVPixelFormat>(toCodecParameters(stored)->format)));
  } else {
    pairs.push_back(makeDigestPair<PacketDigest>(stored, other));
    if (stored.kind != TrackKind::kSubtitle || stored.codec == other.codec) return pairs;
    if (auto converter = makeSubtitleConverter(stored, other.codec)) {
      pairs.back().stored = std::make_unique<ConvertedDigest>(std::move(converter));
    }
  }
  return pairs;
}

std::optional<std::string> describeDifference(const TrackSummary& copy, const TrackSummary& original,
                                              Nanoseconds offset) {
  if (copy.units != original.units) return "differs in length from";
  if (copy.hash != original.hash || copy.times.size() != original.times.size()) return "differs from";
  for (size_t i = 0; i < copy.times.size(); ++i) {
    if (std::min(copy.times[i], original.times[i]) == PacketDigest::kUnknownTime) continue;
    const Nanoseconds delay = av_sat_sub64(av_sat_sub64(copy.times[i], original.times[i]), offset);
    if (delay >= -kTimeTolerance && delay <= kTimeTolerance) continue;
    return fmt::format("is {:.0f} ms {} than in", std::abs(1000 * toSeconds(delay, kNanosecondTimeBase)),
                       delay > 0 ? "later" : "earlier");
  }
  return std::nullopt;
}

}  // namespace rdv
