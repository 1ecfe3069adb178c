// Lists the marks and input events of a recording for rdv._events, as dictionaries.

#include <algorithm>

#include "core/track/track_info.h"
#include "reader.h"
#include "signal_check.h"
#include "stream/events/event_fields.h"
#include "stream/events/event_lister.h"

namespace rdv::python {
namespace {

nb::dict toDict(const Event& event, int64_t frame) {
  nb::dict result;
  for (const auto& [name, value] : eventFields(event, frame)) {
    const auto* text = std::get_if<std::string>(&value);
    result[toText(name)] = text ? toText(*text) : std::visit([](const auto& other) { return nb::cast(other); }, value);
  }
  return result;
}

nb::list indexedMarks(const Reader& recording) {
  const Index& index = recording.frames().summary().index;
  const KeyPoint& first = index.keys.front();
  const Nanoseconds origin = toNanoseconds(first.pts, index.spans[first.span].video.timeBase);
  nb::list marks;
  for (const Mark& mark : index.marks)
    marks.append(toDict({.type = EventType::kMark, .time = mark.pts - origin, .text = mark.text}, mark.frame));
  return marks;
}

bool indexHasAllEvents(const Reader& recording) {
  return recording.frames().summary().index.marks.size() < kMaxMarks &&
         std::ranges::none_of(recording.frames().metadata().tracks, isInputTrack);
}

// Reads the file once from its start, without decoding a picture.
class EventStream {
 public:
  explicit EventStream(const Reader& recording)
      : recording_(recording),
        file_(*recording.frames().source().bytes, Tolerance::kSalvage),
        lister_(file_.reader().metadata().tracks,
                [this](const Event& event, int64_t frame) { ready_.emplace_back(event, frame); }) {}

  // Returns the next few events, or none at the end. Damage is an error once all events before it have been returned.
  nb::list read() {
    {
      const NativeCall call;
      inFile(recording_.frames().name(), [&] { readUntilReady(); });
    }
    nb::list events;
    for (const auto& [event, frame] : std::exchange(ready_, {})) events.append(toDict(event, frame));
    return events;
  }

 private:
  void readUntilReady() {
    SignalCheck checkSignals;
    while (ready_.empty() && !ended_) {
      checkSignals();
      try {
        ended_ = !readItem();
      } catch (const Error& error) {
        if (!isBadData(error)) throw;
        damage_ = error;
        ended_ = true;
      }
      if (ended_) lister_.finish();
    }
    if (ready_.empty() && damage_) throw Error(*damage_);
  }

  // Returns false at the end. Frames that were added to the file after it was opened do not count.
  bool readItem() {
    const std::optional<Demuxer::Item> item = file_.next();
    // The missing end of an unfinished recording is no error, since opening it has warned of that.
    for (const Loss& loss : file_.reader().losses()) {
      if (!loss.nothingLost && loss.kind != ErrorKind::kUnfinished)
        throw Error(loss.kind, loss.cause).atFrame(loss.firstFrame);
    }
    if (!item) return false;
    if (const auto* packet = std::get_if<TrackPacket>(&*item)) {
      lister_.take(*packet);
      return true;
    }
    const Frame& frame = std::get<CodedFrame>(*item).frame;
    if (frame.number >= recording_.frames().summary().index.frames) return false;
    lister_.take(frame);
    return true;
  }

  const Reader& recording_;
  Demuxer file_;
  EventLister lister_;
  std::vector<std::pair<Event, int64_t>> ready_;  // each with the number of its frame
  bool ended_ = false;
  std::optional<Error> damage_;
};

}  // namespace

void bindEvents(nb::module_& module) {
  module.def("indexed_marks", indexedMarks);
  module.def("index_has_all_events", indexHasAllEvents);
  nb::class_<EventStream>(module, "EventStream")
      .def(nb::init<const Reader&>(), nb::keep_alive<1, 2>())
      .def("read", &EventStream::read);
}

}  // namespace rdv::python
