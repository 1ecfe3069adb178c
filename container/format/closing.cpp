#include "container/format/closing.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "container/format/description.h"
#include "container/format/extras.h"
#include "container/parse/chunk_input.h"

namespace rdv::container {
namespace {

constexpr size_t kRunningChecksumBytes = 8;

// The flags that describe the source.
constexpr unsigned kHasStamp = 1;
constexpr unsigned kSourceDamaged = 2;

void putOrigin(FieldWriter& out, const Origin& origin) {
  out.varint((origin.stamp ? kHasStamp : 0) | (origin.damaged ? kSourceDamaged : 0));
  if (!origin.stamp) return;
  out.varint(origin.stamp->bytes);
  out.signedVarint(origin.stamp->modified);
}

Origin getOrigin(FieldReader& in) {
  const unsigned flags = in.upTo(kHasStamp | kSourceDamaged);
  Origin origin{.damaged = (flags & kSourceDamaged) != 0};
  if ((flags & kHasStamp) != 0) origin.stamp = SourceStamp{in.varint(), in.signedVarint()};
  return origin;
}

void putSpans(FieldWriter& out, const Index& index) {
  out.varint(index.spans.size());
  KeyPoint last;
  auto first = index.keys.begin();
  for (uint32_t spanIndex = 0; spanIndex < index.spans.size(); ++spanIndex) {
    const FormatSpan& span = index.spans[spanIndex];
    putCodec(out, span.codec);
    putVideo(out, span.video);
    out.varint(span.frames);
    out.signedVarint(span.end);
    const std::span keys(first, std::ranges::upper_bound(index.keys, spanIndex, {}, &KeyPoint::span));
    first += std::ssize(keys);
    out.varint(keys.size());
    for (const KeyPoint& key : keys) {
      out.varint(key.offset - last.offset);
      out.varint(key.frame - last.frame);
      out.signedVarint(wrappingSub(key.pts, last.pts));
      last = key;
    }
  }
}

// Reads a format span and its key frames into `index`. No key frame may lie beyond the offset `end`.
void getSpan(FieldReader& in, uint64_t end, Index& index) {
  const auto spanIndex = static_cast<uint32_t>(index.spans.size());
  const int64_t first = index.frames;
  index.spans.push_back({getCodec(in), getVideo(in), in.upTo(kMaxCount - first), in.signedVarint()});
  index.frames += index.spans.back().frames;
  const size_t keys = in.count(index.spans.back().frames);
  require(keys > 0, "the index lacks a key frame");
  for (size_t i = 0; i < keys; ++i) {
    const KeyPoint last = index.keys.empty() ? KeyPoint{} : index.keys.back();
    const KeyPoint key{last.offset + in.varint(end - last.offset), last.frame + in.upTo(index.frames - 1 - last.frame),
                       wrappingAdd(last.pts, in.signedVarint()), spanIndex};
    require(key.offset > last.offset && (i == 0 ? key.frame == first : key.frame > last.frame),
            "the index is out of order");
    index.keys.push_back(key);
  }
}

// Returns the chunk of this type that ends at `end`, found by the length at the end of its body.
std::optional<Chunk> chunkEndingAt(ChunkInput& input, uint64_t end, ChunkType type) {
  constexpr size_t kTailBytes = kTrailingLengthBytes + kChecksumBytes;
  if (end < kTailBytes) return std::nullopt;
  input.moveTo(end - kTailBytes);
  if (input.peek(kTailBytes).size() < kTailBytes) return std::nullopt;
  const uint64_t chunkBytes = chunkBytesWithoutMarker(loadLittleEndian(input.buffered().first(kTrailingLengthBytes)));
  if (chunkBytes > end) return std::nullopt;
  input.moveTo(end - chunkBytes);
  const std::optional<ChunkHeader> header = parseHeader(input.peek(headerPeekBytes(type)));
  if (!header || header->type != type || header->chunkBytes() != chunkBytes) return std::nullopt;
  return input.peekChunk(0, 0);
}

}  // namespace

void putClosing(FieldWriter& out, const Closing& closing) {
  out.varint(closing.offset);
  out.fixed(closing.runningChecksum, kRunningChecksumBytes);
  putSpans(out, closing.index);
  out.varint(closing.index.repeats);
  out.varint(closing.index.trackPackets.size());
  for (const int64_t packets : closing.index.trackPackets) out.varint(packets);
  putOrigin(out, closing.index.origin);
  out.fixed(out.bytes().size() + kTrailingLengthBytes, kTrailingLengthBytes);
}

Closing parseClosing(Bytes body) {
  FieldReader in(body);
  Closing closing{.offset = in.varint(kMaxCount), .runningChecksum = in.fixed(kRunningChecksumBytes)};
  Index& index = closing.index;
  for (size_t left = in.count(kMaxCount); left > 0; --left) getSpan(in, closing.offset, index);
  require(!index.spans.empty(), "the index lacks a key frame");
  index.repeats = in.upTo(index.frames);
  index.trackPackets.resize(in.count(kMaxTracks));
  for (int64_t& packets : index.trackPackets) packets = in.upTo(kMaxCount);
  index.origin = getOrigin(in);
  require(in.fixed(kTrailingLengthBytes) == body.size(), "the closing chunk gives a wrong length");
  in.expectEnd();
  return closing;
}

std::optional<Index> findIndex(ByteSource& source) {
  ChunkInput input(source);
  std::optional<Index> index;
  try {
    const std::optional<Chunk> chunk = chunkEndingAt(input, source.size().value_or(0), ChunkType::kClosing);
    if (!chunk) return std::nullopt;
    Closing closing = parseClosing(chunk->body);
    if (closing.offset != chunk->offset) return std::nullopt;
    index = std::move(closing.index);
    uint64_t end = closing.offset;
    if (const std::optional<Chunk> omissions = chunkEndingAt(input, end, ChunkType::kOmissions)) {
      index->origin.leftOut = parseOmissions(omissions->body);
      end = omissions->offset;
    }
    if (const std::optional<Chunk> list = chunkEndingAt(input, end, ChunkType::kMarkList)) {
      index->marks = parseMarkList(list->body, list->offset);
      std::erase_if(index->marks, [&](const Mark& mark) { return mark.frame >= index->frames; });
    }
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kFailed) throw;
  }
  return index;
}

void addKey(Index& index, const Sync& sync, uint64_t offset) {
  if (index.spans.empty() || index.spans.back().codec != sync.codec || index.spans.back().video != sync.video) {
    index.spans.push_back({sync.codec, sync.video, 0, std::numeric_limits<int64_t>::min()});
  }
  index.keys.push_back({offset, sync.frame, sync.pts, static_cast<uint32_t>(index.spans.size() - 1)});
  index.frames = sync.frame;
}

void addFrame(Index& index, FrameKind kind, FrameTime time, const FrameExtras& extras) {
  FormatSpan& span = index.spans.back();
  if (extras.sideData && index.marks.size() < kMaxMarks) {
    const Nanoseconds pts = toNanoseconds(time.pts, span.video.timeBase);
    for (std::string& text : marksOf(extras)) index.marks.push_back({index.frames, pts, std::move(text)});
    index.marks.resize(std::min(index.marks.size(), kMaxMarks));
  }
  span.end = std::max(span.end, wrappingAdd(time.pts, time.duration));
  ++span.frames;
  ++index.frames;
  if (kind == FrameKind::kRepeat) ++index.repeats;
}

}  // namespace rdv::container
