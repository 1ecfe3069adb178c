#include "codec/common/damage.h"

#include <fmt/core.h>

#include "core/advice.h"

namespace rdv {
namespace {

const char* describe(Damage damage) {
  switch (damage) {
    case Damage::kDigest:
      return "the decoded pixels do not match the frame's digest";
    case Damage::kNoKeyFrame:
      return "the frame needs a key frame that is missing";
    case Damage::kLength:
      return "the frame's data does not have the length that it states";
    case Damage::kValue:
    case Damage::kNone:
      break;
  }
  return "the frame's data holds a value that the format forbids";
}

}  // namespace

Error damageError(Damage damage) { return {ErrorKind::kDamaged, describe(damage)}; }

Error memoryError(uint64_t bytes) {
  constexpr uint64_t kMebibyte = 1 << 20;
  return {ErrorKind::kFailed, fmt::format("decoding needs {} MiB, more than {} allows",
                                          (bytes + kMebibyte - 1) / kMebibyte, nameOf(Setting::kMemoryLimit))};
}

void requireMemory(uint64_t bytes, uint64_t maxMemory) {
  if (bytes > maxMemory) throw memoryError(bytes);
}

void requireHostDecoder(const DecoderSettings& settings) {
  if (settings.delivery == Delivery::kDevice)
    throw Error(ErrorKind::kFailed, "a CPU decoder cannot write device memory");
  validate(settings.format);
}

}  // namespace rdv
