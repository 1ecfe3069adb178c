#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/stream.h"

// Defines what happened during a recording apart from its picture and sound: the user's input, and marks.
// docs/format/events.md says how they are stored.
namespace rdv {

// The values of the input events are stored in files.
enum class EventType : uint8_t {
  kMove = 0,
  kButtonDown = 1,
  kButtonUp = 2,
  kWheel = 3,
  kKeyDown = 4,
  kKeyUp = 5,
  kKeyRepeat = 6,
  kMark = 7,
};

struct Event {
  EventType type = EventType::kMove;
  Nanoseconds time = 0;
  // These give the pointer's place in the picture's pixels, and may lie outside the picture.
  int32_t x = 0;
  int32_t y = 0;
  // These count the wheel's steps to the right and downwards.
  int32_t wheelX = 0;
  int32_t wheelY = 0;
  uint32_t code = 0;  // a button's number in X11, or a key's code in Linux, which does not depend on the layout
  std::string key;    // the name of the key's symbol in XKB, such as "A" or "Return"
  std::string text;   // what a key types, or the text of a mark
  // A reader has made this press or release up, since the real one lies outside what was recorded.
  bool implied = false;

  [[nodiscard]] bool isPointer() const { return type <= EventType::kWheel; }
  [[nodiscard]] bool isKey() const { return !isPointer() && type != EventType::kMark; }
  [[nodiscard]] bool isPress() const { return type == EventType::kButtonDown || type == EventType::kKeyDown; }
  [[nodiscard]] bool isRelease() const { return type == EventType::kButtonUp || type == EventType::kKeyUp; }

  bool operator==(const Event&) const = default;
};

using EventCallback = std::function<void(const Event& event)>;

// Returns a name such as "button_down".
std::string_view eventTypeName(EventType type);
// Returns "left", "middle", "right", "back" or "forward", or else the number.
std::string buttonName(uint32_t button);

}  // namespace rdv
