// Names the keys of an X display, with xkbcommon, for X11Input.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "capture/x11/connection.h"
#include "core/event.h"

struct xkb_context;
struct xkb_state;

namespace rdv::capture {

class X11Keymap {
 public:
  // Borrows the connection, and takes its events. Throws ErrorKind::kFailed if the server lacks the XKB extension.
  explicit X11Keymap(const Connection& x);

  // Loads the layout again if the server has reported a change.
  void update();
  // Notes that a client has given a key other symbols. Tools such as xdotool do that for a moment, to type a character
  // which the layout lacks, and have undone it before `update` can see it.
  void remap(uint8_t keycode, std::span<const uint32_t> symbols);

  // Sets the code, name and text of a key's event. `state` is the field of an X event with the modifiers and the group.
  void describe(uint8_t keycode, uint16_t state, Event& event) const;

 private:
  void load();

  const Connection& x_;
  std::shared_ptr<xkb_context> context_;
  std::shared_ptr<xkb_state> state_;
  std::map<uint8_t, std::vector<uint32_t>> remapped_;
};

}  // namespace rdv::capture
