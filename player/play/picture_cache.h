#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "player/play/cached_picture.h"

namespace rdv::player {

// The picture that is wanted now, and which others are likely to be wanted next.
struct Focus {
  enum class Next : uint8_t { kNone, kAhead, kEitherWay };

  int64_t picture = 0;
  Next next = Next::kNone;

  bool operator==(const Focus&) const = default;
};

// Where the decoding thread leaves shots, and learns which ones to make. Safe on any thread.
class PictureCache {
 public:
  void setFocus(Focus focus);
  // Makes `awaitFocus` return, since more pictures have become known.
  void nudge();
  [[nodiscard]] std::shared_ptr<const CachedPicture> find(int64_t picture) const;
  // The last one that is not after this picture.
  [[nodiscard]] std::shared_ptr<const CachedPicture> findUpTo(int64_t picture) const;

  [[nodiscard]] std::optional<Focus> focus() const;
  // Waits for a change since the last call. False if it is to stop.
  bool awaitFocus(const std::stop_token& stop);
  void put(std::shared_ptr<const CachedPicture> shot);
  // Drops the shot that is farthest after `last`, or else before `first`. False if there is none.
  bool dropOneOutside(int64_t first, int64_t last);

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Focus> focus_;
  bool fresh_ = false;
  std::map<int64_t, std::shared_ptr<const CachedPicture>> shots_;
};

}  // namespace rdv::player
