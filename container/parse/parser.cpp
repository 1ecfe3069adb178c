#include "container/parse/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "container/format/closing.h"
#include "container/format/extras.h"

namespace rdv::container {
namespace {

constexpr const char* kOutOfPlace = "a chunk is missing or out of place";

Packet getPicture(FieldReader& in, FrameKind kind, uint64_t pictureBytes) {
  const Packet packet{kind, in.fixed(sizeof packet.digest), in.rest()};
  require(packet.data.size() <= maxPacketBytes(pictureBytes), "a frame is larger than its picture can need");
  return packet;
}

}  // namespace

void Parser::accept(const Chunk& chunk) {
  const ChunkType type = chunk.header.type;
  require((type == ChunkType::kKey) == (expected_ == Expected::kKey) || (type == ChunkType::kSync && afterGap()),
          kOutOfPlace);
  require(hasHead_ || !unbroken_ || type == ChunkType::kHead, kOutOfPlace);
  switch (type) {
    case ChunkType::kHead:
      acceptHead(chunk);
      break;
    case ChunkType::kSync:
      acceptSync(chunk);
      break;
    case ChunkType::kKey:
      acceptKey(chunk);
      break;
    case ChunkType::kDelta:
    case ChunkType::kRepeats:
      acceptLinked(chunk);
      break;
    case ChunkType::kTrack:
      acceptTrack(chunk);
      break;
    case ChunkType::kClosing:
      acceptClosing(chunk);
      break;
    case ChunkType::kAttachment:
      acceptAttachment(chunk);
      break;
    case ChunkType::kVideoProperties:
      require(!sync_, kOutOfPlace);
      parseVideoProperties(chunk.body, metadata_);
      break;
    case ChunkType::kFrameSideData:
      acceptFrameSideData(chunk);
      break;
    case ChunkType::kOmissions:
      leftOut_ = parseOmissions(chunk.body);
      break;
    case ChunkType::kWallClock:
      acceptWallClock(chunk);
      break;
    case ChunkType::kMarkList:
      break;  // The frames themselves have told their marks.
    default:
      acceptUnknown(chunk);
  }
  runningChecksum_ = updateRunningChecksum(runningChecksum_, chunk.checksum);
}

void Parser::acceptHead(const Chunk& chunk) {
  require(!hasHead_ && !sync_, kOutOfPlace);
  metadata_ = parseHead(chunk.body);
  hasHead_ = true;
}

void Parser::acceptSync(const Chunk& chunk) {
  Sync sync = parseSync(chunk.body);
  checkFrameNumber(sync.frame);
  if (sync_) {
    require(sync.tracks == sync_->tracks, "the tracks change within the file");
  } else {
    require(!unbroken_ || sync.tracks.size() == metadata_.tracks.size(), "the tracks change within the file");
    // Merge the tracks of the first sync chunk with the tags and attached files that came before it.
    std::vector<Track> tagged = std::exchange(metadata_.tracks, sync.tracks);
    tagged.resize(sync.tracks.size());
    for (size_t i = 0; i < tagged.size(); ++i) {
      Track& track = metadata_.tracks[i];
      track.tags = std::move(tagged[i].tags);
      if (track.kind == TrackKind::kAttachment) track.setup = std::move(tagged[i].setup);
    }
    metadata_.wallClock = sync.wallClock;
    index_.trackPackets.resize(sync.tracks.size());
    latestTrackTimes_.assign(sync.tracks.size(), INT64_MIN);
  }
  pictureBytes_ = sync.video.format.bytes();
  link_ = sync.link;
  sync_ = std::move(sync);
  syncOffset_ = chunk.offset;
  syncChecksum_ = chunk.checksum;
  duplicateBases_.reset();
  nextWallClock_.reset();
  wallClockJump_ = 0;
  expected_ = Expected::kKey;
}

void Parser::acceptKey(const Chunk& chunk) {
  FieldReader in(chunk.body);
  const FrameTime time{sync_->pts, in.signedVarint()};
  const Packet packet = getPicture(in, FrameKind::kKey, pictureBytes_);
  if (indexing_) {
    addKey(index_, *sync_, syncOffset_);
    syncChecksums_.push_back(syncChecksum_);
  }
  // This inverts linkForKey: the link minus the digest is the frame's number within its part.
  partFirstFrame_ = sync_->frame - (sync_->link - static_cast<uint32_t>(packet.digest));
  nextFrame_ = sync_->frame;
  keyBytes_ = chunk.header.chunkBytes();
  timeCoder_ = TimeCoder(time);
  times_.assign(1, time);
  beginFrames(chunk, packet);
}

void Parser::acceptLinked(const Chunk& chunk) {
  require(expected_ == Expected::kLinked, kOutOfPlace);
  FieldReader in(chunk.body);
  TimeCoder coder = timeCoder_;
  coder.read(in, spareTimes_);
  const Packet packet = chunk.header.type == ChunkType::kDelta ? getPicture(in, FrameKind::kDelta, pictureBytes_)
                                                               : Packet{FrameKind::kRepeat, lastPacket_.digest};
  in.expectEnd();
  timeCoder_ = coder;
  times_.swap(spareTimes_);
  beginFrames(chunk, packet);
}

void Parser::beginFrames(const Chunk& chunk, const Packet& last) {
  repeatDigest_ = lastPacket_.digest;
  lastPacket_ = last;
  taken_ = 0;
  link_ = chunk.checksum;
  expected_ = Expected::kLinked;
  gapBytes_.reset();
  duplicateBases_.reset();
  for (size_t i = 0; indexing_ && i < times_.size(); ++i) addFrame(index_, packetAt(i).kind, times_[i], extras_);
}

void Parser::acceptTrack(const Chunk& chunk) {
  require(sync_.has_value(), kOutOfPlace);
  TrackPacket packet = parseTrackPacket(chunk.body, duplicateBases_ ? *duplicateBases_ : sync_->trackBases);
  const int64_t time = packet.dts.value_or(packet.pts.value_or(INT64_MIN));
  int64_t& latest = latestTrackTimes_[packet.track];
  if (duplicateBases_ && time <= latest) return;
  latest = std::max(latest, time);
  trackPacket_ = std::move(packet);
  if (indexing_) ++index_.trackPackets[trackPacket_->track];
}

void Parser::acceptClosing(const Chunk& chunk) {
  Closing closing = parseClosing(chunk.body);
  checkFrameNumber(closing.index.frames);
  const Origin origin = std::exchange(closing.index.origin, {});
  if (unbroken_) {
    require(closing.runningChecksum == runningChecksum_ && closing.offset == chunk.offset, kOutOfPlace);
    closing.index.marks = index_.marks;
    require(closing.index == index_, "the index does not match the frames");
  }
  index_.origin = {origin.stamp, origin.damaged, leftOut_, std::exchange(extras_.unknownChunks, {})};
  nextFrame_ = closing.index.frames;
  gapBytes_.reset();
  closed_ = true;
}

void Parser::acceptAttachment(const Chunk& chunk) {
  const AttachmentPiece piece = parseAttachment(chunk.body);
  require(!sync_ && piece.track < metadata_.tracks.size(), kOutOfPlace);
  std::vector<uint8_t>& file = metadata_.tracks[piece.track].setup;
  file.insert(file.end(), piece.data.begin(), piece.data.end());
}

void Parser::acceptWallClock(const Chunk& chunk) {
  FieldReader in(chunk.body);
  const int64_t wallClock = in.signedVarint();
  in.expectEnd();
  nextWallClock_ = wallClock;
}

std::optional<int64_t> Parser::takeWallClock(int64_t pts) {
  const std::optional<int64_t> sinceKey = sync_->wallClockAt(pts, sync_->video.timeBase);
  if (!sinceKey) return std::nullopt;
  if (nextWallClock_) wallClockJump_ = wrappingSub(*std::exchange(nextWallClock_, std::nullopt), *sinceKey);
  return wrappingAdd(*sinceKey, wallClockJump_);
}

void Parser::acceptFrameSideData(const Chunk& chunk) { setSideData(parseFrameSideData(chunk.body).sideData); }

void Parser::restateSideData(const Chunk& chunk) {
  FrameSideData frame = parseFrameSideData(chunk.body);
  if (frame.restated) setSideData(std::move(frame.sideData));
}

void Parser::setSideData(SideData sideData) {
  extras_.sideData = sideData.empty() ? nullptr : std::make_shared<SideData>(std::move(sideData));
}

void Parser::acceptUnknown(const Chunk& chunk) {
  if (!isOptional(chunk.header.type)) {
    FieldReader in(chunk.body);
    checkVersion(in);
    throw Error(ErrorKind::kDamaged, "a chunk is of no known type");
  }
  (sync_ ? extras_.unknownChunks : metadata_.unknownChunks)
      .push_back({static_cast<uint8_t>(chunk.header.type), {chunk.body.begin(), chunk.body.end()}});
}

void Parser::checkFrameNumber(int64_t frame) const {
  if (frame == nextFrame_ || (afterGap() && frame > nextFrame_)) return;
  throw Error(ErrorKind::kDamaged,
              fmt::format("chunks are missing or out of place: the file goes on at frame {}", frame));
}

Packet Parser::packetAt(size_t position) const {
  return position + 1 == times_.size() ? lastPacket_ : Packet{FrameKind::kRepeat, repeatDigest_};
}

std::optional<Record> Parser::take() {
  if (trackPacket_) return *std::exchange(trackPacket_, std::nullopt);
  if (taken_ == times_.size()) return std::nullopt;
  const FrameTime time = times_[taken_];
  return StoredFrame{.number = nextFrame_++,
                     .time = time,
                     .packet = packetAt(taken_++),
                     .wallClock = takeWallClock(time.pts),
                     .keyOffset = syncOffset_,
                     .extras = {extras_.sideData, std::exchange(extras_.unknownChunks, {})}};
}

void Parser::noteGap(uint64_t bytes) {
  unbroken_ = false;
  gapBytes_ = gapBytes_.value_or(0) + bytes;
  if (bytes > 0) extras_.sideData.reset();  // the gap may have held a change
  if (expected_ == Expected::kKey) keylessLinks_.insert(link_);
  // A gap as large as the key chunk could hide an identical key chunk that starts another group. That group's delta
  // chunks would pass their checksums here but get the wrong frame numbers, so wait for the next sync chunk.
  if (expected_ == Expected::kKey || *gapBytes_ >= keyBytes_) expected_ = Expected::kNone;
}

bool Parser::noteIfDuplicate(const Chunk& chunk, const Sync& sync) {
  const auto key = std::ranges::lower_bound(index_.keys, sync.frame, {}, &KeyPoint::frame);
  if (key == index_.keys.end() || syncChecksums_[key - index_.keys.begin()] != chunk.checksum ||
      sync.tracks != sync_->tracks)
    return false;
  duplicateBases_ = sync.trackBases;
  return true;
}

Origin Parser::origin() const {
  return closed_ ? index_.origin : Origin{.leftOut = leftOut_, .unknownChunks = extras_.unknownChunks};
}

void Parser::restartAt(int64_t frame) {
  unbroken_ = false;
  indexing_ = false;
  closed_ = false;
  gapBytes_.reset();
  expected_ = Expected::kNone;
  nextFrame_ = frame;
  taken_ = times_.size();
  trackPacket_.reset();
  duplicateBases_.reset();
  extras_ = {};
}

}  // namespace rdv::container
