#include "capture/wayland/portal/portal_session.h"

#include <fmt/format.h>

#include <string_view>
#include <utility>

#include "platform/scope_exit.h"

namespace rdv::capture {
namespace {

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kObject = "/org/freedesktop/portal/desktop";
constexpr const char* kScreenCast = "org.freedesktop.portal.ScreenCast";
constexpr const char* kPortalLeaves =
    "type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='org.freedesktop.portal.Desktop',arg2='"
    "'";
constexpr uint64_t kPollMicroseconds = 100'000;

// These values are those of the portal's interface.
constexpr uint32_t kMonitorSource = 1;
constexpr uint32_t kWindowSource = 2;
constexpr uint32_t kHiddenCursor = 1;
constexpr uint32_t kEmbeddedCursor = 2;
constexpr uint32_t kPersistUntilRevoked = 2;
constexpr uint32_t kCancelledResponse = 1;

// Passes on the result of an sd-bus function, unless it is a failure.
int check(int result) {
  if (result < 0) throw systemError("talk to the desktop's portal", -result);
  return result;
}

// Reads a dictionary of variants. `read` gets each key, and may read the value or leave it.
void readDictionary(sd_bus_message* message, const std::function<void(std::string_view key)>& read) {
  check(sd_bus_message_enter_container(message, 'a', "{sv}"));
  while (check(sd_bus_message_enter_container(message, 'e', "sv")) > 0) {
    const char* key = nullptr;
    check(sd_bus_message_read(message, "s", &key));
    read(key);
    if (check(sd_bus_message_at_end(message, 0)) == 0) check(sd_bus_message_skip(message, "v"));
    check(sd_bus_message_exit_container(message));
  }
  check(sd_bus_message_exit_container(message));
}

// Reads a variant that holds a string or an object path.
std::string readText(sd_bus_message* message) {
  const char* type = nullptr;
  check(sd_bus_message_peek_type(message, nullptr, &type));
  const char* text = "";
  check(sd_bus_message_read(message, "v", std::string_view(type) == "o" ? "o" : "s", &text));
  return text;
}

// Reads the list of streams, which has one entry, since no more were asked for.
void readStreams(sd_bus_message* message, Cast& cast) {
  check(sd_bus_message_enter_container(message, 'v', "a(ua{sv})"));
  check(sd_bus_message_enter_container(message, 'a', "(ua{sv})"));
  while (check(sd_bus_message_enter_container(message, 'r', "ua{sv}")) > 0) {
    check(sd_bus_message_read(message, "u", &cast.node));
    uint32_t source = kMonitorSource;
    readDictionary(message, [&](std::string_view key) {
      Region& place = cast.place;
      if (key == "source_type") check(sd_bus_message_read(message, "v", "u", &source));
      if (key == "position") check(sd_bus_message_read(message, "v", "(ii)", &place.x, &place.y));
      if (key == "size") check(sd_bus_message_read(message, "v", "(ii)", &place.width, &place.height));
    });
    cast.isWindow = source == kWindowSource;
    check(sd_bus_message_exit_container(message));
  }
  check(sd_bus_message_exit_container(message));
  check(sd_bus_message_exit_container(message));
}

// Handles a signal by setting the bool that it was registered with.
int setFlag(sd_bus_message* /*signal*/, void* flag, sd_bus_error* /*error*/) {
  *static_cast<bool*>(flag) = true;
  return 0;
}

}  // namespace

PortalSession::PortalSession(const CastRequest& request, std::function<bool()> stopping)
    : stopping_(std::move(stopping)) {
  sd_bus* bus = nullptr;
  if (const int result = sd_bus_open_user(&bus); result < 0)
    throw systemError("connect to the session's D-Bus, where the desktop's portal is", -result);
  bus_ = {bus, sd_bus_close_unref};
  check(sd_bus_add_match(bus, nullptr, kPortalLeaves, setFlag, &portalGone_));
  ask("CreateSession",
      [](sd_bus_message* call) { check(sd_bus_message_append(call, "{sv}", "session_handle_token", "s", "rdvrec")); });
  check(sd_bus_match_signal(bus, nullptr, kPortal, session_.c_str(), "org.freedesktop.portal.Session", "Closed",
                            setFlag, &closed_));
  selectSources(request);
  ask("Start", [](sd_bus_message* /*call*/) {});
  if (cast_.node == 0) throw Error(ErrorKind::kFailed, "the desktop's portal has shared nothing");
}

void PortalSession::selectSources(const CastRequest& request) {
  const uint32_t sources =
      property("AvailableSourceTypes") & (kMonitorSource | (request.offersWindows ? kWindowSource : 0));
  const uint32_t cursorMode = request.cursor ? kEmbeddedCursor : kHiddenCursor;
  honoursCursor_ = (property("AvailableCursorModes") & cursorMode) != 0;
  ask("SelectSources", [&](sd_bus_message* call) {
    check(sd_bus_message_append(call, "{sv}", "types", "u", sources));
    if (honoursCursor_) check(sd_bus_message_append(call, "{sv}", "cursor_mode", "u", cursorMode));
    if (request.persist) check(sd_bus_message_append(call, "{sv}", "persist_mode", "u", kPersistUntilRevoked));
    if (!request.restoreToken.empty())
      check(sd_bus_message_append(call, "{sv}", "restore_token", "s", request.restoreToken.c_str()));
  });
}

// Returns 0 for a property that this version of the portal lacks.
uint32_t PortalSession::property(const char* name) {
  uint32_t value = 0;
  return sd_bus_get_property_trivial(bus_.get(), kPortal, kObject, kScreenCast, name, nullptr, 'u', &value) < 0 ? 0
                                                                                                                : value;
}

// Starts a call, with the session as its first argument once there is one.
PortalSession::Message PortalSession::newCall(const char* method) {
  sd_bus_message* created = nullptr;
  check(sd_bus_message_new_method_call(bus_.get(), &created, kPortal, kObject, kScreenCast, method));
  Message call(created, sd_bus_message_unref);
  if (!session_.empty()) check(sd_bus_message_append(created, "o", session_.c_str()));
  return call;
}

PortalSession::Message PortalSession::send(const Message& call) {
  sd_bus_error error{};
  const ScopeExit freeError([&] { sd_bus_error_free(&error); });
  sd_bus_message* reply = nullptr;
  if (sd_bus_call(bus_.get(), call.get(), 0, &error, &reply) >= 0) return {reply, sd_bus_message_unref};
  if (sd_bus_error_has_names(&error, SD_BUS_ERROR_SERVICE_UNKNOWN, SD_BUS_ERROR_UNKNOWN_METHOD,
                             SD_BUS_ERROR_UNKNOWN_INTERFACE) != 0) {
    throw Error(ErrorKind::kFailed,
                "the desktop has no ScreenCast portal; install xdg-desktop-portal and its part for this desktop, such "
                "as xdg-desktop-portal-gnome or xdg-desktop-portal-kde");
  }
  throw Error(ErrorKind::kFailed, fmt::format("the desktop's portal has failed: {}",
                                              error.message != nullptr ? error.message : "it gives no reason"));
}

// Calls a method that answers later, by a signal, and takes in its results.
void PortalSession::ask(const char* method, const std::function<void(sd_bus_message*)>& addOptions) {
  // The signal is for this connection alone, which has one request at a time, so its path needs no check.
  Message response;
  sd_bus_slot* slot = nullptr;
  const sd_bus_message_handler_t keep = [](sd_bus_message* signal, void* kept, sd_bus_error* /*error*/) {
    *static_cast<Message*>(kept) = {sd_bus_message_ref(signal), sd_bus_message_unref};
    return 0;
  };
  check(sd_bus_match_signal(bus_.get(), &slot, kPortal, nullptr, "org.freedesktop.portal.Request", "Response", keep,
                            &response));
  const ScopeExit unsubscribe([&] { sd_bus_slot_unref(slot); });

  const Message call = newCall(method);
  if (std::string_view(method) == "Start") check(sd_bus_message_append(call.get(), "s", ""));  // no parent window
  check(sd_bus_message_open_container(call.get(), 'a', "{sv}"));
  check(sd_bus_message_append(call.get(), "{sv}", "handle_token", "s", method));
  addOptions(call.get());
  check(sd_bus_message_close_container(call.get()));
  send(call);
  while (!response) {
    if (portalGone_) throw Error(ErrorKind::kFailed, "the desktop's portal has gone away");
    if (stopping_()) throw Error(ErrorKind::kFailed, "the desktop's dialog was not answered");
    if (check(sd_bus_process(bus_.get(), nullptr)) == 0) sd_bus_wait(bus_.get(), kPollMicroseconds);
  }
  readResponse(response.get());
}

void PortalSession::readResponse(sd_bus_message* response) {
  uint32_t code = 0;
  check(sd_bus_message_read(response, "u", &code));
  if (code == kCancelledResponse) throw Error(ErrorKind::kFailed, "screen sharing was refused in the desktop's dialog");
  if (code != 0) throw Error(ErrorKind::kFailed, "screen sharing was refused, or the desktop could not start it");
  readDictionary(response, [&](std::string_view key) {
    if (key == "session_handle") session_ = readText(response);
    if (key == "restore_token") cast_.restoreToken = readText(response);
    if (key == "streams") readStreams(response, cast_);
  });
}

Descriptor PortalSession::openPipeWire() {
  const Message call = newCall("OpenPipeWireRemote");
  check(sd_bus_message_append(call.get(), "a{sv}", 0));
  const Message reply = send(call);
  int socket = -1;
  check(sd_bus_message_read(reply.get(), "h", &socket));
  return {fcntl(socket, F_DUPFD_CLOEXEC, 0), "connect to PipeWire"};
}

PortalSession::State PortalSession::state() {
  int result = 1;
  while (result > 0) result = sd_bus_process(bus_.get(), nullptr);
  if (result < 0 || portalGone_) return State::kLost;
  return closed_ ? State::kClosed : State::kOpen;
}

}  // namespace rdv::capture
