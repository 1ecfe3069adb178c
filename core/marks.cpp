#include "core/marks.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/strings.h"
#include "core/track/side_data_names.h"

namespace rdv {

std::vector<std::string> marksOf(const FrameExtras& extras) {
  std::vector<std::string> texts;
  const std::vector<uint8_t>* value = extras.sideData ? findValue(*extras.sideData, side_data::kMarks) : nullptr;
  if (value == nullptr) return texts;
  for (const std::string_view text : splitAt({reinterpret_cast<const char*>(value->data()), value->size()}, '\0')) {
    if (!text.empty()) texts.emplace_back(text.substr(0, kMaxMarkBytes));
  }
  return texts;
}

FrameExtras extrasWithMarks(const std::vector<std::string>& texts) {
  if (texts.empty()) return {};
  std::vector<uint8_t> value;
  for (const std::string& text : texts) {
    value.insert(value.end(), text.begin(), text.end());
    value.push_back(0);
  }
  return {std::make_shared<SideData>(SideData{{std::string(side_data::kMarks), std::move(value)}})};
}

void removeMarks(FrameExtras& extras) {
  if (!extras.sideData) return;
  SideData rest = *extras.sideData;
  eraseValue(rest, side_data::kMarks);
  extras.sideData = rest.empty() ? nullptr : std::make_shared<SideData>(std::move(rest));
}

// The chapters count milliseconds, which every container can hold. A start is rounded up, so that a player which jumps
// there shows the marked frame and not the one before.
void addMarkChapters(const std::vector<Mark>& marks, Nanoseconds end, std::vector<Chapter>& chapters) {
  std::set<std::pair<int64_t, Tags>> present;
  for (const Chapter& chapter : chapters) {
    present.emplace(rescaleNearest(chapter.start, chapter.timeBase, kMillisecondTimeBase), chapter.tags);
  }
  const auto toTicks = [](Nanoseconds time) { return rescaleUp(time, kNanosecondTimeBase, kMillisecondTimeBase); };
  for (auto mark = marks.begin(); mark != marks.end();) {
    const Mark& first = *mark;
    std::string title = first.text;
    for (++mark; mark != marks.end() && mark->frame == first.frame; ++mark) title += " / " + mark->text;
    const int64_t start = toTicks(first.pts);
    Chapter chapter{.start = start,
                    .end = std::max(start, toTicks(mark == marks.end() ? end : mark->pts)),
                    .tags = {{"title", std::move(title)}}};
    if (!present.contains({start, chapter.tags})) chapters.push_back(std::move(chapter));
  }
  if (!marks.empty()) chapters = sortedByStart(chapters);
}

}  // namespace rdv
