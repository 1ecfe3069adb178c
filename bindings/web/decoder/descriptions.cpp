#include "bindings/web/decoder/descriptions.h"

#include <algorithm>

#include "bindings/web/decoder/host.h"
#include "stream/describe_loss.h"
#include "stream/playback/activity.h"

namespace rdv::web {
namespace {

constexpr size_t kActivityLevels = 1024;

std::string_view valueOrEmpty(const Tags& tags, std::string_view name) {
  const std::string* value = findValue(tags, name);
  return value != nullptr ? *value : std::string_view();
}

// Unread frames look idle, so only the parts of an idle stretch between them are handed over.
void describeIdleStretch(Nanoseconds start, Nanoseconds end, const std::vector<Stretch>& unread) {
  const auto handOver = [&](Nanoseconds until) {
    if (until - start >= kIdleTime) Result("idle").time("start", start).time("end", until);
  };
  for (auto next = std::ranges::upper_bound(unread, start, {}, &Stretch::end);
       next != unread.end() && next->start < end; ++next) {
    handOver(next->start);
    start = next->end;
  }
  handOver(end);
}

}  // namespace

void describeMetadata(const Metadata& metadata, Nanoseconds origin) {
  for (const auto& [name, value] : metadata.tags) Result("tag").text("name", name).text("value", value);
  for (const Chapter& chapter : sortedByStart(metadata.chapters)) {
    Result("chapter")
        .time("start", toNanoseconds(chapter.start, chapter.timeBase) - origin)
        .time("end", toNanoseconds(chapter.end, chapter.timeBase) - origin)
        .text("title", valueOrEmpty(chapter.tags, "title"));
  }
  for (size_t number = 0; number < metadata.tracks.size(); ++number) {
    const Track& track = metadata.tracks[number];
    if (track.kind != TrackKind::kAudio) continue;
    Result("track")
        .integer("number", static_cast<int64_t>(number))
        .text("codec", track.codec)
        .text("title", valueOrEmpty(track.tags, "title"))
        .bytes("setup", track.setup);
    for (const auto& [name, value] : track.parameters) Result("parameter").text("name", name).text("value", value);
  }
}

void describeMarks(const std::vector<Mark>& marks, Nanoseconds origin) {
  for (const Mark& mark : marks) {
    Result("mark").integer("frame", mark.frame).time("time", mark.pts - origin).text("text", mark.text);
  }
}

void describeTimeline(const FrameTable& table) {
  const Extent extent = table.extent();
  const Activity activity(table);
  std::vector<uint8_t> levels;
  for (const float level : activity.levels(kActivityLevels)) levels.push_back(static_cast<uint8_t>(level * UINT8_MAX));
  Result("extent")
      .time("duration", extent.end)
      .integer("frames", extent.frames)
      .flag("complete", extent.ended)
      .bytes("levels", levels);

  const std::vector<Stretch> unread = table.unreadStretches();
  for (const Stretch& stretch : unread) Result("unread").time("start", stretch.start).time("end", stretch.end);
  for (auto idle = activity.idleAfter(-1); idle; idle = activity.idleAfter(idle->end)) {
    describeIdleStretch(idle->start, idle->end, unread);
  }
  for (const Gap& gap : table.gapsIn(-1, INT64_MAX)) {
    Result("loss")
        .time("start", gap.start)
        .flag("unfinished", gap.loss.kind == ErrorKind::kUnfinished)
        .text("text", describeLoss(gap.loss));
  }
}

}  // namespace rdv::web
