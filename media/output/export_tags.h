#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "media/output/sink_kinds.h"

// Decides which tags an export carries. Joins and verification use the same rule to ignore tags about encoding.
namespace rdv {

// Returns whether a tag only says how the source was written, such as by which encoder, or repeats what its streams
// already state. Such a tag is stored in an .rdv file like any other, but would be false in an export.
bool describesCoding(std::string_view name, std::string_view value);

// Returns whether MOV has a dedicated box for this global tag. If one tag has none, all are stored as free-form keys.
bool isQuickTimeTag(std::string_view name);

// Removes the tags that must not go into this kind of export, and those that it cannot hold. Returns the names of the
// latter, for a warning.
std::vector<std::string> filterTags(SinkKind kind, Metadata& metadata);

}  // namespace rdv
