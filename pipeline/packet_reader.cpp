#include "pipeline/packet_reader.h"

#include <algorithm>
#include <utility>

namespace rdv {
namespace {

// How far ahead of its picture a track's packet is looked for.
constexpr double kMaxTrackLeadSeconds = 2;

class PacketReader {
 public:
  PacketReader(const RdvFile& file, Cutter& cutter, BatchLimits limits,
               const std::function<bool(PacketBatch&)>& deliver)
      : reader_(file.reader()), cutter_(cutter), limits_(limits), deliver_(deliver) {
    const std::optional<Survey>& survey = file.survey();
    if (survey && !survey->index.keys.empty() && !cutter.selection().whole()) index_ = &survey->index;
  }

  void run() {
    std::optional<Error> failure;
    try {
      seekAhead(0, 0);
      while (going_ && step()) {
        const bool waiting = !reader_.seekable() && !reader_.ready();
        if (!held_ && (waiting || full())) flush();
      }
    } catch (const Error& error) {
      failure = error;
    }
    judgeHeld(std::nullopt);
    cutter_.finish(emit_);
    flush();
    if (failure) throw Error(*failure);
  }

 private:
  // False at the end.
  bool step() {
    std::optional<Record> record = reader_.next();
    if (!record) return false;
    if (const auto* frame = std::get_if<StoredFrame>(&*record)) return addFrame(*frame);
    cutter_.offer(std::get<TrackPacket>(std::move(*record)), emit_);
    return true;
  }

  bool addFrame(const StoredFrame& stored) {
    if (!video_ || (stored.newDescription && (reader_.video() != *video_ || reader_.codec() != codec_))) {
      video_ = std::make_shared<VideoDescription>(reader_.video());
      codec_ = reader_.codec();
    }
    cutter_.setOrigin(stored.time.pts, video_->timeBase);
    const Frame frame{.number = stored.number,
                      .video = video_,
                      .time = stored.time,
                      .start = cutter_.sinceOrigin(stored.time.pts, video_->timeBase),
                      .wallClock = stored.wallClock,
                      .extras = stored.extras};
    judgeHeld(frame.start);
    const Selection& selection = cutter_.selection();
    if (past_ || selection.isPast(frame.number, frame.start)) {
      past_ = true;
      return !cutter_.passed(frame);
    }
    if (seekAhead(frame.number, frame.start)) return true;
    if (full() || (batch_.video && batch_.video != video_)) flush();
    held_ = batch_.entries.size();
    batch_.codec = codec_;
    batch_.add(frame, stored.packet);
    if (!selection.needsEnd(frame.start)) judgeHeld(std::nullopt);
    // Damage after the last wanted frame is no concern of this job.
    const bool last = !selection.frames.empty() && frame.number + 1 == selection.frames.back().end;
    return !last || !cutter_.metadata().tracks.empty();
  }

  void judgeHeld(std::optional<Nanoseconds> next) {
    if (!held_) return;
    PacketBatch::Entry& entry = batch_.entries[*held_];
    held_.reset();
    entry.wanted = cutter_.wants(entry.frame, next);
    cutter_.release(emit_);
  }

  bool seekAhead(int64_t number, Nanoseconds start) {
    if (index_ == nullptr) return false;
    const KeyPoint& key = nextKey(*index_, cutter_, number, start);
    if (key.frame <= std::max(number, sought_)) return false;
    sought_ = key.frame;
    if (cutter_.metadata().tracks.empty()) {
      reader_.seek(key);
    } else {
      reader_.seek(key, index_->keyForSeconds(index_->secondsOf(key) - kMaxTrackLeadSeconds));
    }
    return true;
  }

  [[nodiscard]] bool full() const { return batch_.entries.size() >= limits_.entries || batch_.bytes >= limits_.bytes; }

  void flush() {
    if (going_ && !batch_.entries.empty()) going_ = deliver_(batch_);
    batch_.clear();
  }

  Reader& reader_;
  Cutter& cutter_;
  BatchLimits limits_;
  const std::function<bool(PacketBatch&)>& deliver_;
  const Index* index_ = nullptr;  // set where seeking is possible and of use
  PacketBatch batch_;
  Cutter::Emit emit_ = [this](TrackPacket&& packet) { batch_.add(std::move(packet)); };
  std::shared_ptr<const VideoDescription> video_;
  CodecId codec_ = CodecId::kScreen;
  std::optional<size_t> held_;  // the entry that waits for the next frame to tell how long it shows
  int64_t sought_ = 0;
  bool past_ = false;
  bool going_ = true;
};

}  // namespace

void readPackets(const RdvFile& file, Cutter& cutter, BatchLimits limits,
                 const std::function<bool(PacketBatch&)>& deliver) {
  PacketReader(file, cutter, limits, deliver).run();
}

const KeyPoint& nextKey(const Index& index, const Cutter& cutter, int64_t number, Nanoseconds start) {
  const Selection& selection = cutter.selection();
  if (!selection.needsEnd(start)) return index.keyForFrame(selection.nextNumber(number));
  // A key frame's time may have fallen below that of a frame before it, which is then the one that shows.
  return index.keyForSeconds(toSeconds(selection.nextTime(start), kNanosecond) - toSeconds(kLongestFall, kMicrosecond));
}

}  // namespace rdv
