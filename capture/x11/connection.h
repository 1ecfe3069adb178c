// The connection to the X server that the other files of this folder share. It wraps XCB so that replies are freed, and
// so that waiting for a server that hangs can be interrupted.
#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <string>

#include "core/error.h"

namespace rdv::capture {

struct FreeDeleter {
  void operator()(void* block) const { std::free(block); }
};
// Owns a reply, an event or an error, which XCB allocates with malloc.
template <class T>
using XcbPtr = std::unique_ptr<T, FreeDeleter>;

// Returns the name under which a display is opened and reported: the given one, or DISPLAY if that is empty.
std::string displayName(const std::string& display);

class Connection {
 public:
  // Opens that display, or the one in DISPLAY for an empty name. `stopping` is polled while the server does not answer,
  // and ends the wait if it returns true.
  Connection(const std::string& display, std::function<bool()> stopping);

  [[nodiscard]] xcb_connection_t* get() const { return connection_.get(); }
  [[nodiscard]] const xcb_screen_t& screen() const { return *screen_; }
  [[nodiscard]] xcb_window_t root() const { return screen_->root; }
  [[nodiscard]] uint32_t newId() const { return xcb_generate_id(get()); }
  // Returns null if the server lacks the extension.
  const xcb_query_extension_reply_t* extension(xcb_extension_t& id) const;
  // Each makes an extension ready for use, and returns false if the server lacks it. Damage needs XFixes too.
  [[nodiscard]] bool startXFixes() const;
  [[nodiscard]] bool startDamage() const;
  // Returns whether this is the server through which a Wayland desktop shows X11 programs.
  [[nodiscard]] bool isXwayland() const;

  // Waits for the reply to a request, and returns null if the server refuses it. The first argument is XCB's own
  // function for that reply. It only gives the type and is never called, since it could block for ever. Throws if
  // the server has gone away, or does not answer while the user asks to stop.
  template <class Reply, class Cookie>
  XcbPtr<Reply> reply(Reply* (* /*type*/)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
    return XcbPtr<Reply>(static_cast<Reply*>(awaitReply(cookie.sequence)));
  }
  // Returns whether a checked request, of a kind that has no reply, has worked.
  [[nodiscard]] bool succeeded(xcb_void_cookie_t cookie) const;
  // Returns null if no event is waiting. Throws if the server has gone away.
  [[nodiscard]] XcbPtr<xcb_generic_event_t> nextEvent() const;
  // Waits until the server may have sent something, but only briefly, so call it in a loop. Throws if the server has
  // gone away.
  void await() const;

 private:
  [[nodiscard]] void* awaitReply(unsigned sequence) const;
  void check() const;

  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_{nullptr, xcb_disconnect};
  std::function<bool()> stopping_;
  const xcb_screen_t* screen_ = nullptr;
};

// Returns the event's type, without the bit that marks it as sent by a client.
inline int eventType(const xcb_generic_event_t& event) { return event.response_type & 0x7f; }

}  // namespace rdv::capture
