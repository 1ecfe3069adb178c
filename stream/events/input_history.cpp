#include "stream/events/input_history.h"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "core/error_handling.h"
#include "core/track/track_info.h"
#include "stream/events/event_reader.h"

namespace rdv {
namespace {

constexpr Nanoseconds kClickFade = 400 * kOneMillisecond;
constexpr Nanoseconds kKeyLifetime = 2 * kOneSecond;
constexpr Nanoseconds kLookBack = 3 * kOneSecond;
constexpr size_t kMaxKeys = 32;
constexpr size_t kMaxClicks = 16;
constexpr size_t kMaxLabelBytes = 64;

uint64_t bytesOf(const TrackPacket& packet) { return sizeof packet + packet.data.size(); }

// Returns the name with which a modifier appears in a shortcut, or an empty text for any other key.
std::string_view modifierName(std::string_view key) {
  constexpr auto kModifiers = std::to_array<std::pair<std::string_view, std::string_view>>({{"Control_", "Ctrl"},
                                                                                            {"Alt_", "Alt"},
                                                                                            {"Meta_", "Alt"},
                                                                                            {"Super_", "Super"},
                                                                                            {"Shift_", "Shift"},
                                                                                            {"ISO_Level3_", "AltGr"}});
  for (const auto& [prefix, name] : kModifiers) {
    if (key.starts_with(prefix)) return name;
  }
  return "";
}

// Follows the events of one track up to a moment, and collects what shows then.
class OverlayMaker {
 public:
  OverlayMaker(Nanoseconds now, InputOverlay& overlay) : now_(now), overlay_(overlay) {}

  void read(EventPacket packet) {
    std::erase_if(packet.events, [&](const Event& event) { return event.time > now_; });
    reader_.read(packet, std::bind_front(&OverlayMaker::take, this));
  }

  void finish() {
    reader_.advance(now_, std::bind_front(&OverlayMaker::take, this));
    for (const Event& press : reader_.held()) {
      if (press.isPointer()) addClick(press, 0);
    }
    bool afterName = false;
    for (const Label& label : labels_) {
      if (!overlay_.keys.empty() && (afterName || label.isName)) overlay_.keys += ' ';
      overlay_.keys += label.text;
      afterName = label.isName;
    }
  }

 private:
  // A key shows as the text that it types, or else by its name and with its modifiers.
  struct Label {
    std::string text;
    bool isName = false;
  };

  void take(const Event& event) {
    const Nanoseconds age = now_ - event.time;
    if (event.type == EventType::kButtonUp && age < kClickFade) addClick(event, static_cast<float>(age) / kClickFade);
    const bool types = event.isKey() && !event.isRelease() && !event.implied && modifierName(event.key).empty();
    if (!types || age >= kKeyLifetime || event.key.size() + event.text.size() > kMaxLabelBytes) return;
    if (labels_.size() == kMaxKeys) labels_.pop_front();
    labels_.push_back(labelOf(event));
  }

  [[nodiscard]] Label labelOf(const Event& event) const {
    std::string prefix;
    bool isShortcut = false;
    for (const std::string_view name : {"Ctrl", "Alt", "Super", "Shift"}) {
      if (std::ranges::none_of(reader_.held(), [&](const Event& press) { return modifierName(press.key) == name; }))
        continue;
      prefix.append(name).append("+");
      isShortcut = isShortcut || name != "Shift";
    }
    if (!isShortcut && !event.text.empty()) return {event.text};
    std::string name = event.key;
    if (name.size() == 1 && name[0] >= 'a' && name[0] <= 'z') name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return {prefix + name, true};
  }

  void addClick(const Event& event, float fade) {
    if (overlay_.clicks.size() < kMaxClicks) overlay_.clicks.push_back({event.x, event.y, event.code, fade});
  }

  Nanoseconds now_;
  InputOverlay& overlay_;
  EventReader reader_;
  std::deque<Label> labels_;
};

}  // namespace

InputHistory::InputHistory(const std::vector<Track>& tracks) {
  for (uint32_t number = 0; number < tracks.size(); ++number) {
    if (isInputTrack(tracks[number])) tracks_[number].timeBase = tracks[number].timeBase;
  }
}

void InputHistory::add(const TrackPacket& packet) {
  const auto track = tracks_.find(packet.track);
  if (track == tracks_.end() || !packet.pts) return;
  const auto [place, isNew] = track->second.packets.try_emplace(toNanoseconds(*packet.pts, track->second.timeBase));
  if (!isNew) bytes_ -= bytesOf(place->second);
  place->second = packet;
  bytes_ += bytesOf(packet);
}

void InputHistory::forgetBefore(Nanoseconds time) {
  for (auto& [number, track] : tracks_) {
    while (!track.packets.empty() && track.packets.begin()->first < time - kLookBack)
      bytes_ -= bytesOf(track.packets.extract(track.packets.begin()).mapped());
  }
}

InputOverlay InputHistory::at(Nanoseconds time) const {
  InputOverlay overlay;
  for (const auto& entry : tracks_) {
    const InputTrack& track = entry.second;
    OverlayMaker maker(time, overlay);
    const auto end = track.packets.upper_bound(time);
    for (auto packet = track.packets.lower_bound(time - kLookBack); packet != end; ++packet) {
      ignoringBadData([&] { maker.read(parseEventPacket(packet->second, track.timeBase)); });
    }
    maker.finish();
  }
  return overlay;
}

}  // namespace rdv
