#include "container/writer.h"

#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "container/format/bodies.h"
#include "container/format/chunk.h"
#include "container/format/closing.h"
#include "container/format/extras.h"
#include "container/format/times.h"

namespace rdv {

using container::Bytes;
using container::ChunkType;

namespace {

constexpr size_t kBufferBytes = size_t{256} << 10;
constexpr size_t kAttachmentPieceBytes = size_t{16} << 20;
// In microseconds. This is twice the error with which a recorder compares the wall clock with its own.
constexpr int64_t kMinWallClockJump = 10'000;

[[noreturn]] void refuse(std::string_view cause) {
  throw Error(ErrorKind::kFailed, "cannot store this in an .rdv file: " + std::string(cause));
}

void refuseUnless(bool holds, std::string_view cause) {
  if (!holds) refuse(cause);
}

}  // namespace

class Writer::State {
 public:
  State(ByteSink& sink, const Metadata& metadata) : sink_(sink), partWallClock_(metadata.wallClock) {
    nextSync_.tracks = metadata.tracks;
    nextSync_.trackBases.resize(metadata.tracks.size());
    index_.trackPackets.resize(metadata.tracks.size());
    putHead(fields_, metadata);
    refuseIfRejected([&] { container::parseHead(fields_.bytes()); });
    buffer_.raw(kSignature);
    emit(ChunkType::kHead);
    emitHeadExtras(metadata);
  }

  void describe(CodecId codec, const VideoDescription& video) {
    expectOpen();
    if (pictureBytes_ != 0 && codec == nextSync_.codec && video == nextSync_.video) return;
    container::Sync trial = nextSync_;
    trial.codec = codec;
    trial.video = video;
    refuseIfRejected([&] {
      container::FieldWriter body;
      putSync(body, trial);
      container::parseSync(body.bytes());
    });
    nextSync_ = std::move(trial);
    pictureBytes_ = video.format.bytes();
    needsKey_ = true;
  }

  void writeFrame(const Packet& packet, FrameTime time, const FrameExtras& extras, std::optional<int64_t> wallClock) {
    expectOpen();
    refuseUnless(pictureBytes_ != 0, "a frame comes before its description");
    refuseUnless(packet.kind == FrameKind::kKey || !needsKey_, "a key frame is needed here");
    refuseUnless(packet.data.size() <= maxPacketBytes(pictureBytes_), "a frame is larger than its picture can need");
    refuseUnless(packet.kind != FrameKind::kRepeat || (packet.data.empty() && packet.digest == digest_),
                 "a repeat differs from the frame before");
    emitUnknown(extras.unknownChunks);
    if (wallClock && !partStarts_) followWallClock(*wallClock, time.pts, packet.kind);
    // Each key frame states its side data again, since a reader forgets that after damage.
    const bool restates = packet.kind == FrameKind::kKey && extras.sideData;
    if (restates || !extras.hasSameSideData(extras_)) emitSideData(extras, false);
    if (packet.kind == FrameKind::kKey) {
      emitRepeats();
      emitSyncChunk(time, packet.digest);
      fields_.signedVarint(time.duration);
      emitPicture(ChunkType::kKey, packet);
      if (restates) emitSideData(extras, true);
    } else {
      pendingTimes_.push_back(time);
      if (packet.kind == FrameKind::kDelta) {
        putPendingTimes();
        emitPicture(ChunkType::kDelta, packet);
      }
      if (pendingTimes_.size() == container::kMaxFramesInChunk) emitRepeats();
    }
    container::addFrame(index_, packet.kind, time, extras);
    for (const TrackPacket& early : std::exchange(earlyPackets_, {})) writeTrackPacket(early);
  }

  void writeTrackPacket(const TrackPacket& packet) {
    expectOpen();
    refuseUnless(packet.track < nextSync_.tracks.size(), "a packet belongs to no track");
    if (index_.frames == 0) {
      earlyPackets_.push_back(packet);
      return;
    }
    emitRepeats();
    refuseIfRejected([&] { putTrackFields(fields_, packet, lastSync_.trackBases[packet.track]); });
    emit(ChunkType::kTrack, packet.data);
    ++index_.trackPackets[packet.track];
  }

  void startPart(std::optional<int64_t> wallClock) {
    expectOpen();
    partWallClock_ = wallClock;
    partStarts_ = true;
    needsKey_ = true;
  }

  void flush() {
    if (failure_) std::rethrow_exception(failure_);
    emitRepeats();
    drain();
  }

  void finish(const Origin& origin) {
    expectOpen();
    refuseUnless(index_.frames > 0, "there is no frame");
    emitRepeats();
    emitUnknown(origin.unknownChunks);
    if (!index_.marks.empty()) {
      container::putMarkList(fields_, bytes(), index_.marks);
      emit(ChunkType::kMarkList);
    }
    if (!origin.leftOut.empty()) {
      refuseIfRejected([&] { container::putOmissions(fields_, origin.leftOut); });
      emit(ChunkType::kOmissions);
    }
    index_.origin = origin;
    putClosing(fields_, {bytes(), runningChecksum_, index_});
    emit(ChunkType::kClosing);
    finished_ = true;
    drain();
  }

  [[nodiscard]] uint64_t bytes() const { return sentBytes_ + buffer_.bytes().size(); }
  [[nodiscard]] int64_t frames() const { return index_.frames; }

 private:
  void expectOpen() const {
    if (failure_) std::rethrow_exception(failure_);
    refuseUnless(!finished_, "the file is finished");
  }

  // The writer validates its input by running the format's own serialisers and parsers, so that each rule is written
  // once and nothing is stored that a reader would reject. They report a broken rule as ErrorKind::kDamaged, but here
  // no file is damaged, so this catches the error and throws it again as ErrorKind::kFailed.
  template <class Step>
  void refuseIfRejected(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      fields_.clear();  // Otherwise the half-written body would become the start of the next chunk.
      refuse(error.cause());
    }
  }

  void emitHeadExtras(const Metadata& metadata) {
    if (!metadata.videoParameters.empty() || !metadata.videoSideData.empty()) {
      refuseIfRejected([&] { container::putVideoProperties(fields_, metadata); });
      emit(ChunkType::kVideoProperties);
    }
    for (uint32_t track = 0; track < metadata.tracks.size(); ++track) {
      if (metadata.tracks[track].kind != TrackKind::kAttachment) continue;
      nextSync_.tracks[track].setup = {};
      for (Bytes rest = metadata.tracks[track].setup; !rest.empty();) {
        const Bytes piece = rest.first(std::min(rest.size(), kAttachmentPieceBytes));
        container::putAttachmentFields(fields_, track);
        emit(ChunkType::kAttachment, piece);
        rest = rest.subspan(piece.size());
      }
    }
    emitUnknown(metadata.unknownChunks);
  }

  void emitUnknown(const std::vector<UnknownChunk>& chunks) {
    for (const UnknownChunk& chunk : chunks) {
      const ChunkType type{chunk.type};
      refuseUnless(isOptional(type) && !isKnown(type),
                   "a chunk that is carried along must be of an unknown, optional type");
      emitRepeats();
      emit(type, chunk.body);
    }
  }

  void followWallClock(int64_t wallClock, int64_t pts, FrameKind kind) {
    const std::optional<int64_t> expected = lastSync_.wallClockAt(pts, nextSync_.video.timeBase);
    const int64_t jump = container::wrappingSub(wallClock, expected.value_or(0));
    if (expected && jump > -kMinWallClockJump && jump < kMinWallClockJump) return;
    if (kind == FrameKind::kKey) return startPart(wallClock);
    if (!expected) return;
    emitRepeats();
    fields_.signedVarint(wallClock);
    emit(ChunkType::kWallClock);
    lastSync_.wallClock = container::wrappingAdd(*lastSync_.wallClock, jump);
  }

  void emitSideData(const FrameExtras& extras, bool restated) {
    emitRepeats();
    refuseIfRejected([&] {
      container::putFrameSideData(fields_, {restated, extras.sideData ? *extras.sideData : SideData()});
    });
    emit(ChunkType::kFrameSideData);
    extras_.sideData = extras.sideData;
  }

  void emitSyncChunk(FrameTime time, uint64_t digest) {
    if (partStarts_) partFirstFrame_ = index_.frames;
    link_ = nextSync_.link = container::linkForKey(digest, index_.frames - partFirstFrame_);
    nextSync_.frame = index_.frames;
    nextSync_.pts = time.pts;
    nextSync_.wallClock = partStarts_ ? partWallClock_ : lastSync_.wallClockAt(time.pts, nextSync_.video.timeBase);
    if (partStarts_)
      nextSync_.trackBases = container::trackBasesAt(time.pts, nextSync_.video.timeBase, nextSync_.tracks);
    const uint64_t offset = bytes();
    putSync(fields_, nextSync_);
    emit(ChunkType::kSync);
    addKey(index_, nextSync_, offset);
    lastSync_ = nextSync_;
    timeCoder_ = container::TimeCoder(time);
    partStarts_ = false;
    needsKey_ = false;
  }

  void emitPicture(ChunkType type, const Packet& packet) {
    fields_.fixed(packet.digest, sizeof packet.digest);
    emit(type, packet.data);
    digest_ = packet.digest;
  }

  void putPendingTimes() {
    timeCoder_.write(fields_, pendingTimes_);
    pendingTimes_.clear();
  }

  void emitRepeats() {
    if (pendingTimes_.empty()) return;
    putPendingTimes();
    emit(ChunkType::kRepeats);
  }

  // Writes a chunk whose body is `fields_` followed by `data`, and empties `fields_`.
  void emit(ChunkType type, Bytes data = {}) {
    if (fields_.bytes().size() + data.size() > maxBodyBytes(type, pictureBytes_)) {
      fields_.clear();
      refuse("a chunk is larger than the format allows");
    }
    const uint32_t checksum =
        data.size() < kBufferBytes ? appendChunk(buffer_, type, fields_.bytes(), data, link_) : sendChunk(type, data);
    if (isVideo(type)) link_ = checksum;
    runningChecksum_ = container::updateRunningChecksum(runningChecksum_, checksum);
    fields_.clear();
    if (buffer_.bytes().size() >= kBufferBytes) drain();
  }

  // Writes a large chunk, passing `data` to the sink without copying it into the buffer. Returns the checksum.
  uint32_t sendChunk(ChunkType type, Bytes data) {
    const uint32_t checksum = beginChunk(buffer_, type, fields_.bytes(), data, link_);
    drain();
    send(data);
    buffer_.fixed(checksum, container::kChecksumBytes);
    drain();
    return checksum;
  }

  void drain() {
    if (buffer_.bytes().empty()) return;
    send(buffer_.bytes());
    buffer_.clear();
  }

  // A sink that throws has taken an unknown number of bytes, so none may follow. Later calls throw its error again.
  void send(Bytes bytes) {
    try {
      sink_.write(bytes);
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
    sentBytes_ += bytes.size();
  }

  ByteSink& sink_;
  std::exception_ptr failure_;
  container::FieldWriter buffer_;  // chunks that the sink has not been given yet
  container::FieldWriter fields_;  // the body of the chunk being built
  uint64_t sentBytes_ = 0;
  uint64_t runningChecksum_ = 0;
  uint32_t link_ = 0;  // seeds the checksum of the next video chunk
  Index index_;

  container::Sync lastSync_;
  container::Sync nextSync_;
  uint64_t pictureBytes_ = 0;  // 0 before the first description
  std::optional<int64_t> partWallClock_;
  bool partStarts_ = true;
  int64_t partFirstFrame_ = 0;
  bool needsKey_ = true;
  bool finished_ = false;

  container::TimeCoder timeCoder_;
  uint64_t digest_ = 0;                    // of the last frame
  FrameExtras extras_;                     // of the last frame
  std::vector<FrameTime> pendingTimes_;    // times not yet written; repeats go into the next delta chunk if possible
  std::vector<TrackPacket> earlyPackets_;  // those given before the first frame
};

Writer::Writer(ByteSink& sink, const Metadata& metadata) : state_(std::make_unique<State>(sink, metadata)) {}
Writer::~Writer() = default;

void Writer::describe(CodecId codec, const VideoDescription& video) { state_->describe(codec, video); }
void Writer::writeFrame(const Packet& packet, FrameTime time, const FrameExtras& extras,
                        std::optional<int64_t> wallClock) {
  state_->writeFrame(packet, time, extras, wallClock);
}
void Writer::writeTrackPacket(const TrackPacket& packet) { state_->writeTrackPacket(packet); }
void Writer::startPart(std::optional<int64_t> wallClock) { state_->startPart(wallClock); }
void Writer::flush() { state_->flush(); }
void Writer::finish(const Origin& origin) { state_->finish(origin); }
uint64_t Writer::bytes() const { return state_->bytes(); }
int64_t Writer::frames() const { return state_->frames(); }

}  // namespace rdv
