#include "pipeline/read/packet_reader.h"

#include <algorithm>
#include <utility>

#include "core/error_handling.h"

namespace rdv {
namespace {

// How far ahead of its picture a track's packet is looked for if the file is damaged further back.
constexpr double kMaxTrackLeadSeconds = 2;

class PacketReader {
 public:
  PacketReader(const RdvFile& file, Cutter& cutter, BatchLimits limits,
               const std::function<bool(PacketBatch&)>& deliver)
      : demuxer_(file.decoder().demuxer()),
        reader_(file.reader()),
        cutter_(cutter),
        limits_(limits),
        deliver_(deliver) {
    const FileSummary* survey = file.survey();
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
      // Damage after the last wanted frame is no concern of a job that wants only pictures.
      if (!hasLastFrame_ || !isBadData(error)) failure = error;
    }
    judgeHeld(std::nullopt);
    cutter_.finish(emit_);
    flush();
    if (failure) throw Error(*failure);
  }

 private:
  // False at the end.
  bool step() {
    std::optional<Demuxer::Item> item = next();
    if (!item) return false;
    if (const auto* frame = std::get_if<CodedFrame>(&*item)) return addFrame(*frame);
    cutter_.offer(std::get<TrackPacket>(std::move(*item)));
    if (!held_) cutter_.release(emit_);
    return true;
  }

  std::optional<Demuxer::Item> next() {
    try {
      return demuxer_.next();
    } catch (const Error& error) {
      if (leadingTo_ == nullptr || !isBadData(error)) throw;
      const KeyPoint& key = *std::exchange(leadingTo_, nullptr);
      cutter_.warn("the tracks may lack something that began before the part: " + error.cause());
      reader_.seek(key, index_->keyForSeconds(index_->secondsOf(key) - kMaxTrackLeadSeconds));
      return demuxer_.next();
    }
  }

  bool addFrame(const CodedFrame& coded) {
    const Frame& frame = coded.frame;
    leadingTo_ = nullptr;
    cutter_.setOrigin(frame.time.pts, *frame.video);
    judgeHeld(frame.start);
    const Selection& selection = cutter_.selection();
    if (past_ || selection.isPast(frame.number, frame.start)) {
      past_ = true;
      return !cutter_.passed(frame);
    }
    if (!cutter_.keepsPackets() && seekAhead(frame.number, frame.start)) return true;
    if (full() || (batch_.video && batch_.video != frame.video)) flush();
    held_ = batch_.entries.size();
    batch_.codec = coded.codec;
    batch_.add(frame, coded.packet);
    if (!cutter_.needsNext(frame)) judgeHeld(std::nullopt);
    hasLastFrame_ =
        !cutter_.keepsPackets() && !selection.frames.empty() && frame.number + 1 == selection.frames.back().end;
    return !hasLastFrame_ || held_;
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
    if (!cutter_.keepsPackets()) {
      reader_.seek(key);
      return true;
    }
    // A subtitle may have begun at any time, and only the packets before it tell the exact place of a sample.
    cutter_.skipTo(cutter_.sinceOrigin(key.pts, index_->spans[key.span].video.timeBase));
    reader_.seek(key, index_->keys.front());
    leadingTo_ = &key;
    return true;
  }

  void addPacket(TrackPacket&& packet) {
    if (full()) flush();
    batch_.add(std::move(packet));
  }

  [[nodiscard]] bool full() const { return batch_.entries.size() >= limits_.entries || batch_.bytes >= limits_.bytes; }

  void flush() {
    if (going_ && !batch_.entries.empty()) going_ = deliver_(batch_);
    batch_.clear();
  }

  Demuxer& demuxer_;
  Reader& reader_;
  Cutter& cutter_;
  BatchLimits limits_;
  const std::function<bool(PacketBatch&)>& deliver_;
  const Index* index_ = nullptr;  // set where seeking is possible and of use
  PacketBatch batch_;
  PacketCallback emit_ = std::bind_front(&PacketReader::addPacket, this);
  std::optional<size_t> held_;  // the entry that waits for the next frame to tell how long it shows
  int64_t sought_ = 0;
  const KeyPoint* leadingTo_ = nullptr;  // while the track packets before that key frame are read
  bool hasLastFrame_ = false;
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
