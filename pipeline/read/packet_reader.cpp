#include "pipeline/read/packet_reader.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/error_handling.h"

namespace rdv {
namespace {

// If damage prevents reading the tracks from the start of the file, they are read from this long before the key frame.
constexpr double kMaxTrackLeadSeconds = 2;
// Frames that are not wanted wait until a wanted one needs them, but only up to this size. Between the ticks of
// a constant rate the limit is higher, because whole groups are then likely to be dropped.
constexpr size_t kMaxDeferredBytes = size_t{16} << 20;
constexpr size_t kMaxBytesBetweenTicks = size_t{128} << 20;

// Returns the key frame from which the next wanted frame is decoded, as seen from a frame that is not past.
const KeyPoint& nextKey(const Index& index, const Cutter& cutter, int64_t number, Nanoseconds start) {
  const Selection& selection = cutter.selection();
  if (!selection.needsEnd(start)) return index.keyForFrame(selection.nextNumber(number));
  // Timestamps may go backwards by up to kMaxBackwardStep, so the frame that shows at this time may be stored before a
  // key frame with an earlier timestamp.
  return index.keyForSeconds(toSeconds(selection.nextTime(start), kNanosecondTimeBase) -
                             toSeconds(kMaxBackwardStep, kMicrosecondTimeBase));
}

class PacketReader {
 public:
  PacketReader(const RdvFile& file, Cutter& cutter, BatchLimits limits,
               const std::function<bool(PacketBatch&)>& deliver)
      : demuxer_(file.decoder().demuxer()),
        reader_(file.reader()),
        cutter_(cutter),
        limits_(limits),
        deliver_(deliver) {
    const FileSummary* summary = file.summary();
    if (summary && !summary->index.keys.empty() && !cutter.selection().whole()) index_ = &summary->index;
  }

  void run() {
    std::optional<Error> failure;
    try {
      seekAhead(0, 0);
      while (continuing_ && step()) {
        const bool waiting = !reader_.seekable() && !reader_.ready();
        if (waiting || full()) flush();
      }
    } catch (const Error& error) {
      // Damage after the last wanted frame does not matter to a job that wants only pictures.
      if (!hasLastFrame_ || !isBadData(error)) failure = error;
    }
    resolveHeld(std::nullopt);
    cutter_.finish(emit_);
    flush();
    if (failure) throw Error(*failure);
  }

 private:
  // A frame with its own copy of its packet.
  struct KeptFrame {
    Frame frame;
    CodecId codec = CodecId::kScreen;
    std::vector<uint8_t> data;
  };

  // Reads one item, and returns false at the end of the input or of the selection.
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
      if (seekTarget_ == nullptr || !isBadData(error)) throw;
      const KeyPoint& key = *std::exchange(seekTarget_, nullptr);
      cutter_.warn("the tracks may lack something that began before the part: " + error.cause());
      reader_.seek(key, index_->keyForSeconds(index_->elapsedSeconds(key) - kMaxTrackLeadSeconds));
      return demuxer_.next();
    }
  }

  // Returns whether to read on.
  bool addFrame(const CodedFrame& coded) {
    const Frame& frame = coded.frame;
    seekTarget_ = nullptr;
    cutter_.setOrigin(frame.time.pts, *frame.video);
    resolveHeld(frame.start);
    if (cutter_.isPast(frame)) return !cutter_.notePastFrame(frame);
    if (!cutter_.keepsPackets() && seekAhead(frame.number, frame.start)) return true;
    if (frame.kind == FrameKind::kKey) dropDeferred();
    if (cutter_.needsNext(frame) || cutter_.filtersTicks()) {
      held_ = {frame, coded.codec, {coded.packet.data.begin(), coded.packet.data.end()}};
    } else {
      resolve(frame, coded.codec, coded.packet.data, std::nullopt);
    }
    const Selection& selection = cutter_.selection();
    hasLastFrame_ =
        !cutter_.keepsPackets() && !selection.frames.empty() && frame.number + 1 == selection.frames.back().end;
    return !hasLastFrame_ || held_;
  }

  void resolveHeld(std::optional<Nanoseconds> next) {
    if (!held_) return;
    KeptFrame kept = *std::exchange(held_, std::nullopt);
    resolve(std::move(kept.frame), kept.codec, kept.data, next);
  }

  // Passes the frame on if it is wanted, and otherwise defers it.
  void resolve(Frame frame, CodecId codec, std::span<const uint8_t> data, std::optional<Nanoseconds> next) {
    if (!cutter_.selectFrame(frame, cutter_.needsNext(frame) ? next : std::nullopt)) {
      defer(frame, codec, data);
      if (deferredBytes_ > kMaxDeferredBytes) passDeferred();
    } else if (cutter_.needsPixels(frame, deferredBytes_ > kMaxBytesBetweenTicks ? std::nullopt : next)) {
      passDeferred();
      pass(frame, codec, data, true);
    } else {
      // A repeat takes the frame's place, so that later stages see the same times and counts at no cost.
      defer(frame, codec, data);
      frame.kind = FrameKind::kRepeat;
      frame.digest = lastDigest_;
      pass(frame, codec, {}, true);
    }
    cutter_.release(emit_);
  }

  void defer(const Frame& frame, CodecId codec, std::span<const uint8_t> data) {
    if (frame.kind == FrameKind::kRepeat) return;  // No later frame depends on a repeat.
    deferred_.push_back({frame, codec, {data.begin(), data.end()}});
    deferredBytes_ += sizeof(KeptFrame) + data.size();
  }

  void passDeferred() {
    for (const KeptFrame& kept : deferred_) pass(kept.frame, kept.codec, kept.data, false);
    dropDeferred();
  }

  void dropDeferred() {
    deferred_.clear();
    deferredBytes_ = 0;
  }

  void pass(const Frame& frame, CodecId codec, std::span<const uint8_t> data, bool wanted) {
    if (full() || (batch_.video && batch_.video != frame.video)) flush();
    batch_.codec = codec;
    lastDigest_ = frame.digest;
    batch_.add(frame, {frame.kind, frame.digest, data}).wanted = wanted;
  }

  // Seeks if the next wanted frame's key frame lies ahead of this frame, and returns whether it did.
  bool seekAhead(int64_t number, Nanoseconds start) {
    if (index_ == nullptr) return false;
    const KeyPoint& key = nextKey(*index_, cutter_, number, start);
    if (key.frame <= std::max(number, lastSeekFrame_)) return false;
    lastSeekFrame_ = key.frame;
    if (!cutter_.keepsPackets()) {
      reader_.seek(key);
      return true;
    }
    // The tracks are still read from the start of the file, because a subtitle may have begun at any time, and only the
    // packets before an audio sample tell its exact position.
    cutter_.skipTo(cutter_.sinceOrigin(key.pts, index_->spans[key.span].video.timeBase));
    reader_.seek(key, index_->keys.front());
    seekTarget_ = &key;
    return true;
  }

  void addPacket(TrackPacket&& packet) {
    if (full()) flush();
    batch_.add(std::move(packet));
  }

  [[nodiscard]] bool full() const { return batch_.entries.size() >= limits_.entries || batch_.bytes >= limits_.bytes; }

  void flush() {
    if (continuing_ && !batch_.entries.empty()) continuing_ = deliver_(batch_);
    batch_.clear();
  }

  Demuxer& demuxer_;
  Reader& reader_;
  Cutter& cutter_;
  BatchLimits limits_;
  const std::function<bool(PacketBatch&)>& deliver_;
  const Index* index_ = nullptr;  // null unless seeking is possible and useful
  PacketBatch batch_;
  PacketCallback emit_ = std::bind_front(&PacketReader::addPacket, this);
  // These frames are not wanted, and are decoded only if a wanted one follows before the next key frame.
  std::deque<KeptFrame> deferred_;
  size_t deferredBytes_ = 0;
  uint64_t lastDigest_ = 0;               // of the last frame that was passed on
  std::optional<KeptFrame> held_;         // the frame that waits for the next frame to tell how long it shows
  int64_t lastSeekFrame_ = 0;             // the number of the key frame of the latest seek
  const KeyPoint* seekTarget_ = nullptr;  // the target of a seek, while the track packets before it are being read
  bool hasLastFrame_ = false;             // whether the last selected frame has been read, and no track needs more
  bool continuing_ = true;                // false once `deliver_` has asked to stop
};

}  // namespace

void readPackets(const RdvFile& file, Cutter& cutter, BatchLimits limits,
                 const std::function<bool(PacketBatch&)>& deliver) {
  PacketReader(file, cutter, limits, deliver).run();
}

}  // namespace rdv
