#include "capture/x11/connection.h"

#include <poll.h>
#include <xcb/damage.h>
#include <xcb/randr.h>
#include <xcb/xcbext.h>
#include <xcb/xfixes.h>

#include <string_view>

#include "core/advice.h"

namespace rdv::capture {
namespace {

// A wait checks whether the user has asked to stop only once the server has been silent for this long.
constexpr int kPollMilliseconds = 300;

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string displayName(const std::string& display) {
  return display.empty() ? environmentVariable("DISPLAY") : display;
}

Connection::Connection(const std::string& display, std::function<bool()> stopping) : stopping_(std::move(stopping)) {
  int number = 0;
  connection_.reset(xcb_connect(displayName(display).c_str(), &number));
  if (xcb_connection_has_error(get()) != 0) {
    throw Error(ErrorKind::kFailed, displayName(display).empty() ? "DISPLAY is not set" + advise(Advice::kNameDisplay)
                                                                 : "cannot connect to this X display");
  }
  xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(get()));
  for (; number > 0; --number) xcb_screen_next(&screens);
  screen_ = screens.data;
}

bool Connection::isXwayland() const {
  constexpr std::string_view kXwayland = "XWAYLAND";
  const auto found = reply(xcb_query_extension_reply, xcb_query_extension(get(), kXwayland.size(), kXwayland.data()));
  if (found && found->present != 0) return true;
  // Before version 23.1 Xwayland lacks that extension, but its outputs have such names as XWAYLAND0.
  if (extension(xcb_randr_id) == nullptr) return false;
  reply(xcb_randr_query_version_reply, xcb_randr_query_version(get(), 1, 5));
  const auto resources =
      reply(xcb_randr_get_screen_resources_current_reply, xcb_randr_get_screen_resources_current(get(), root()));
  if (!resources || resources->num_outputs == 0) return false;
  const xcb_randr_output_t first = *xcb_randr_get_screen_resources_current_outputs(resources.get());
  const auto output = reply(xcb_randr_get_output_info_reply, xcb_randr_get_output_info(get(), first, XCB_CURRENT_TIME));
  if (!output) return false;
  const auto* name = reinterpret_cast<const char*>(xcb_randr_get_output_info_name(output.get()));
  return std::string_view(name, output->name_len).starts_with(kXwayland);
}

const xcb_query_extension_reply_t* Connection::extension(xcb_extension_t& id) const {
  const xcb_query_extension_reply_t* data = xcb_get_extension_data(get(), &id);
  return data != nullptr && data->present != 0 ? data : nullptr;
}

bool Connection::startXFixes() const {
  return extension(xcb_xfixes_id) != nullptr &&
         reply(xcb_xfixes_query_version_reply, xcb_xfixes_query_version(get(), 4, 0));
}

bool Connection::startDamage() const {
  return startXFixes() && extension(xcb_damage_id) != nullptr &&
         reply(xcb_damage_query_version_reply, xcb_damage_query_version(get(), 1, 1));
}

void Connection::check() const {
  if (xcb_connection_has_error(get()) != 0) throw Error(ErrorKind::kFailed, "the X server has gone away");
}

void Connection::await() const {
  xcb_flush(get());
  check();
  pollfd state{.fd = xcb_get_file_descriptor(get()), .events = POLLIN};
  if (poll(&state, 1, kPollMilliseconds) == 0 && stopping_ && stopping_())
    throw Error(ErrorKind::kFailed, "the X server does not answer");
}

void* Connection::awaitReply(unsigned sequence) const {
  void* result = nullptr;
  xcb_generic_error_t* error = nullptr;
  xcb_flush(get());
  while (xcb_poll_for_reply(get(), sequence, &result, &error) == 0) await();
  const XcbPtr<xcb_generic_error_t> refusal(error);
  if (result == nullptr) check();
  return result;
}

bool Connection::succeeded(xcb_void_cookie_t cookie) const {
  // After this round trip, which can be interrupted, xcb_request_check has its answer and does not block.
  reply(xcb_get_input_focus_reply, xcb_get_input_focus(get()));
  return !XcbPtr<xcb_generic_error_t>(xcb_request_check(get(), cookie));
}

XcbPtr<xcb_generic_event_t> Connection::nextEvent() const {
  XcbPtr<xcb_generic_event_t> event(xcb_poll_for_event(get()));
  if (!event) check();
  return event;
}

}  // namespace rdv::capture
