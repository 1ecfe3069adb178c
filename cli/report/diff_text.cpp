#include "cli/report/diff_text.h"

#include <fmt/core.h>

#include "core/picture/region_text.h"
#include "platform/text.h"

namespace rdv::cli {
namespace {

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string verdict(const DiffResult& result) {
  if (!result.difference) return "The recordings match.";
  const auto& [input, other] = result.recordings;
  const std::string pixels = counted(result.pixels, "pixel");
  switch (*result.difference) {
    case DifferenceKind::kPixels:
      return fmt::format("The recordings differ in {}.", pixels);
    case DifferenceKind::kOrder:
      return fmt::format("The recordings show two pictures in opposite order, which differ in {}.", pixels);
    case DifferenceKind::kEnd:
      return fmt::format("{} ends, and {} goes on to a picture that differs in {}.", (input.ended ? input : other).file,
                         (input.ended ? other : input).file, pixels);
    case DifferenceKind::kFormat:
      break;
  }
  return "The recordings differ in the size or the pixel format of their pictures.";
}

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("  {:<12} {}\n", label, printable(text));
}

std::string placeText(const DifferencePlace& place, bool formatsDiffer) {
  std::string text =
      line("picture", fmt::format("frame {} at {:.3f} s, shown for {:.3f} s", place.frame, place.time, place.duration));
  const PictureFormat& format = place.format;
  text += formatsDiffer ? line("format", fmt::format("{}x{} {}", format.width, format.height, format.layout.name))
                        : line("rectangle", regionText(place.rectangle));
  if (const auto& mark = place.mark)
    text += line("after mark", fmt::format("{} (frame {} at {:.3f} s)", mark->text, mark->frame, mark->time));
  return text;
}

}  // namespace

std::string diffText(const DiffResult& result) {
  std::string text = printable(verdict(result)) + "\n";
  for (const ComparedRecording& recording : result.recordings) {
    text += printable(recording.file) + "\n";
    if (recording.place) text += placeText(*recording.place, result.difference == DifferenceKind::kFormat);
    text += line("matched", counted(recording.restingPictures, "resting picture"));
    const std::string longest = fmt::format(" of at most {:.3f} s", recording.longestPassedOver);
    text +=
        line("passed over", counted(recording.passedOver, "brief picture") + (recording.passedOver > 0 ? longest : ""));
  }
  for (const std::string& path : result.pictures) text += fmt::format("Wrote {}\n", printable(path));
  return text;
}

}  // namespace rdv::cli
