#include "player/edit/edit_selection.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "core/picture/region_text.h"
#include "platform/files/file_names.h"
#include "player/time_text.h"

namespace rdv::player {
namespace {

// rdvenc moves a typed time to a tick within kTypedTimeSlack, so microseconds are exact unless ticks are that short.
EditPoint pointAt(int64_t frame, Nanoseconds time, Rational timeBase) {
  const Nanoseconds step = toNanoseconds(1, timeBase) > 2 * kTypedTimeSlack ? kNanosecondsPerMicrosecond : 1;
  return {frame, time, exactTimeText((time + step / 2) / step * step)};
}

}  // namespace

void EditSelection::setIn(const FramePosition& position, Rational timeBase) {
  in = pointAt(position.frame, position.start, timeBase);
  if (out && out->time <= in->time) out.reset();
}

bool EditSelection::setOut(const FramePosition& position, Rational timeBase, const FrameTable& frameTable) {
  const Extent extent = frameTable.extent();
  // No time can part frames that start together, so the point comes after the last of them.
  for (int64_t last = position.frame;;) {
    const std::optional<FramePosition> next = frameTable.atFrame(last + 1);
    if (!next) return false;
    if (next->frame > last && next->start == position.start) {
      last = next->frame;
      continue;
    }
    out = pointAt(last, next->frame > last ? next->start : extent.end, timeBase);
    // The sound may outlast the last frame, and rdvenc refuses a time beyond the video.
    if (next->frame <= last && extent.ended) out->text.clear();
    if (in && in->time >= out->time) in.reset();
    return true;
  }
}

Edit EditSelection::toEdit(EditKind kind, const std::string& file) const {
  constexpr std::array kSuffixes{"-cut.rdv", "-kept.rdv", "-cropped.rdv", "-masked.rdv"};
  const std::string stem = std::filesystem::path(file).replace_extension().native();
  return {.kind = kind,
          .input = file,
          .output = firstFreeName(stem + kSuffixes.at(static_cast<size_t>(kind))),
          .in = in ? in->text : "",
          .out = out ? out->text : "",
          .region = region.value_or(Region())};
}

std::string EditSelection::text() const {
  std::string words;
  if (in) words += fmt::format("In {} (frame {})   ", in->text, in->frame);
  if (out) words += fmt::format("Out {} (after frame {})   ", out->text.empty() ? "at the end" : out->text, out->frame);
  return region ? words + regionText(*region) : words;
}

}  // namespace rdv::player
