#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "media/output/sink.h"

// Which tags an export carries.
namespace rdv {

// Whether a tag only says how a source was written, such as by which encoder, or repeats what its streams tell. It is
// stored like any other, but would be false in an export.
bool describesCoding(std::string_view name, std::string_view value);

// Whether MOV has a box of its own for this tag of the recording. If any has none, all are stored as free keys.
bool isQuickTimeTag(std::string_view name);

// Removes the tags that must not go into this kind of export, or cannot. Returns the names of those that cannot.
std::vector<std::string> filterTags(SinkKind kind, Metadata& metadata);

}  // namespace rdv
