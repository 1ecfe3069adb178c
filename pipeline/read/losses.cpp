#include "pipeline/read/losses.h"

#include <algorithm>
#include <utility>

namespace rdv {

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
