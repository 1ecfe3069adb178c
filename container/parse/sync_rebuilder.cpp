#include "container/parse/sync_rebuilder.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "container/format/description.h"

namespace rdv::container {
namespace {

constexpr uint64_t kMaxSkippedChunkBytes = 64 << 20;

// Runs a parser on bytes that may be damaged, and returns nothing if it throws.
template <class Parse>
auto tryParsing(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Moves on to the next header of one of these two types. Returns false at the end of the recording.
bool findHeader(ChunkInput& input, ChunkType type, ChunkType otherType) {
  while (!input.peek(1).empty() && !input.atSignature()) {
    const std::optional<ChunkHeader> header = parseHeader(input.peek(kMaxHeaderBytes));
    if (header && header->type == ChunkType::kHead) return false;
    if (header && (header->type == type || header->type == otherType)) return true;
    // Bytes may be missing from a chunk, so its length is trusted only if another header follows it.
    const size_t length = header && header->chunkBytes() <= kMaxSkippedChunkBytes ? toSize(header->chunkBytes()) : 0;
    const Bytes bytes = input.peek(length + kMaxHeaderBytes);
    if (length > 0 && bytes.size() > length && parseHeader(bytes.subspan(length))) {
      input.skip(length);
    } else if (!input.resync()) {
      return false;
    }
  }
  return false;
}

bool startsPart(const Sync& sync) {
  return sync.trackBases == trackBasesAt(sync.pts, sync.video.timeBase, sync.tracks);
}

// Parses the track list at the end of a sync chunk. No checksum covers the guess, so codec names must look plausible.
std::vector<Track> parseTracks(Bytes bytes, size_t count) {
  FieldReader in(bytes);
  require(in.varint() == count, "the number of tracks differs");
  std::vector<Track> tracks(count);
  for (Track& track : tracks) {
    track = getTrack(in, kFormatVersion);
    in.signedVarint();
    const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    require(track.codec.size() > 2 && std::ranges::all_of(track.codec, isInName), "a codec has no name");
  }
  return tracks;
}

}  // namespace

void SyncRebuilder::lookAhead(uint64_t offset) {
  if (offset < searchedFrom_ || offset >= searchedTo_) {
    searchedFrom_ = offset;
    ChunkInput input(source_);
    input.moveTo(offset);
    later_.reset();
    while (!later_ && findHeader(input, ChunkType::kSync, ChunkType::kClosing) &&
           ChunkType{input.buffered()[0]} == ChunkType::kSync) {
      const std::optional<Sync> sync = tryParsing([&] { return parseSync(input.peekChunk(0, 0).body); });
      if (sync) later_ = {input.position(), *sync};
      input.skip(1);
    }
    searchedTo_ = input.position();
  }
  if (!std::exchange(searchedForClosing_, true)) findClosing(offset);
}

// This searches forwards, not from the end of the file, because bytes may be missing or another file may follow.
void SyncRebuilder::findClosing(uint64_t offset) {
  ChunkInput input(source_);
  input.moveTo(offset);
  if (!findHeader(input, ChunkType::kClosing, ChunkType::kClosing)) return;
  if (std::optional<Closing> closing = tryParsing([&] { return parseClosing(input.peekChunk(0, 0).body); })) {
    closingShift_ = input.position() - closing->offset;
    index_ = std::move(closing->index);
  }
}

Sync SyncRebuilder::syncFromIndex(const KeyPoint& key) const {
  const FormatSpan& span = index_->spans[key.span];
  return {.frame = key.frame, .pts = key.pts, .codec = span.codec, .video = span.video};
}

// Returns the index entry for the key chunk at `keyOffset`, or null. Bytes may have been lost or inserted before that
// chunk or after it. So the index's offsets are tried first with the shift that the next intact sync or closing chunk
// shows, and then as they are.
const KeyPoint* SyncRebuilder::findIndexEntry(uint64_t keyOffset, int64_t firstFrame, uint64_t& syncOffset) const {
  const uint64_t laterShift = later_ ? later_->offset - index_->keyForFrame(later_->sync.frame).offset : closingShift_;
  for (const uint64_t shift : {laterShift, uint64_t{0}}) {
    const auto after = std::ranges::lower_bound(index_->keys, keyOffset - shift, {}, &KeyPoint::offset);
    if (after == index_->keys.begin()) continue;
    const KeyPoint& key = *(after - 1);
    if (key.frame < firstFrame || (later_ && key.frame >= later_->sync.frame)) continue;
    syncOffset = std::min(key.offset + shift, keyOffset);
    return &key;
  }
  return nullptr;
}

// Guesses a sync chunk without an index, assuming that its group continues where the previous one ended. The first
// group is assumed to start at the first track's base, or at time 0 if there are no tracks.
std::optional<Sync> SyncRebuilder::guessSyncWithoutIndex(const Parser& parser) const {
  const std::optional<Sync>& earlier = parser.sync();
  if (!parser.readsFromStart() || (!earlier && !later_)) return std::nullopt;
  const Sync& model = earlier ? *earlier : later_->sync;
  if (later_ && (later_->sync.codec != model.codec || later_->sync.video != model.video)) return std::nullopt;
  Sync sync{.frame = parser.nextFrame(), .pts = parser.nextPts(), .codec = model.codec, .video = model.video};
  if (!earlier && !model.tracks.empty()) {
    sync.pts = rescaleUp(model.trackBases[0], model.tracks[0].timeBase, model.video.timeBase);
  }
  return sync;
}

// This is the last resort for a file with one group. The tracks are at the end of the damaged sync chunk, which may
// have survived, so this tries to parse them at each offset where they could start.
std::vector<Track> SyncRebuilder::recoverTracks(uint64_t syncOffset, size_t count) const {
  constexpr size_t kMaxTracksOffset = 512;
  constexpr size_t kBytesToRead = 1 << 20;
  ChunkInput input(source_);
  input.moveTo(syncOffset);
  const Bytes bytes = input.peek(kBytesToRead);
  for (size_t at = 0; count > 0 && at < std::min(bytes.size(), kMaxTracksOffset); ++at) {
    if (auto tracks = tryParsing([&] { return parseTracks(bytes.subspan(at), count); })) return *tracks;
  }
  // Without a description, the tracks' packets can be kept but not played.
  return std::vector<Track>(count, Track{.kind = TrackKind::kData, .codec = kUnknownCodec});
}

std::optional<Sync> SyncRebuilder::forKey(ChunkInput& input, const Parser& parser, uint64_t damageStart,
                                          uint64_t& offset) {
  lookAhead(input.position());
  offset = damageStart;
  const KeyPoint* key = index_ ? findIndexEntry(input.position(), parser.nextFrame(), offset) : nullptr;
  std::optional<Sync> sync = key != nullptr ? syncFromIndex(*key)
                             : index_       ? std::nullopt
                                            : guessSyncWithoutIndex(parser);
  const std::optional<Sync>& earlier = parser.sync();
  if (!sync || (parser.readsFromStart() && earlier && earlier->frame == sync->frame)) return std::nullopt;

  const ChunkHeader header = *parseHeader(input.peek(kMaxHeaderBytes));
  if (header.bodyBytes > maxBodyBytes(ChunkType::kKey, sync->video.format.bytes())) return std::nullopt;
  const Bytes chunk = input.peek(header.chunkBytes());
  const std::optional<uint64_t> digest = tryParsing([&] {
    FieldReader in(chunk.subspan(header.headerBytes));
    in.signedVarint();
    return in.fixed(sizeof(uint64_t));
  });
  // The link depends on the frame with which the part starts. That is this frame or the start of the current part. The
  // former is tried only at frame 0, or if the index confirms the frame number.
  const auto passesWithPartStart = [&](int64_t partFirst) {
    sync->link = linkForKey(*digest, sync->frame - partFirst);
    // Reject a misplaced key chunk that belongs to an intact sync chunk which was read earlier.
    return !parser.isMissingKeyChunk(sync->link) && checkedChunk(chunk, header, sync->link);
  };
  const bool newPart = digest && (key != nullptr || sync->frame == 0) && passesWithPartStart(sync->frame);
  if (!newPart && !(digest && passesWithPartStart(parser.partFirstFrame()))) return std::nullopt;

  const Sync* other = earlier ? &*earlier : later_ ? &later_->sync : nullptr;
  sync->tracks = other != nullptr ? other->tracks : recoverTracks(offset, index_->trackPackets.size());
  if (newPart || other == nullptr) {
    const Sync first = newPart ? *sync : syncFromIndex(index_->keys.front());
    sync->trackBases = trackBasesAt(first.pts, first.video.timeBase, sync->tracks);
  } else {
    sync->trackBases = other->trackBases;
  }
  if (other != nullptr && !(newPart && earlier)) sync->wallClock = other->wallClockAt(sync->pts, sync->video.timeBase);
  return sync;
}

std::optional<Sync> SyncRebuilder::forTracks(uint64_t offset) {
  lookAhead(offset);
  if (!index_ && !later_) return std::nullopt;
  Sync sync = later_ ? later_->sync : syncFromIndex(index_->keys.front());
  sync.frame = 0;
  if (!index_) return sync;
  const Sync first = syncFromIndex(index_->keys.front());
  if (!later_)
    sync.tracks =
        recoverTracks(std::min(index_->keys.front().offset + closingShift_, offset), index_->trackPackets.size());
  if (!later_ || startsPart(later_->sync)) sync.trackBases = trackBasesAt(first.pts, first.video.timeBase, sync.tracks);
  return sync;
}

}  // namespace rdv::container
