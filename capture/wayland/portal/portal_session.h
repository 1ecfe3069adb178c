// A session of the desktop's ScreenCast portal, over D-Bus. The portal asks the user what to share, and then grants
// access to a PipeWire stream. Each session has its own connection to the bus. When that closes, also by the death of
// the process, the portal ends the session and takes its dialog away.
#pragma once

#include <systemd/sd-bus.h>

#include <cstdint>
#include <functional>
#include <string>

#include "capture/wayland/handle.h"
#include "core/picture/region.h"
#include "platform/files/descriptor.h"

namespace rdv::capture {

struct CastRequest {
  bool offersWindows = true;  // beside monitors
  bool cursor = true;
  bool persist = false;      // Ask for a token that repeats the choice.
  std::string restoreToken;  // The dialog appears if it is empty or no longer valid.
};

// Tells what the user has shared.
struct Cast {
  uint32_t node = 0;  // PipeWire's number for the stream
  bool isWindow = false;
  Region place;              // of a monitor, in the desktop's logical coordinates, as far as the portal tells
  std::string restoreToken;  // empty unless the choice is to be remembered
};

class PortalSession {
 public:
  enum class State : uint8_t {
    kOpen,
    kClosed,  // The desktop has ended the session.
    kLost,    // The portal or the bus has gone away.
  };

  // Returns once the user has chosen. Throws ErrorKind::kFailed if the user refuses, or if `stopping`, which is polled
  // meanwhile, returns true.
  PortalSession(const CastRequest& request, std::function<bool()> stopping);
  PortalSession(const PortalSession&) = delete;
  PortalSession& operator=(const PortalSession&) = delete;
  ~PortalSession() = default;

  [[nodiscard]] const Cast& cast() const { return cast_; }
  // Returns false if the portal cannot show or hide the cursor as it was asked to.
  [[nodiscard]] bool honoursCursor() const { return honoursCursor_; }
  // Returns a socket to PipeWire through which only the shared stream can be reached.
  Descriptor openPipeWire();
  // Handles what the portal has sent, without waiting.
  State state();

 private:
  using Message = Handle<sd_bus_message, sd_bus_message*>;

  uint32_t property(const char* name);
  Message newCall(const char* method);
  Message send(const Message& call);
  void ask(const char* method, const std::function<void(sd_bus_message*)>& addOptions);
  void readResponse(sd_bus_message* response);
  void selectSources(const CastRequest& request);

  std::function<bool()> stopping_;
  Handle<sd_bus, sd_bus*> bus_;
  std::string session_;  // its object path
  Cast cast_;
  bool honoursCursor_ = true;
  bool closed_ = false;
  bool portalGone_ = false;
};

}  // namespace rdv::capture
