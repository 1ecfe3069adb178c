#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/event.h"

// Names the fields with which an event reaches users, so that rdvdec's JSON and Python's dictionaries are the same.
namespace rdv {

using EventField = std::pair<std::string_view, std::variant<bool, int64_t, double, std::string>>;

// Returns the fields that an event of its type has. A text may hold any bytes.
std::vector<EventField> eventFields(const Event& event, int64_t frame);

}  // namespace rdv
