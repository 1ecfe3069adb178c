#include "jobs/join/join.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "container/writer.h"
#include "core/error_handling.h"
#include "core/track/side_data_names.h"
#include "gpu/codecs.h"
#include "jobs/join/join_plan.h"
#include "media/tracks/track_joiner.h"
#include "pipeline/read/input.h"
#include "platform/files/file_io.h"

namespace rdv {
namespace {

// The joined stream has the first part's side data. This returns the entries that each frame of a part must carry to
// restore its own, where an empty value cancels an entry of the stream.
SideData sideDataOverrides(const SideData& own, const SideData& joined) {
  SideData overrides;
  for (const auto& [name, bytes] : joined) {
    if (findValue(own, name) == nullptr) overrides.emplace_back(name, std::vector<uint8_t>());
  }
  std::ranges::copy_if(own, std::back_inserter(overrides),
                       [&](const auto& entry) { return std::ranges::count(joined, entry) == 0; });
  eraseValue(overrides, side_data::kLoopCount);
  return overrides;
}

class Joiner {
 public:
  Joiner(std::vector<JoinPart> parts, const Context& context, Report& report)
      : parts_(std::move(parts)),
        metadata_(joinedMetadata(parts_, report)),
        context_(context),
        report_(report),
        output_(report.output, Placement::kOnCommit, context.guardFor(metadata_), context.interruption),
        sink_(output_.descriptor()),
        writer_(sink_, metadata_) {
    for (size_t i = 0; i < parts_.front().keptTracks.size(); ++i)
      joiners_.push_back(makeTrackJoiner(metadata_.tracks[i]));
  }

  void run(TrackFilter tracks) {
    for (partIndex_ = 0; partIndex_ < parts_.size(); ++partIndex_) {
      try {
        append(RdvFile(part().path, Tolerance::kStrict));
      } catch (const Error& error) {
        if (error.file() == output_.name()) throw;
        throw withFinalName(error, part().path, part().name);
      }
      if (!tracks.audio && hasAudio(part().metadata)) addOnce(origin_.leftOut, kAudioLeftOut);
    }
    for (uint32_t i = 0; i < joiners_.size(); ++i) joiners_[i]->finish(writerCallback(i));
    inFile(output_.name(), [&] { writer_.finish(origin_); });
    report_.bytes = writer_.bytes();
    output_.commit();
  }

 private:
  JoinPart& part() { return parts_[partIndex_]; }

  // A track's packets go through its converter, if it has one, then its joiner, and then to the file. These two return
  // the callbacks for the last two steps.
  PacketCallback writerCallback(uint32_t track) {
    return [this, track](TrackPacket&& packet) {
      packet.track = track;
      inFile(output_.name(), [&] { writer_.writeTrackPacket(packet); });
    };
  }

  PacketCallback joinerCallback(uint32_t track) {
    return [this, track](TrackPacket&& packet) { joiners_[track]->push(std::move(packet), writerCallback(track)); };
  }

  void append(const RdvFile& file) {
    Reader& reader = file.reader();
    const std::vector<uint32_t>& keptTracks = part().keptTracks;
    for (uint32_t i = 0; i < keptTracks.size(); ++i) {
      Track track = part().metadata.tracks[keptTracks[i]];
      if (track.codec != metadata_.tracks[i].codec) converters_[i] = makeTrackCutter(track);
      joiners_[i]->beginPart(track, part().shift);
    }
    overrides_ = sideDataOverrides(part().metadata.videoSideData, metadata_.videoSideData);
    if (partIndex_ > 0) std::ranges::copy(part().metadata.unknownChunks, std::back_inserter(origin_.unknownChunks));
    bool startsPart = partIndex_ > 0;  // whether the next frame is the first one after a seam
    while (std::optional<Record> record = reader.next()) {
      if (auto* frame = std::get_if<StoredFrame>(&*record)) {
        inFile(output_.name(), [&] { copy(*frame, reader, std::exchange(startsPart, false)); });
      } else {
        copy(std::get<TrackPacket>(std::move(*record)));
      }
    }
    for (const auto& [track, converter] : std::exchange(converters_, {})) converter->finish({}, joinerCallback(track));
    for (uint32_t i = 0; i < joiners_.size(); ++i) joiners_[i]->endPart(writerCallback(i));
    const Origin origin = reader.origin();
    origin_.damaged = origin_.damaged || origin.damaged;
    for (const std::string& what : origin.leftOut) addOnce(origin_.leftOut, what);
    origin_.unknownChunks = origin.unknownChunks;
  }

  void copy(StoredFrame& stored, const Reader& reader, bool startsPart) {
    const Rational own = reader.video().timeBase;
    if (stored.newDescription) {
      if (!frame_.video) report_.codec = codecName(reader.codec());
      VideoDescription video = reader.video();
      video.timeBase = shiftedTimeBase(own, parts_, partIndex_);
      frame_.video = std::make_shared<VideoDescription>(video);
      writer_.describe(reader.codec(), video);
    }
    const Rational timeBase = frame_.video->timeBase;
    frame_.time = {shiftTicks(rescaleNearest(stored.time.pts, own, timeBase),
                              rescaleNearest(part().shift, kNanosecondTimeBase, timeBase)),
                   rescaleNearest(stored.time.duration, own, timeBase)};
    if (startsPart) writer_.startPart(stored.wallClock);
    completeExtras(stored.extras);
    writer_.writeFrame(stored.packet, frame_.time, stored.extras, stored.wallClock);
    counter_.add(frame_);
    report_.bytes = writer_.bytes();
    context_.progress(report_, Step::kCopying, report_.frames);
  }

  // Adds the unknown chunks that are waiting for a frame, and the part's overrides of side data.
  void completeExtras(FrameExtras& extras) {
    const std::vector<UnknownChunk> earlier = std::exchange(origin_.unknownChunks, {});
    extras.unknownChunks.insert(extras.unknownChunks.begin(), earlier.begin(), earlier.end());
    if (overrides_.empty()) return;
    SideData sideData = overrides_;
    for (const auto& [name, bytes] : extras.sideData ? *extras.sideData : SideData()) setValue(sideData, name, bytes);
    extras.sideData = std::make_shared<SideData>(std::move(sideData));
  }

  void copy(TrackPacket packet) {
    const auto stream = std::ranges::find(part().keptTracks, packet.track);
    if (stream == part().keptTracks.end()) return;
    const auto track = static_cast<uint32_t>(stream - part().keptTracks.begin());
    if (const auto merged = std::ranges::find(merged_, std::pair(partIndex_, packet)); merged != merged_.end()) {
      merged_.erase(merged);
      return;
    }
    if (isCue(metadata_.tracks[track]) && packet.pts) fitCue(packet, track);
    if (const auto converter = converters_.find(track); converter != converters_.end()) {
      converter->second->push(std::move(packet), {}, joinerCallback(track));
    } else {
      joinerCallback(track)(std::move(packet));
    }
  }

  // Extends a subtitle or data packet by its continuations in later parts, where cuts have divided it. Any other is
  // shortened, so that it does not reach into a part that has been shifted differently.
  void fitCue(TrackPacket& packet, uint32_t track) {
    const Track& own = part().metadata.tracks[packet.track];
    const Nanoseconds start = toNanoseconds(*packet.pts, own.timeBase) + part().shift;
    for (size_t later = partIndex_ + 1; later < parts_.size(); ++later) {
      JoinPart& next = parts_[later];
      const bool unmoved = next.shift == part().shift;
      const Rational timeBase = next.metadata.tracks[next.keptTracks[track]].timeBase;
      const Nanoseconds end = start + toNanoseconds(packet.duration, own.timeBase);
      const auto startOf = [&](const TrackPacket& cue) { return toNanoseconds(*cue.pts, timeBase) + next.shift; };
      const auto rest = std::ranges::find_if(next.openingCues, [&](const TrackPacket& cue) {
        if (cue.track != next.keptTracks[track] || (isTimecode(own) ? !unmoved : cue.data != packet.data)) return false;
        return next.isCut() ? std::abs(startOf(cue) - end) <= kOneMillisecond : startOf(cue) == start;
      });
      if (rest == next.openingCues.end()) {
        const int64_t room = rescaleNearest(next.span.begin + next.shift - start, kNanosecondTimeBase, own.timeBase);
        if (!unmoved && room > 0) packet.duration = std::min(packet.duration, room);
        return;
      }
      const Nanoseconds length = startOf(*rest) - start + toNanoseconds(rest->duration, timeBase);
      packet.duration = rescaleNearest(length, kNanosecondTimeBase, own.timeBase);
      merged_.emplace_back(later, std::move(*rest));
      next.openingCues.erase(rest);
    }
  }

  std::vector<JoinPart> parts_;
  Metadata metadata_;
  const Context& context_;
  Report& report_;
  OutputFile output_;
  FileSink sink_;
  Writer writer_;
  std::vector<std::unique_ptr<TrackJoiner>> joiners_;
  std::map<uint32_t, std::unique_ptr<TrackCutter>> converters_;  // for the tracks of this part that become PCM
  // These cues of later parts have been merged into an earlier cue, and are skipped when their part is copied.
  std::vector<std::pair<size_t, TrackPacket>> merged_;
  Origin origin_;  // Its unknown chunks are those that wait for the next frame.
  ReportCounter counter_{report_};
  size_t partIndex_ = 0;  // the index of the part that is being copied
  SideData overrides_;    // the side data that its frames must carry
  Frame frame_;           // the last frame that was written
};

}  // namespace

void joinFiles(const JoinOptions& options, const Context& context, Report& report) {
  context.guard.check(report.output);
  std::vector<JoinPart> parts;
  parts.reserve(options.inputs.size());
  for (const std::string& input : options.inputs) parts.emplace_back(input, options.tracks);
  matchLosslessSound(parts);
  placeParts(parts, options.keepGaps, report);
  Joiner(std::move(parts), context, report).run(options.tracks);
}

}  // namespace rdv
