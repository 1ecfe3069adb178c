// Turns a recording's index and metadata into the dictionaries from which rdv.metadata makes its classes.

#include "core/track/track_info.h"
#include "reader.h"

namespace rdv::python {
namespace {

nb::dict toDict(const Tags& tags) {
  nb::dict result;
  for (const auto& [name, value] : tags) result[toText(name)] = toText(value);
  return result;
}

nb::dict describe(const Track& track) {
  nb::dict result;
  result["kind"] = toText(kindName(track.kind));
  result["codec"] = toText(track.codec);
  result["setup"] = toBytes(track.setup);
  result["parameters"] = toDict(track.parameters);
  result["tags"] = toDict(track.tags);
  return result;
}

nb::dict describe(const Chapter& chapter, const Reader& reader) {
  nb::dict result;
  result["start_seconds"] = reader.secondsTo(chapter.start, chapter.timeBase);
  result["end_seconds"] = reader.secondsTo(chapter.end, chapter.timeBase);
  result["tags"] = toDict(chapter.tags);
  return result;
}

}  // namespace

nb::dict describeRecording(const Reader& reader) {
  const FileSummary& summary = reader.frames().summary();
  const Metadata& metadata = reader.frames().metadata();
  const FormatSpan& first = summary.index.spans.front();
  nb::list tracks;
  for (const Track& track : metadata.tracks) tracks.append(describe(track));
  nb::list chapters;
  for (const Chapter& chapter : sortedByStart(metadata.chapters)) chapters.append(describe(chapter, reader));

  nb::dict result;
  result["width"] = first.video.format.width;
  result["height"] = first.video.format.height;
  result["pixel_format"] = toText(first.video.format.layout.name);
  result["pixel_aspect"] = std::pair(first.video.pixelAspect.num, first.video.pixelAspect.den);
  result["display_matrix"] =
      first.video.displayMatrix
          ? nb::cast(std::vector(first.video.displayMatrix->begin(), first.video.displayMatrix->end()))
          : nb::none();
  result["codec"] = codecName(first.codec);
  result["seconds"] = summary.index.duration();
  result["bytes"] = summary.bytes;
  result["wall_clock"] = metadata.wallClock;
  result["tags"] = toDict(metadata.tags);
  result["video_tags"] = toDict(metadata.videoTags);
  result["tracks"] = tracks;
  result["chapters"] = chapters;
  return result;
}

}  // namespace rdv::python
