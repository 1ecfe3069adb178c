#include "jobs/join/join_part.h"

#include <algorithm>
#include <utility>

#include "core/error_handling.h"
#include "core/track/side_data_names.h"
#include "platform/text.h"

namespace rdv {

bool isCue(const Track& track) { return track.kind != TrackKind::kAudio && track.kind != TrackKind::kVideo; }

JoinPart::JoinPart(const std::string& input, TrackFilter tracks) : name(inputName(input)), path(input) {
  auto file = std::make_unique<RdvFile>(input, Tolerance::kStrict);
  metadata = file->reader().metadata();
  for (uint32_t number = 0; number < metadata.tracks.size(); ++number) {
    const Track& track = metadata.tracks[number];
    if (track.kind != TrackKind::kAttachment && tracks.keeps(track)) keptTracks.push_back(number);
  }
  try {
    if (!file->summary()) {
      path = file->spool();
      pipe_ = std::exchange(file, std::make_unique<RdvFile>(path, Tolerance::kStrict));
    }
    scan(*file);
  } catch (const Error& error) {
    throw withFinalName(error, path, name);
  }
  findSpan();
}

bool JoinPart::isCut() const { return findValue(metadata.videoParameters, parameter::kPart) != nullptr; }

void JoinPart::scan(const RdvFile& file) {
  constexpr size_t kMaxOpeningCues = 256;
  Reader& reader = file.reader();
  const FileSummary& summary = *file.summary();
  // The tracks that are left out pose as attachments, so that they are not analysed.
  std::vector<Track> kept(metadata.tracks.size(), {.kind = TrackKind::kAttachment});
  for (const uint32_t number : keptTracks) kept[number] = metadata.tracks[number];
  TrackAnalyser tracks(kept);
  bool begun = false;
  while (std::optional<Record> record = reader.next()) {
    if (const auto* frame = std::get_if<StoredFrame>(&*record)) {
      lastTimeBase = reader.video().timeBase;
      lastFrame = toNanoseconds(frame->time.pts, lastTimeBase);
      const Nanoseconds end = lastFrame + std::max<Nanoseconds>(toNanoseconds(frame->time.duration, lastTimeBase), 0);
      span.end = begun ? std::max(span.end, end) : end;
      if (std::exchange(begun, true)) continue;
      span.begin = firstFrame = lastFrame;
      // Without tracks, only the last group of frames has more to tell.
      if (keptTracks.empty() && !summary.damage) reader.seek(summary.index.keys.back());
      continue;
    }
    auto& packet = std::get<TrackPacket>(*record);
    const Track& track = metadata.tracks[packet.track];
    if (std::ranges::count(keptTracks, packet.track) == 0) continue;
    tracks.add(packet);
    const bool opens = isCue(track) && packet.pts && timeOf(packet, track.timeBase) <= firstFrame + kOneMillisecond;
    if (opens && openingCues.size() < kMaxOpeningCues) openingCues.push_back(std::move(packet));
  }
  std::vector<TrackStats> all = tracks.finish();
  for (const uint32_t number : keptTracks) trackStats.push_back(std::move(all[number]));
}

void JoinPart::findSpan() {
  const TimeSpan pictures = span;
  for (const TrackStats& track : trackStats) {
    if (!track.start || isCue(track.decoded)) continue;
    // A cut falls on the nearest sample or tick, so a track widens the span only if it sticks out by more than that.
    const int rate = sampleRateOf(track.decoded);
    const Nanoseconds rounding = rate > 0 ? toNanoseconds(1, {1, rate}) : kOneMillisecond;
    if (*track.start < pictures.begin - rounding) span.begin = std::min(span.begin, *track.start);
    if (track.end > pictures.end + rounding) span.end = std::max(span.end, track.end);
  }
}

}  // namespace rdv
