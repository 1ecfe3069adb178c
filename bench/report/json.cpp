#include "bench/report/json.h"

#include <nlohmann/json.hpp>

#include "pipeline/report.h"
#include "platform/text.h"

namespace rdv::bench {
namespace {

using Json = nlohmann::ordered_json;

Json latencyJson(const Latency& latency) {
  Json json{{"key_p50", latency.keyMedian}};
  if (latency.median) json["p50"] = *latency.median;
  if (latency.p99) json["p99"] = *latency.p99;
  return json;
}

Json speedJson(const ClipResult& result, const Speed& speed) {
  Json json{{"fps", speed.fps.median},
            {"gpx_per_s", result.gigapixels(speed.fps.median)},
            {"fps_min", speed.fps.min},
            {"fps_max", speed.fps.max},
            {"repeats", speed.fps.repeats}};
  if (speed.fpsWithoutRepeats) {
    json["changed_fps"] = *speed.fpsWithoutRepeats;
    json["changed_gpx_per_s"] = result.gigapixels(*speed.fpsWithoutRepeats);
  }
  if (speed.copyShare) json["copy_share"] = *speed.copyShare;
  if (speed.busShare) json["bus_share"] = *speed.busShare;
  if (speed.hostBytes) json["host_bytes"] = *speed.hostBytes;
  if (speed.deviceBytes) json["device_bytes"] = *speed.deviceBytes;
  if (speed.latency) json["latency"] = latencyJson(*speed.latency);
  return json;
}

Json rowJson(const ClipResult& result, const ResultRow& row) {
  const Setup& setup = row.setup;
  return {{"codec", setup.codec},
          {"effort", setup.effort.empty() ? Json() : Json(setup.effort)},
          {"device", setup.device},
          {"memory", setup.memory},
          {"threads", setup.threads},
          {"plain", setup.scalar},
          {"bytes", row.bytes},
          {"ratio", result.ratio(row)},
          {"encode", speedJson(result, row.encode)},
          {"decode", speedJson(result, row.decode)}};
}

Json limitJson(const ClipResult& result, const Limit& limit) {
  Json json{
      {"kind", limit.kind}, {"device", limit.device}, {"fps", limit.fps}, {"gpx_per_s", result.gigapixels(limit.fps)}};
  if (limit.threads) json["threads"] = *limit.threads;
  return json;
}

Json timeJson(const RepeatStats& seconds) {
  const RepeatStats ms = seconds.scaled(1e3);
  return {{"ms", ms.median}, {"ms_min", ms.min}, {"ms_max", ms.max}, {"repeats", ms.repeats}};
}

Json transferJson(const TransferResult& result, const TransferRow& row) {
  Json json{{"slices", row.slices}, {"overlap", row.overlap}};
  json.update(timeJson(row.seconds));
  json["saved_share"] = row.savedShare;
  json["bytes"] = row.bytes;
  json["size_share"] = result.sizeShare(row);
  json["speedup_plain"] = result.scalarSeconds.median / row.seconds.median;
  json["speedup_tuned"] = result.simdSeconds.median / row.seconds.median;
  return json;
}

// Invalid UTF-8 is replaced and does not throw, because a file's name can be any bytes.
std::string toJsonLine(const Json& json) {
  return printableJson(json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

std::string toJson(const ClipResult& result) {
  Json json{{"input", result.input}, {"status", std::string(Report{.error = result.error}.status())}};
  if (result.format) {
    json["width"] = result.format->width;
    json["height"] = result.format->height;
    json["pix_fmt"] = result.format->layout.name;
    json["frames"] = result.frames;
    json["changed_frames"] = result.changedFrames;
    json["duration"] = result.duration;
    json["raw_bytes"] = result.rawBytes;
  }
  json["seconds"] = result.seconds;
  json["results"] = Json::array();
  for (const ResultRow& row : result.rows) json["results"].push_back(rowJson(result, row));
  for (const Limit& limit : result.limits) json["limits"].push_back(limitJson(result, limit));
  if (result.error) json["error"] = result.error->what();
  return toJsonLine(json);
}

std::string toJson(const TransferResult& result) {
  Json json{{"input", result.input.empty() ? Json() : Json(result.input)},
            {"codec", result.codec},
            {"device", result.device},
            {"width", result.format.width},
            {"height", result.format.height},
            {"pix_fmt", result.format.layout.name},
            {"raw_bytes", result.rawBytes},
            {"threads", result.threads},
            {"cpu_plain", timeJson(result.scalarSeconds)},
            {"cpu_tuned", timeJson(result.simdSeconds)}};
  for (const TransferRow& row : result.rows) json["transfers"].push_back(transferJson(result, row));
  return toJsonLine(json);
}

}  // namespace rdv::bench
