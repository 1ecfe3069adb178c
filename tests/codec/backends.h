#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "codec/registry.h"
#include "tests/support/coding.h"

// Makes the CPU backends that the codec tests and the fuzzer run, for the codecs of codec/registry.h.
namespace rdv::test {

// Returns the codec as the tools run it, with SIMD code wherever it has some.
inline Backend onCpu(CodecId codec) {
  std::string name = codecName(codec);
  std::ranges::replace(name, '-', '_');  // GoogleTest allows no hyphen in a test's name.
  return {.codec = codec, .name = name};
}

// Every codec but `screen` and `archive` is tiled (docs/format/tiled.md).
inline bool isTiled(CodecId codec) { return codec != CodecId::kScreen && codec != CodecId::kArchive; }

inline Backend scalarOnCpu(CodecId codec) {
  Backend backend = onCpu(codec);
  backend.name += "Scalar";
  backend.scalar = true;
  return backend;
}

// Returns one backend for each different CPU decoder of the codec.
inline std::vector<Backend> cpuDecoders(CodecId codec) { return {onCpu(codec), scalarOnCpu(codec)}; }

// Returns what each of the functions makes of each tiled codec.
inline std::vector<Backend> tiledBackends(std::initializer_list<Backend (*)(CodecId)> makers) {
  std::vector<Backend> backends;
  for (const CodecEntry& codec : codecs()) {
    if (!isTiled(codec.id)) continue;
    for (const auto make : makers) backends.push_back(make(codec.id));
  }
  return backends;
}

inline Backend withEffort(Backend backend, Effort effort) {
  backend.name += effort == Effort::kFast ? "Fast" : effort == Effort::kMax ? "Max" : "";
  backend.effort = effort;
  return backend;
}

inline Backend screenOnCpu(Effort effort = Effort::kDefault) { return withEffort(onCpu(CodecId::kScreen), effort); }
inline Backend archiveOnCpu(Effort effort = Effort::kDefault) { return withEffort(onCpu(CodecId::kArchive), effort); }

}  // namespace rdv::test
