#include "codec/registry.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/strings.h"

namespace rdv {
namespace {

#define RDV_ENTRY(space, id, name) CodecEntry{CodecId::id, name},
constexpr std::array kCodecs{RDV_FOR_EACH_CODEC(RDV_ENTRY)};
constexpr std::array kGpuCodecs{RDV_FOR_EACH_GPU_CODEC(RDV_ENTRY)};

}  // namespace

std::span<const CodecEntry> codecs() { return kCodecs; }

std::span<const CodecEntry> gpuCodecs() { return kGpuCodecs; }

bool runsOnlyOnCpu(CodecId codec) {
  const auto matches = [codec](const CodecEntry& entry) { return entry.id == codec; };
  return std::ranges::any_of(kCodecs, matches) && std::ranges::none_of(kGpuCodecs, matches);
}

const CodecEntry& findCodec(std::string_view name) {
  std::string names;
  for (const CodecEntry& codec : kCodecs) {
    if (lowerCase(name) == codec.name) return codec;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", codec.name);
  }
  throw Error(ErrorKind::kUsage, fmt::format("unknown codec '{}'; the codecs are: {}", name, names));
}

std::string codecName(CodecId codec) {
  const auto found = std::ranges::find(codecs(), codec, &CodecEntry::id);
  return found == codecs().end() ? fmt::format("codec {}", static_cast<int>(codec)) : std::string(found->name);
}

Error unknownCodec(CodecId codec) {
  return {ErrorKind::kFailed, fmt::format("codec number {} needs a newer version of rdv", static_cast<int>(codec))};
}

Effort parseEffort(std::string_view text) {
  for (const Effort effort : {Effort::kFast, Effort::kDefault, Effort::kMax}) {
    if (lowerCase(text) == effortName(effort)) return effort;
  }
  throw badValue(text, "fast, default or max");
}

std::string_view effortName(Effort effort) {
  if (effort == Effort::kFast) return "fast";
  return effort == Effort::kMax ? "max" : "default";
}

}  // namespace rdv
