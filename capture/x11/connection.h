#pragma once

#include <xcb/xcb.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <string>

#include "core/advice.h"
#include "core/error.h"

namespace rdv::capture {

struct Free {
  void operator()(void* block) const { std::free(block); }
};
template <class Thing>
using Owned = std::unique_ptr<Thing, Free>;

// The server is gone, or was given up on.
class Disconnected : public Error {
 public:
  explicit Disconnected(std::string cause) : Error(ErrorKind::kFailed, std::move(cause)) {}
};

inline std::string waylandAdvice() {
  return "this is a Wayland desktop, where only X11 windows are visible to rdvrec" + advise(Advice::kRecordWayland);
}

class Connection {
 public:
  // As for Screen.
  Connection(const std::string& display, std::function<bool()> stopping);

  [[nodiscard]] xcb_connection_t* get() const { return connection_.get(); }
  [[nodiscard]] const xcb_screen_t& screen() const { return *screen_; }
  [[nodiscard]] xcb_window_t root() const { return screen_->root; }
  [[nodiscard]] uint32_t newId() const { return xcb_generate_id(get()); }
  // Null if the server lacks it.
  const xcb_query_extension_reply_t* extension(xcb_extension_t& id) const;
  // Each makes an extension ready for use, and returns false if the server lacks it. Damage needs XFixes too.
  [[nodiscard]] bool startXFixes() const;
  [[nodiscard]] bool startDamage() const;
  [[nodiscard]] bool onWayland() const { return wayland_; }

  // Null if the server refuses the request. The first argument is XCB's own function for the reply, which names its
  // type but could wait for ever. Throws Disconnected.
  template <class Reply, class Cookie>
  Owned<Reply> reply(Reply* (* /*type*/)(xcb_connection_t*, Cookie, xcb_generic_error_t**), Cookie cookie) const {
    return Owned<Reply>(static_cast<Reply*>(awaitReply(cookie.sequence)));
  }
  // Whether a checked request without a reply has worked.
  [[nodiscard]] bool succeeded(xcb_void_cookie_t cookie) const;
  // Null if none has come. Throws Disconnected.
  [[nodiscard]] Owned<xcb_generic_event_t> nextEvent() const;
  // Returns when something may have come. Throws Disconnected.
  void await() const;

 private:
  [[nodiscard]] void* awaitReply(unsigned sequence) const;
  void check() const;

  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection_{nullptr, xcb_disconnect};
  std::function<bool()> stopping_;
  const xcb_screen_t* screen_ = nullptr;
  bool wayland_ = false;
};

// Without the bit that marks an event as sent by a client.
inline int typeOf(const xcb_generic_event_t& event) { return event.response_type & 0x7f; }

}  // namespace rdv::capture
