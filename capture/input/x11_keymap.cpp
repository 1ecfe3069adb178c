#include "capture/input/x11_keymap.h"

#include <xkbcommon/xkbcommon-x11.h>
#include <xkbcommon/xkbcommon.h>

#include <array>

// This header has a member named "explicit".
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define explicit isExplicit  // NOLINT(readability-identifier-naming)
#include <xcb/xkb.h>
#undef explicit

namespace rdv::capture {
namespace {

constexpr int kFirstKeycode = 8;  // X11 adds this to Linux's code of a key.
constexpr int kGroupShift = 13;   // The state has two bits for the group here.
constexpr uint16_t kModifierBits = 0xff;

// Returns an empty text for a control character.
std::string textOf(xkb_keysym_t symbol) {
  std::array<char, 8> text{};
  const uint32_t character = xkb_keysym_to_utf32(symbol);
  if (character >= ' ' && character != 0x7f) xkb_keysym_to_utf8(symbol, text.data(), text.size());
  return text.data();
}

}  // namespace

X11Keymap::X11Keymap(const Connection& x)
    : x_(x), context_(xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES), xkb_context_unref) {
  if (xkb_x11_setup_xkb_extension(x.get(), XKB_X11_MIN_MAJOR_XKB_VERSION, XKB_X11_MIN_MINOR_XKB_VERSION,
                                  XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, nullptr, nullptr, nullptr, nullptr) != 0) {
    constexpr uint16_t kEvents = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
    constexpr uint16_t kParts = XCB_XKB_MAP_PART_KEY_TYPES | XCB_XKB_MAP_PART_KEY_SYMS | XCB_XKB_MAP_PART_MODIFIER_MAP;
    xcb_xkb_select_events(x.get(), XCB_XKB_ID_USE_CORE_KBD, kEvents, 0, kEvents, kParts, kParts, nullptr);
    load();
  }
  if (!state_)
    throw Error(ErrorKind::kFailed, "cannot record keys, since the X server does not give its keyboard layout");
}

void X11Keymap::load() {
  const std::unique_ptr<xkb_keymap, void (*)(xkb_keymap*)> keymap(
      xkb_x11_keymap_new_from_device(context_.get(), x_.get(), xkb_x11_get_core_keyboard_device_id(x_.get()),
                                     XKB_KEYMAP_COMPILE_NO_FLAGS),
      xkb_keymap_unref);
  if (keymap) state_.reset(xkb_state_new(keymap.get()), xkb_state_unref);
}

void X11Keymap::update() {
  bool changed = false;
  while (const XcbPtr<xcb_generic_event_t> event = x_.nextEvent()) {
    if (eventType(*event) != x_.extension(xcb_xkb_id)->first_event) continue;
    changed = true;
    if (event->pad0 == XCB_XKB_NEW_KEYBOARD_NOTIFY) remapped_.clear();  // That field has the kind of an XKB event.
  }
  if (changed) load();
}

void X11Keymap::remap(uint8_t keycode, std::span<const uint32_t> symbols) {
  remapped_[keycode].assign(symbols.begin(), symbols.end());
}

void X11Keymap::describe(uint8_t keycode, uint16_t state, Event& event) const {
  xkb_state_update_mask(state_.get(), state & kModifierBits, 0, 0, 0, 0, state >> kGroupShift & 3);
  xkb_keysym_t symbol = xkb_state_key_get_one_sym(state_.get(), keycode);
  // Only a key with one or two symbols is simple enough to read without the layout.
  if (const auto found = remapped_.find(keycode); found != remapped_.end() && found->second.size() <= 2) {
    symbol = (state & XCB_MOD_MASK_SHIFT) != 0 ? xkb_keysym_to_upper(found->second.back())
             : found->second.size() == 1       ? xkb_keysym_to_lower(found->second.front())
                                               : found->second.front();
  }
  std::array<char, 64> name{};
  xkb_keysym_get_name(symbol, name.data(), name.size());
  event.code = keycode - kFirstKeycode;
  event.key = name.data();
  constexpr uint16_t kShortcutModifiers = XCB_MOD_MASK_CONTROL | XCB_MOD_MASK_1 | XCB_MOD_MASK_4;
  if (!event.isRelease() && (state & kShortcutModifiers) == 0) event.text = textOf(symbol);
}

}  // namespace rdv::capture
