#include "pipeline/read/losses.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rdv {

std::string describeLoss(const Loss& loss) {
  if (loss.nothingLost) return "lost nothing: " + loss.cause + (loss.frames ? ", and was corrected" : "");
  if (!loss.frames) return fmt::format("lost any frames from {} on: {}", loss.firstFrame, loss.cause);
  if (*loss.frames == 0) return fmt::format("lost no frame, but other data, which may be audio: {}", loss.cause);
  if (*loss.frames == 1) return fmt::format("lost frame {}: {}", loss.firstFrame, loss.cause);
  return fmt::format("lost frames {} to {}: {}", loss.firstFrame, loss.firstFrame + *loss.frames - 1, loss.cause);
}

Error salvageError(const std::vector<Loss>& losses) {
  const bool damaged = std::ranges::find(losses, ErrorKind::kDamaged, &Loss::kind) != losses.end();
  return damaged ? Error(ErrorKind::kDamaged, "the file is damaged")
                 : Error(ErrorKind::kUnfinished, "the file is unfinished");
}

void reportSalvage(std::vector<Loss> losses, std::vector<std::string>& warnings) {
  if (losses.empty()) return;
  std::ranges::sort(losses, {}, [](const Loss& loss) { return std::pair(loss.firstFrame, loss.offset); });
  for (const Loss& loss : losses) warnings.push_back(describeLoss(loss));
  throw salvageError(losses);
}

}  // namespace rdv
