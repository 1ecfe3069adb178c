#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "codec/codec.h"
#include "pipeline/frame.h"

namespace rdv {

// Where a frame differs from the one before, as for InputFrame::changed. Nothing if that is not known.
using Changes = std::optional<std::vector<Region>>;

// Compares a source's frames as they arrive, while they are in the cache and before they are packed.
class ChangeFinder {
 public:
  Changes next(const Frame& frame);

 private:
  bool started_ = false;
  std::optional<SourceFrame> last_;
  std::vector<uint8_t> bands_;
};

}  // namespace rdv
