#include "stream/events/event_fields.h"

#include "core/time_base.h"

namespace rdv {

std::vector<EventField> eventFields(const Event& event, int64_t frame) {
  std::vector<EventField> fields;
  fields.emplace_back("time", toSeconds(event.time, kNanosecondTimeBase));
  fields.emplace_back("frame", frame);
  fields.emplace_back("type", std::string(eventTypeName(event.type)));
  if (event.isPointer()) {
    fields.emplace_back("x", int64_t{event.x});
    fields.emplace_back("y", int64_t{event.y});
    if (event.isPress() || event.isRelease()) fields.emplace_back("button", buttonName(event.code));
  }
  if (event.type == EventType::kWheel) {
    fields.emplace_back("dx", int64_t{event.wheelX});
    fields.emplace_back("dy", int64_t{event.wheelY});
  }
  if (event.isKey()) {
    fields.emplace_back("key", event.key);
    fields.emplace_back("code", int64_t{event.code});
  }
  if (!event.text.empty()) fields.emplace_back("text", event.text);
  if (event.implied) fields.emplace_back("implied", true);
  return fields;
}

}  // namespace rdv
