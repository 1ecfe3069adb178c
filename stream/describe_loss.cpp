#include "stream/describe_loss.h"

#include <fmt/core.h>

namespace rdv {

std::string describeLoss(const Loss& loss) {
  if (loss.nothingLost) return "lost nothing: " + loss.cause + (loss.frames ? ", and was corrected" : "");
  if (!loss.frames) return fmt::format("lost any frames from {} on: {}", loss.firstFrame, loss.cause);
  if (*loss.frames == 0) return fmt::format("lost no frame, but other data, which may be audio: {}", loss.cause);
  if (*loss.frames == 1) return fmt::format("lost frame {}: {}", loss.firstFrame, loss.cause);
  return fmt::format("lost frames {} to {}: {}", loss.firstFrame, loss.firstFrame + *loss.frames - 1, loss.cause);
}

}  // namespace rdv
