#include "bench/json.h"

#include <nlohmann/json.hpp>

#include "pipeline/report.h"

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
  Json json{{"fps", speed.fps}, {"gpx_per_s", result.gigapixels(speed.fps)}};
  if (speed.changedFps) {
    json["changed_fps"] = *speed.changedFps;
    json["changed_gpx_per_s"] = result.gigapixels(*speed.changedFps);
  }
  if (speed.busShare) json["bus_share"] = *speed.busShare;
  if (speed.deviceBytes) json["device_bytes"] = *speed.deviceBytes;
  if (speed.latency) json["latency"] = latencyJson(*speed.latency);
  return json;
}

Json rowJson(const ClipResult& result, const Row& row) {
  const Setup& setup = row.setup;
  return {{"codec", setup.codec},
          {"effort", setup.effort.empty() ? Json() : Json(setup.effort)},
          {"device", setup.device},
          {"memory", setup.memory},
          {"threads", setup.threads},
          {"plain", setup.plain},
          {"bytes", row.bytes},
          {"ratio", result.ratio(row)},
          {"encode", speedJson(result, row.encode)},
          {"decode", speedJson(result, row.decode)}};
}

}  // namespace

std::string jsonOf(const ClipResult& result) {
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
  for (const Row& row : result.rows) json["results"].push_back(rowJson(result, row));
  if (result.error) json["error"] = result.error->what();
  // A file's name need not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rdv::bench
