// Reads an audio track for rdv.audio_decoder. Python code decodes the packets, and the core's SoundPlacer says where
// their samples go, so that they are where the tools put them.

#include "core/track/sound_placer.h"
#include "core/track/track_info.h"
#include "embed/require.h"
#include "reader.h"

namespace rdv::python {
namespace {

class SoundReader {
 public:
  SoundReader(const Reader& recording, uint32_t track)
      : recording_(recording),
        file_(*recording.frames().source().bytes, Tolerance::kSalvage),
        track_(track),
        description_(file_.metadata().tracks.at(track)),
        placer_(description_) {}

  // Returns the track's next packet, or nothing at the end. Damage is an error unless it lies before `seconds`.
  std::optional<nb::bytes> nextPacket(double seconds) {
    {
      const NativeCall call;
      inFile(recording_.frames().name(), [&] {
        readPacket();
        checkLosses(seconds);
      });
    }
    return packet_ ? std::optional(toBytes(packet_->data)) : std::nullopt;
  }

  // Takes what the decoder has made of that packet, or after the last one what it has held back. For each packet whose
  // place is now known, it returns the time of its first audible sample, and the range of the audible samples.
  std::vector<std::tuple<double, int64_t, int64_t>> place(int64_t samples, int rate, int64_t skippedByDecoder) {
    embed::require(rate > 0 && samples >= 0, "the decoder has given no sample rate");
    std::vector<std::tuple<double, int64_t, int64_t>> places;
    const auto note = [&](PlacedPacket&& sound) {
      places.emplace_back(recording_.secondsTo(sound.audibleBegin(), sound.sampleTimeBase()), sound.hiddenFront,
                          sound.samples - sound.hiddenBack);
    };
    PlacedPacket sound{.rate = rate, .samples = samples, .skippedByDecoder = skippedByDecoder};
    if (packet_) {
      sound.packet = *std::exchange(packet_, std::nullopt);
      placer_.push(std::move(sound), note);
    } else {
      placer_.finish(std::move(sound), note);
    }
    return places;
  }

 private:
  void readPacket() {
    packet_.reset();
    while (std::optional<Record> record = file_.next()) {
      auto* packet = std::get_if<TrackPacket>(&*record);
      if (packet == nullptr || packet->track != track_) continue;
      packet_ = std::move(*packet);
      return;
    }
  }

  // The missing end of an unfinished recording is no error, since opening it has warned of that.
  void checkLosses(double seconds) {
    const bool isEarlier =
        packet_ && packet_->pts && recording_.secondsTo(*packet_->pts, description_.timeBase) <= seconds;
    while (lossesSeen_ < file_.losses().size()) {
      const Loss& loss = file_.losses()[lossesSeen_++];
      if (isEarlier || loss.nothingLost || loss.kind == ErrorKind::kUnfinished) continue;
      packet_.reset();  // The track ends here for the placer.
      throw Error(loss.kind, loss.cause).atFrame(loss.firstFrame);
    }
  }

  const Reader& recording_;
  rdv::Reader file_;
  uint32_t track_;
  const Track& description_;
  SoundPlacer placer_;
  std::optional<TrackPacket> packet_;  // the one that is being decoded
  size_t lossesSeen_ = 0;
};

}  // namespace

void bindSound(nb::module_& module) {
  nb::class_<SoundReader>(module, "SoundReader")
      .def(nb::init<const Reader&, uint32_t>(), nb::keep_alive<1, 2>())
      .def("next_packet", &SoundReader::nextPacket)
      .def("place", &SoundReader::place);
}

}  // namespace rdv::python
