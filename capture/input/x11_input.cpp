#include "capture/input/x11_input.h"

#include <xcb/record.h>
#include <xcb/xcbext.h>

#include <algorithm>
#include <cstring>

namespace rdv::capture {
namespace {

using std::chrono::milliseconds;

// These are categories of the RECORD extension's replies.
constexpr uint8_t kFromServer = 0;
constexpr uint8_t kFromClient = 1;

// X11 reports a step of the wheel as a click of one of four buttons.
constexpr uint8_t kWheelUp = 4;
constexpr uint8_t kWheelDown = 5;
constexpr uint8_t kWheelLeft = 6;
constexpr uint8_t kWheelRight = 7;

Error refusal(const std::string& cause) { return {ErrorKind::kFailed, "cannot record input events, since " + cause}; }

// Takes the first element off the bytes, and returns nothing if they are too few.
template <class Element>
std::optional<Element> takeFirst(std::span<const uint8_t>& bytes) {
  if (bytes.size() < sizeof(Element)) return std::nullopt;
  Element element{};
  std::memcpy(&element, bytes.data(), sizeof element);
  bytes = bytes.subspan(sizeof element);
  return element;
}

}  // namespace

X11Input::X11Input(const std::string& display, bool withKeys, const std::function<bool()>& stopping)
    : control_(displayName(display), stopping), data_(displayName(display), stopping) {
  if (control_.isXwayland()) throw refusal("a Wayland desktop does not show them to other programs");
  if (control_.extension(xcb_record_id) == nullptr) throw refusal("the X server lacks the RECORD extension");
  xcb_record_range_t range{.device_events = {XCB_BUTTON_PRESS, XCB_MOTION_NOTIFY}};
  if (withKeys) {
    keymap_.emplace(control_);
    range.device_events.first = XCB_KEY_PRESS;
    range.core_requests = {XCB_CHANGE_KEYBOARD_MAPPING, XCB_CHANGE_KEYBOARD_MAPPING};
  }
  const xcb_record_context_t context = control_.newId();
  const xcb_record_client_spec_t clients = XCB_RECORD_CS_ALL_CLIENTS;
  const bool created =
      control_.succeeded(xcb_record_create_context_checked(control_.get(), context, 0, 1, 1, &clients, &range));
  const xcb_record_enable_context_cookie_t cookie = xcb_record_enable_context(data_.get(), context);
  const auto start = created ? data_.reply(xcb_record_enable_context_reply, cookie) : nullptr;
  if (!start) throw refusal("the X server refuses that");
  request_ = cookie.sequence;
  anchor_ = momentNow();
  serverTime_ = start->server_time;
}

// This round trip also makes the server send the events that it has buffered.
void X11Input::locate(const X11Place& picture) {
  const auto corner =
      control_.reply(xcb_translate_coordinates_reply,
                     xcb_translate_coordinates(control_.get(), picture.window, control_.root(),
                                               static_cast<int16_t>(picture.x), static_cast<int16_t>(picture.y)));
  if (!corner) return;
  left_ = corner->dst_x;
  top_ = corner->dst_y;
}

// The server's clock may be another machine's, and wraps after 49 days. An event from the future shows that the first
// reply was slow, and corrects the anchor.
Moment X11Input::momentOf(xcb_timestamp_t time) {
  const auto elapsed = std::chrono::ceil<milliseconds>(momentNow() - anchor_);
  const auto age = static_cast<int32_t>(serverTime_ + static_cast<uint32_t>(elapsed.count()) - time);
  if (age < 0) serverTime_ -= age;
  return anchor_ + elapsed - milliseconds(std::max(age, 0));
}

std::vector<CapturedEvent> X11Input::poll(const X11Place& picture) {
  locate(picture);
  if (keymap_) keymap_->update();
  std::vector<CapturedEvent> events;
  for (void* block = nullptr; xcb_poll_for_reply(data_.get(), request_, &block, nullptr) != 0;) {
    const XcbPtr<xcb_record_enable_context_reply_t> reply(static_cast<xcb_record_enable_context_reply_t*>(block));
    if (!reply) throw Error(ErrorKind::kFailed, "the X server has stopped sending them");
    std::span<const uint8_t> bytes(xcb_record_enable_context_data(reply.get()),
                                   xcb_record_enable_context_data_length(reply.get()));
    if (reply->category == kFromClient && reply->client_swapped == 0) readRemapping(bytes);
    if (reply->category != kFromServer) continue;
    // Events of keys, buttons and motion all have this layout.
    while (const auto raw = takeFirst<xcb_key_press_event_t>(bytes)) readEvent(*raw, events);
  }
  return events;
}

void X11Input::readEvent(const xcb_key_press_event_t& raw, std::vector<CapturedEvent>& events) {
  const int type = raw.response_type & 0x7f;
  Event event;
  if (type == XCB_KEY_PRESS || type == XCB_KEY_RELEASE) {
    event.type = type == XCB_KEY_PRESS ? EventType::kKeyDown : EventType::kKeyUp;
    keymap_.value().describe(raw.detail, raw.state, event);
  } else {
    event.x = raw.root_x - left_;
    event.y = raw.root_y - top_;
  }
  if (type == XCB_BUTTON_PRESS || type == XCB_BUTTON_RELEASE) {
    const bool isWheel = raw.detail >= kWheelUp && raw.detail <= kWheelRight;
    if (isWheel && type == XCB_BUTTON_RELEASE) return;
    event.type = isWheel ? EventType::kWheel : type == XCB_BUTTON_PRESS ? EventType::kButtonDown : EventType::kButtonUp;
    event.code = isWheel ? 0 : raw.detail;
    event.wheelX = raw.detail == kWheelRight ? 1 : raw.detail == kWheelLeft ? -1 : 0;
    event.wheelY = raw.detail == kWheelDown ? 1 : raw.detail == kWheelUp ? -1 : 0;
  }
  events.push_back({momentOf(raw.time), std::move(event)});
}

void X11Input::readRemapping(std::span<const uint8_t> request) {
  while (const auto header = takeFirst<xcb_change_keyboard_mapping_request_t>(request)) {
    for (int key = 0; key < header->keycode_count; ++key) {
      std::vector<uint32_t> symbols(header->keysyms_per_keycode);
      for (uint32_t& symbol : symbols) symbol = takeFirst<uint32_t>(request).value_or(0);
      if (!symbols.empty()) keymap_.value().remap(static_cast<uint8_t>(header->first_keycode + key), symbols);
    }
  }
}

}  // namespace rdv::capture
