// The functions that src/worker/decoder.ts calls. An instance of the module serves one recording. Each function answers
// with Results, and with the result "error" if it fails.

#include <algorithm>
#include <cmath>
#include <memory>

#include "bindings/web/decoder/descriptions.h"
#include "bindings/web/decoder/frame_lister.h"
#include "bindings/web/decoder/host.h"
#include "bindings/web/decoder/input_reader.h"
#include "bindings/web/decoder/picture_reader.h"
#include "bindings/web/decoder/sound_reader.h"
#include "core/track/track_info.h"

#define RDV_EXPORT(name) __attribute__((export_name(name)))

namespace rdv::web {
namespace {

struct Recording {
  explicit Recording(uint64_t size) : source(size) {}

  HostSource source;
  FrameLister lister{source};
  PictureReader pictures{source, lister.table()};
  std::optional<SoundReader> sound;
  std::optional<InputReader> input;
};

Recording* recording = nullptr;  // It lasts as long as the instance.

// JavaScript has only doubles, and a page may pass any of them.
int64_t toInteger(double value) {
  constexpr double kMax = 0x1p62;
  return std::isnan(value) ? 0 : std::llround(std::clamp(value, -kMax, kMax));
}

Nanoseconds fromSeconds(double seconds) { return toInteger(seconds * kOneSecond); }

template <class Action>
void answer(const Action& action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    Result("error").text("message", "the recording needs more memory than this browser gives");
  } catch (const std::exception& error) {
    Result("error").text("message", error.what());
  }
}

void handOver(const std::optional<FramePosition>& position) {
  if (!position) return;
  Result("position")
      .integer("frame", position->frame)
      .integer("picture", position->picture)
      .time("start", position->start)
      .time("until", position->until)
      .flag("afterLoss", position->lostFrom.has_value());
}

}  // namespace

RDV_EXPORT("open") void open(double size) {
  answer([&] {
    recording = new Recording(toInteger(size));
    const Metadata& metadata = recording->lister.metadata();
    Result("file")
        .flag("indexed", recording->lister.hasIndex())
        .flag("sourceWasDamaged", recording->lister.sourceWasDamaged())
        .flag("hasInput", std::ranges::any_of(metadata.tracks, isInputTrack));
    describeMetadata(metadata, recording->lister.table().origin());
  });
}

RDV_EXPORT("timeline") void timeline() {
  answer([] { describeTimeline(recording->lister.table()); });
}

RDV_EXPORT("newMarks") void newMarks() {
  answer([] { describeMarks(recording->lister.takeNewMarks(), recording->lister.table().origin()); });
}

RDV_EXPORT("listMore") void listMore() {
  answer([] {
    const bool more = recording->lister.listMore();
    Result("listing").flag("more", more);
  });
}

// Returns a number that rises whenever the timeline may have changed.
RDV_EXPORT("revision") double revision() { return static_cast<double>(recording->lister.table().extent().revision); }

RDV_EXPORT("atTime") void atTime(double seconds) {
  answer([&] { handOver(recording->lister.atTime(fromSeconds(seconds) + kTypedTimeSlack)); });
}

RDV_EXPORT("atFrame") void atFrame(double frame, bool backwards) {
  answer([&] { handOver(recording->lister.atFrame(toInteger(frame), backwards)); });
}

RDV_EXPORT("pictureAfter") void pictureAfter(double picture, double notBefore) {
  answer([&] { handOver(recording->lister.pictureAfter(toInteger(picture), fromSeconds(notBefore))); });
}

RDV_EXPORT("decodeTowards") void decodeTowards(double picture) {
  answer([&] { recording->pictures.decodeTowards(toInteger(picture)); });
}

RDV_EXPORT("forgetLastPicture") void forgetLastPicture() { recording->pictures.forgetLastPicture(); }

RDV_EXPORT("prepareMemory") void prepareMemory() {
  answer([] { recording->pictures.prepareMemory(); });
}

RDV_EXPORT("readInputTowards") void readInputTowards(double time) {
  answer([&] {
    if (!recording->input) recording->input.emplace(recording->source, recording->lister.table());
    recording->input->readTowards(fromSeconds(time));
  });
}

RDV_EXPORT("seekSound") void seekSound(uint32_t track, double from) {
  answer([&] { recording->sound.emplace(recording->source, recording->lister, track, fromSeconds(from)); });
}

RDV_EXPORT("readSound") void readSound(double until) {
  answer([&] {
    const std::optional<Nanoseconds> reached = recording->sound.value().read(fromSeconds(until));
    Result("soundRead").number("until", reached ? toSeconds(*reached, kNanosecondTimeBase) : INFINITY);
  });
}

RDV_EXPORT("placeSound") void placeSound(double number, double samples, int rate) {
  answer([&] { recording->sound.value().place(toInteger(number), toInteger(samples), rate); });
}

RDV_EXPORT("placeRestOfSound") void placeRestOfSound() {
  answer([] { recording->sound.value().placeRest(); });
}

}  // namespace rdv::web
