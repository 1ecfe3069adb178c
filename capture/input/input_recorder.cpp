#include "capture/input/input_recorder.h"

#include <utility>

#include "capture/input/x11_input.h"

namespace rdv::capture {
namespace {

// The server's times are whole milliseconds, so an event this close to a pause may lie in it.
constexpr std::chrono::milliseconds kTimeError{3};
// An event may arrive this long after it has happened.
constexpr std::chrono::milliseconds kMaxDelay{50};

}  // namespace

InputRecorder::InputRecorder(const std::string& display, InputKinds kinds, const RecordingClock& clock,
                             const std::function<bool()>& stopping)
    : kinds_(kinds),
      clock_(clock),
      source_(std::make_unique<X11Input>(display, kinds == InputKinds::kPointerAndKeys, stopping)) {}

InputRecorder::~InputRecorder() = default;

void InputRecorder::addTracks(std::vector<Track>& tracks) {
  const auto add = [&](std::string_view codec) {
    packers_.emplace_back(static_cast<uint32_t>(tracks.size()),
                          [this](TrackPacket&& packet) { packets_.push_back(std::move(packet)); });
    tracks.push_back(EventPacker::describe(codec));
  };
  add(kPointerCodec);
  if (kinds_ == InputKinds::kPointerAndKeys) add(kKeysCodec);
}

std::vector<TrackPacket> InputRecorder::takePackets(bool last, std::vector<std::string>& warnings) {
  try {
    if (source_ && place_) readEvents();
  } catch (const Error& error) {
    warnings.push_back("the input events end early: " + error.cause());
    source_.reset();
  }
  const Moment settled = last ? lastRead_ : lastRead_ - kMaxDelay;
  passPauses(settled);
  for (EventPacker& packer : packers_) packer.advance(clock_.timeAt(settled));
  if (last || !source_) closeAt(lastRead_);
  return std::exchange(packets_, {});
}

void InputRecorder::readEvents() {
  const Moment start = momentNow();
  std::vector<CapturedEvent> events = source_->poll(*place_);
  // This check follows the reading, so any stop that it misses is later than all these events.
  if (stops_.wasStopped()) {
    closeAt(lastRead_);
    continued_ = momentNow();
  }
  lastRead_ = start;
  for (auto& [moment, event] : events) {
    passPauses(moment);
    event.time = clock_.timeAt(moment);
    if (event.time <= 0 || moment < continued_ || !clock_.runsThrough({moment - kTimeError, moment + kTimeError}))
      continue;
    (event.isKey() ? packers_.back() : packers_.front()).add(std::move(event));
  }
}

void InputRecorder::passPauses(Moment moment) {
  const std::optional<Moment> pause = clock_.lastPauseBefore(moment);
  if (pause <= lastPause_) return;
  lastPause_ = pause;
  closeAt(*pause);
}

void InputRecorder::closeAt(Moment moment) {
  for (EventPacker& packer : packers_) packer.close(clock_.timeAt(moment));
}

}  // namespace rdv::capture
