#include "player/play/annotations.h"

#include <algorithm>
#include <map>

#include "codec/common/damage.h"

namespace rdv::player {
namespace {

// A packet of input events arrives up to about this long after the frames of its time.
constexpr Nanoseconds kInputLag = 300 * kOneMillisecond;

Bookmark toBookmark(const Chapter& chapter, Nanoseconds origin) {
  const std::string* title = findValue(chapter.tags, "title");
  return {.time = std::max<Nanoseconds>(toNanoseconds(chapter.start, chapter.timeBase) - origin, 0),
          .text = title != nullptr && !title->empty() ? title->substr(0, kMaxMarkBytes) : "Chapter"};
}

}  // namespace

ptrdiff_t bookmarkAt(const std::vector<Bookmark>& bookmarks, Nanoseconds time) {
  return std::ranges::upper_bound(bookmarks, time, {}, &Bookmark::time) - bookmarks.begin() - 1;
}

Annotations::Annotations(const FrameTable& frameTable, const Metadata& metadata, const std::optional<Index>& index,
                         uint64_t maxMemory)
    : frameTable_(frameTable),
      maxMemory_(maxMemory),
      chapters_(metadata.chapters),
      marks_(index ? index->marks : std::vector<Mark>()),
      input_(metadata.tracks),
      hasInput_(input_.hasTracks()) {}

void Annotations::add(const StoredFrame& frame, Rational timeBase) {
  for (std::string& text : marksOf(frame.extras)) {
    const std::lock_guard lock(mutex_);
    if (marks_.size() >= kMaxMarks) return;
    marks_.push_back({frame.number, toNanoseconds(frame.time.pts, timeBase), std::move(text)});
    ++marksAdded_;
    ++revision_;
  }
}

void Annotations::add(const TrackPacket& packet) {
  const std::lock_guard lock(mutex_);
  input_.add(packet);
  ++revision_;
  requireMemory(input_.bytes(), maxMemory_);
}

void Annotations::forgetDiscarded() {
  const Nanoseconds start = frameTable_.extent().start;
  if (start == 0) return;
  const Nanoseconds pts = frameTable_.origin() + start;
  const std::lock_guard lock(mutex_);
  input_.forgetBefore(pts);
  marks_.erase(marks_.begin(), std::ranges::find_if(marks_, [&](const Mark& mark) { return mark.pts >= pts; }));
}

InputOverlay Annotations::inputAt(Nanoseconds time) const {
  if (const Extent extent = frameTable_.extent(); !extent.ended) time = std::min(time, extent.end - kInputLag);
  const Nanoseconds pts = frameTable_.origin() + time;
  const std::lock_guard lock(mutex_);
  return input_.at(pts);
}

const std::vector<Bookmark>& Annotations::bookmarks() {
  const Nanoseconds origin = frameTable_.origin();
  const Nanoseconds start = frameTable_.extent().start;
  const std::lock_guard lock(mutex_);
  const std::tuple inputs(marksAdded_, origin, start);
  if (std::exchange(listedFor_, inputs) == inputs) return bookmarks_;
  bookmarks_.clear();
  for (const Chapter& chapter : chapters_) bookmarks_.push_back(toBookmark(chapter, origin));
  for (const Mark& mark : marks_)
    bookmarks_.push_back({std::max<Nanoseconds>(mark.pts - origin, 0), mark.frame, mark.text});
  // Those of one time keep their order. Clang warns of a deprecated call inside std::stable_sort of libstdc++ 12.
  std::multimap<Nanoseconds, Bookmark> byTime;
  for (Bookmark& bookmark : std::exchange(bookmarks_, {})) byTime.emplace(bookmark.time, std::move(bookmark));
  for (auto& [time, bookmark] : byTime) {
    if (time >= start) bookmarks_.push_back(std::move(bookmark));
  }
  return bookmarks_;
}

}  // namespace rdv::player
