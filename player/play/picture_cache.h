// The decoded pictures around the playhead, and the meeting point of two threads. Transport, on the main thread, sets
// the focus and looks pictures up. Prefetcher waits for the focus to change, and adds and evicts pictures.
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

// Names the picture that is needed now, and the direction in which others are likely to be needed next.
struct Focus {
  enum class Next : uint8_t { kNone, kAhead, kEitherWay };

  int64_t picture = 0;
  Next next = Next::kNone;

  bool operator==(const Focus&) const = default;
};

// Pictures are found by their numbers. Any thread may call it.
class PictureCache {
 public:
  void setFocus(Focus focus);
  // Makes `awaitFocus` return although the focus is the same, because more pictures have become known.
  void nudge();
  [[nodiscard]] std::shared_ptr<const CachedPicture> find(int64_t number) const;
  // Returns the last cached picture that is not after this one, or null.
  [[nodiscard]] std::shared_ptr<const CachedPicture> findUpTo(int64_t number) const;

  [[nodiscard]] std::optional<Focus> focus() const;
  // Waits until the focus has changed, or `nudge` has been called, since the last call. Returns false if the thread is
  // asked to stop.
  bool awaitFocus(const std::stop_token& stop);
  void put(std::shared_ptr<const CachedPicture> picture);
  // Evicts the picture that is farthest after `last`, or else farthest before `first`. Returns false if none lies
  // outside that range.
  bool evictOneOutside(int64_t first, int64_t last);

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Focus> focus_;
  bool hasNews_ = false;
  std::map<int64_t, std::shared_ptr<const CachedPicture>> pictures_;
};

}  // namespace rdv::player
