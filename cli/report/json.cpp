#include "cli/report/json.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/picture/region_text.h"
#include "core/track/track_info.h"
#include "gpu/codecs.h"
#include "platform/text.h"
#include "stream/events/event_fields.h"

namespace rdv::cli {
namespace {

using Json = nlohmann::ordered_json;

// Invalid UTF-8 is replaced and does not throw, because a file's name can be any bytes.
std::string toJsonLine(const Json& json) {
  return printableJson(json.dump(-1, ' ', false, Json::error_handler_t::replace)) + "\n";
}

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json timeOrNull(std::optional<int64_t> wallClock) { return wallClock ? Json(formatUtc(*wallClock)) : Json(); }

Json tagsJson(const Tags& tags) {
  Json json = Json::object();
  for (const auto& [name, value] : tags) json[name] = value;
  return json;
}

void addFormat(Json& json, const std::optional<PictureFormat>& format) {
  json["width"] = format ? Json(format->width) : Json();
  json["height"] = format ? Json(format->height) : Json();
  json["pix_fmt"] = format ? Json(format->layout.name) : Json();
}

void addContents(Json& json, const FileContents& contents) {
  const auto& [metadata, index, finished, recording] = contents;
  json["finished"] = finished;
  json["recording"] = recording;
  json["key_frames"] = index.keys.size();
  json["repeats"] = index.repeats;
  json["wall_clock"] = timeOrNull(metadata.wallClock);
  json["tags"] = tagsJson(metadata.tags);
  json["chapters"] = metadata.chapters.size();
  json["marks"] = Json::array();
  for (const Mark& mark : index.marks)
    json["marks"].push_back({{"time", index.elapsedSeconds(mark)}, {"frame", mark.frame}, {"text", mark.text}});
  json["source_damaged"] = index.origin.damaged;
  json["left_out"] = index.origin.leftOut;
  json["side_data"] = Json::array();
  for (const auto& [name, bytes] : metadata.videoSideData) json["side_data"].push_back(name);
  Json& spans = json["segments"] = Json::array();
  for (const FormatSpan& span : index.spans) {
    Json& entry = spans.emplace_back();
    entry["codec"] = codecName(span.codec);
    addFormat(entry, span.video.format);
    entry["frames"] = span.frames;
  }
  Json& tracks = json["tracks"] = Json::array();
  for (size_t i = 0; i < metadata.tracks.size(); ++i) {
    Json& entry = tracks.emplace_back();
    entry["kind"] = kindName(metadata.tracks[i].kind);
    entry["codec"] = metadata.tracks[i].codec;
    entry["packets"] = i < index.trackPackets.size() ? index.trackPackets[i] : 0;
    entry["tags"] = tagsJson(metadata.tracks[i].tags);
  }
}

const char* differenceName(DifferenceKind kind) {
  switch (kind) {
    case DifferenceKind::kPixels:
      return "pixels";
    case DifferenceKind::kOrder:
      return "order";
    case DifferenceKind::kEnd:
      return "end";
    case DifferenceKind::kFormat:
      break;
  }
  return "format";
}

Json comparedJson(const ComparedRecording& recording) {
  Json json{{"file", recording.file},
            {"matched", recording.restingPictures},
            {"passed_over", recording.passedOver},
            {"longest_passed_over", recording.longestPassedOver},
            {"decoded", recording.decodedPictures}};
  const std::optional<DifferencePlace>& place = recording.place;
  if (!place) return json;
  json.update({{"frame", place->frame}, {"time", place->time}, {"duration", place->duration}});
  json["rectangle"] = regionText(place->rectangle);
  addFormat(json, place->format);
  json["ended"] = recording.ended;
  const auto& mark = place->mark;
  json["mark"] = mark ? Json{{"time", mark->time}, {"frame", mark->frame}, {"text", mark->text}} : Json();
  return json;
}

Json diffJson(const DiffResult& result) {
  return {{"difference", result.difference ? Json(differenceName(*result.difference)) : Json()},
          {"pixels", result.pixels},
          {"settle", result.settleTime},
          {"input", comparedJson(result.recordings[0])},
          {"other", comparedJson(result.recordings[1])},
          {"pictures", result.pictures}};
}

}  // namespace

std::string reportJson(const Report& report) {
  Json json;
  json["input"] = report.input;
  json["output"] = textOrNull(report.output);
  json["status"] = report.status();
  json["codec"] = textOrNull(report.codec);
  json["device"] = textOrNull(report.device);
  addFormat(json, report.format);
  json["frames"] = report.frames;
  json["duration"] = report.duration;
  json["raw_bytes"] = report.rawBytes;
  json["bytes"] = report.bytes;
  json["seconds"] = report.seconds;
  if (report.skippedTicks) json["skipped_ticks"] = *report.skippedTicks;
  if (const std::optional<ExportStats>& exported = report.exported) {
    json["output_frames"] = exported->frames;
    json["output_bytes"] = exported->bytes ? Json(*exported->bytes) : Json();
  }
  if (report.verified) json["verified"] = true;
  if (report.verified && !report.unverifiedParts.empty()) json["not_verified"] = report.unverifiedParts;
  if (report.contents) addContents(json, *report.contents);
  if (report.diff) json["diff"] = diffJson(*report.diff);
  if (const std::optional<PlaybackStats>& playback = report.playbackStats) {
    json["renderer"] = playback->renderer;
    json["pictures"] = playback->pictures;
    json["dropped"] = playback->dropped;
    json["fps"] = playback->fps;
    if (playback->delay) json["delay"] = *playback->delay;
  }
  if (!report.warnings.empty()) json["warnings"] = report.warnings;
  if (!report.notes.empty()) json["notes"] = report.notes;
  for (const auto& [path, reason] : report.passedOver)
    json["passed_over"].push_back({{"path", path}, {"reason", reason}});
  if (report.error) json["error"] = report.error->what();
  return toJsonLine(json);
}

std::string listingJson(const capture::Listing& listing, const std::vector<capture::AudioSourceName>& sources) {
  Json json{{"screen", regionText(listing.screen)},
            {"monitors", Json::array()},
            {"windows", Json::array()},
            {"audio", Json::array()}};
  for (const capture::ListedTarget& monitor : listing.monitors)
    json["monitors"].push_back({{"name", monitor.name}, {"region", regionText(monitor.region)}});
  for (const capture::ListedTarget& window : listing.windows) {
    json["windows"].push_back({{"id", window.window}, {"title", window.name}, {"region", regionText(window.region)}});
  }
  for (const capture::AudioSourceName& source : sources)
    json["audio"].push_back({{"name", source.name}, {"description", source.description}});
  return toJsonLine(json);
}

std::string eventJson(const Event& event, int64_t frame) {
  Json json;
  for (const EventField& field : eventFields(event, frame))
    std::visit([&](const auto& value) { json[std::string(field.first)] = value; }, field.second);
  return toJsonLine(json);
}

std::string frameJson(const Frame& frame) {
  Json json;
  json["frame"] = frame.number;
  json["time"] = toSeconds(frame.start, kNanosecondTimeBase);
  json["duration"] = toSeconds(frame.time.duration, frame.video->timeBase);
  json["wall_clock"] = timeOrNull(frame.wallClock);
  json["key"] = frame.kind == FrameKind::kKey;
  json["bytes"] = frame.bytes;
  json["digest"] = fmt::format("{:016x}", frame.digest);
  return toJsonLine(json);
}

}  // namespace rdv::cli
