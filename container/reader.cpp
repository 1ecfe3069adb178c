// The reader takes checksummed chunks from a ChunkInput and feeds them to a Parser, which turns them into records. The
// rest of this file is error recovery (docs/format/container.md, "Reading"). When a chunk fails, a tolerant reader
// records a loss and tries the chunk once more, with the parser now allowing for a gap. If it fails again, the reader
// takes the first of these steps that applies:
//   1. Stop, if another recording starts here.
//   2. Correct a small chunk by brute force (Corrector).
//   3. Rebuild a lost sync chunk from the rest of the file (SyncRebuilder).
//   4. Resynchronise: skip to the next valid chunk header.

#include "container/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "container/format/closing.h"
#include "container/parse/chunk_input.h"
#include "container/parse/corrector.h"
#include "container/parse/parser.h"
#include "container/parse/sync_rebuilder.h"
#include "core/advice.h"
#include "core/error.h"

namespace rdv {

using container::Bytes;
using container::ChunkType;
using container::kMaxHeaderBytes;

namespace {

Error notRdv() { return {ErrorKind::kFailed, "not an .rdv file" + advise(Advice::kEncodeFirst)}; }

Error errorFromLoss(const Loss& loss) { return Error(loss.kind, loss.cause).atFrame(loss.firstFrame); }

}  // namespace

class Reader::State {
 public:
  State(ByteSource& source, Tolerance tolerance)
      : source_(source),
        input_(source),
        salvaging_(tolerance != Tolerance::kStrict),
        seekable_(source.size().has_value()) {
    if (tolerance == Tolerance::kSalvage && seekable_) rebuilder_.emplace(source);
    const bool recognised = readSignature();
    while (!parser_.sync() && !ended_) step();
    following_ = tolerance == Tolerance::kFollow;
    if (parser_.sync()) return;
    if (!recognised) throw notRdv();
    throw losses_.empty() ? Error(ErrorKind::kUnfinished, "the stream ends before a key frame")
                          : errorFromLoss(losses_.front());
  }

  std::optional<Record> next() {
    for (;;) {
      while (std::optional<Record> record = parser_.take()) {
        auto* frame = std::get_if<StoredFrame>(&*record);
        if (frame != nullptr && frame->number < seekTarget_) continue;
        if (frame != nullptr) frame->newDescription = std::exchange(newDescription_, false);
        return record;
      }
      if (ended_) return std::nullopt;
      step();
    }
  }

  [[nodiscard]] bool ready() const { return seekable_ || lookAhead() == Ahead::kRecord; }

  bool poll() {
    while (lookAhead() == Ahead::kTooFewBytes) {
      const size_t buffered = input_.buffered().size();
      if (input_.peek(buffered + 1).size() == buffered) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<Index> storedIndex() const { return container::findIndex(source_); }

  FileSummary summarise() {
    if (!seekable_) return scan();
    if (std::optional<Index> index = storedIndex()) {
      return {std::move(*index), std::nullopt, source_.size().value_or(0)};
    }
    return State(source_, Tolerance::kSalvage).scan();
  }

  void seek(const KeyPoint& key, const KeyPoint& tracksFrom) {
    if (!seekable_) throw Error(ErrorKind::kFailed, "cannot seek in a pipe");
    seekTarget_ = key.frame;
    newDescription_ = true;
    restartAt(key);
    if (tracksFrom.offset < key.offset) restartAt(tracksFrom);
  }

  [[nodiscard]] const Metadata& metadata() const { return parser_.metadata(); }
  [[nodiscard]] CodecId codec() const { return codec_; }
  [[nodiscard]] const VideoDescription& video() const { return video_; }
  [[nodiscard]] bool seekable() const { return seekable_; }
  [[nodiscard]] Origin origin() const { return parser_.origin(); }
  [[nodiscard]] std::optional<uint64_t> nextRecording() const { return nextRecording_; }
  [[nodiscard]] uint64_t position() const { return input_.position(); }
  [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

 private:
  enum class Ahead : uint8_t { kRecord, kDamage, kTooFewBytes };

  // Returns what next() would meet first in the buffered bytes. It reads only chunk headers, and never the source.
  [[nodiscard]] Ahead lookAhead() const {
    if (ended_ || parser_.hasRecord()) return Ahead::kRecord;
    uint64_t pictureBytes = parser_.pictureBytes();
    for (Bytes bytes = input_.buffered(); !bytes.empty() && bytes.size() >= headerPeekBytes(ChunkType{bytes[0]});) {
      const std::optional<container::ChunkHeader> header = container::parseHeader(bytes);
      if (!header || header->bodyBytes > maxBodyBytes(header->type, pictureBytes)) return Ahead::kDamage;
      if (header->chunkBytes() > bytes.size()) break;
      if (isVideo(header->type) || header->type == ChunkType::kTrack) return Ahead::kRecord;
      if (header->type == ChunkType::kSync) pictureBytes = kMaxPictureBytes;  // The picture may grow here.
      bytes = bytes.subspan(toSize(header->chunkBytes()));
    }
    return Ahead::kTooFewBytes;
  }

  // Skips the signature, or deals with its absence as damage. Returns false if there is no sign yet that the input is
  // an .rdv file.
  bool readSignature() {
    const Bytes start = input_.peek(kSignature.size());
    if (start.empty()) throw Error(ErrorKind::kFailed, "not an .rdv file: it is empty");
    const size_t count = std::min(start.size(), kSignature.size());
    if (std::equal(start.data(), start.data() + count, kSignature.begin())) {
      input_.skip(count);
      return true;
    }
    const Bytes more = input_.peek(kSignature.size() + headerPeekBytes(ChunkType::kHead));
    const bool recognised =
        container::parseHeader(more) || container::parseHeader(more.subspan(count)) || container::findIndex(source_);
    const Error error(ErrorKind::kDamaged, "the start of the file is missing or damaged");
    if (!salvaging_) throw recognised ? error : notRdv();
    noteLoss(error);
    return recognised;
  }

  // Reads one chunk. If that fails, a tolerant reader takes one step of recovery.
  void step() {
    try {
      readChunk();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kFailed) throw;
      const std::string cause = error.kind() == ErrorKind::kDamaged
                                    ? fmt::format("{} (at byte {})", error.cause(), input_.position())
                                    : error.cause();
      if (!salvaging_ || (following_ && error.kind() == ErrorKind::kUnfinished))
        throw Error(error.kind(), cause).atFrame(parser_.nextFrame());
      recover({error.kind(), cause});
    }
  }

  void readChunk() {
    if (parser_.closed()) {
      container::require(input_.peek(1).empty(), "data follows the end of the recording");
      ended_ = true;
      return;
    }
    const container::Chunk chunk = input_.peekChunk(parser_.pictureBytes(), parser_.link());
    accept(chunk, chunk.header.chunkBytes());
  }

  // Passes a chunk to the parser and skips `storedBytes` of the input, which is 0 for a rebuilt sync chunk.
  void accept(const container::Chunk& chunk, uint64_t storedBytes) {
    const bool wasAfterGap = parser_.afterGap();
    parser_.accept(chunk);
    input_.skip(toSize(storedBytes));
    if (chunk.header.type == ChunkType::kSync) adoptDescription(*parser_.sync());
    if (chunk.header.type == ChunkType::kKey && std::exchange(needsSideData_, false)) peekSideData();
    if (wasAfterGap && !parser_.afterGap() && !losses_.empty()) {
      losses_.back().frames = parser_.nextFrame() - losses_.back().firstFrame;
    }
  }

  // A key frame's side data lies before its sync chunk, where a seek misses it, so a copy follows the key chunk.
  void peekSideData() {
    constexpr size_t kWindow = headerPeekBytes(ChunkType::kFrameSideData);
    const Bytes next = input_.buffered();
    if (!next.empty() && ChunkType{next[0]} != ChunkType::kFrameSideData) return;
    container::ChunkInput ahead(source_);  // reading with `input_` could invalidate the key frame's bytes
    ahead.moveTo(input_.position());
    const std::optional<container::ChunkHeader> header = container::parseHeader(ahead.peek(kWindow));
    if (!header || header->type != ChunkType::kFrameSideData) return;
    try {
      parser_.restateSideData(ahead.peekChunk(0, 0));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kFailed) throw;  // damage is reported when reading reaches it
    }
  }

  void adoptDescription(const container::Sync& sync) {
    if (sync.frame < seekTarget_ || (sync.codec == codec_ && sync.video == video_)) return;
    codec_ = sync.codec;
    video_ = sync.video;
    newDescription_ = true;
  }

  // All damage up to the next good frame counts as one loss. The first call only records the loss, so the chunk is
  // tried again: it may be intact, and have failed only because something is missing before it.
  void recover(const Error& error) {
    if (!parser_.afterGap()) {
      noteLoss(error);
      ended_ = parser_.closed() && following_;
      return;
    }
    if (atAnotherRecording()) return leaveRecording();
    if (!parser_.closed() && (correctChunk() || rebuildSync())) return;
    losses_.back().nothingLost = false;
    const uint64_t from = input_.position();
    ended_ = !input_.resync(following_) && !following_;
    parser_.noteGap(input_.position() - from);
  }

  // Returns whether another recording starts here. It normally starts with a signature. If that is lost, the sign is a
  // second head, or an intact sync and key chunk that neither continue this recording nor duplicate a part of it.
  bool atAnotherRecording() {
    if (input_.atSignature()) return true;
    const std::optional<container::ChunkHeader> header = container::parseHeader(input_.peek(kMaxHeaderBytes));
    if (!header || !parser_.sync() || (header->type != ChunkType::kHead && header->type != ChunkType::kSync))
      return false;
    try {
      const container::Chunk chunk = input_.peekChunk(0, 0);
      if (header->type == ChunkType::kHead) return parser_.hasHead();
      const container::Sync sync = container::parseSync(chunk.body);
      if (!parser_.readsFromStart() || parser_.noteIfDuplicate(chunk, sync)) return false;
      const size_t end = toSize(header->chunkBytes());
      const std::optional<container::ChunkHeader> key =
          container::parseHeader(input_.peek(end + kMaxHeaderBytes).subspan(end));
      return key && key->type == ChunkType::kKey &&
             key->bodyBytes <= maxBodyBytes(key->type, sync.video.format.bytes()) &&
             checkedChunk(input_.peek(end + key->chunkBytes()).subspan(end), *key, sync.link);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kFailed) throw;
      return false;
    }
  }

  void leaveRecording() {
    Loss& loss = losses_.back();
    if (!parser_.sync()) {
      // Nothing of the recording so far can be used, so the next one takes its place.
      input_.skip(kSignature.size());
      parser_ = {};
      parser_.noteGap(0);
      if (rebuilder_) rebuilder_.emplace(source_);
      return;
    }
    nextRecording_ = input_.position();
    ended_ = true;
    loss.nothingLost = parser_.closed() && loss.offset == input_.position();
    const std::string follows = fmt::format("another recording starts at byte {}", input_.position());
    loss.cause = loss.nothingLost ? follows : loss.cause + ", and " + follows;
  }

  // Offers the parser a corrected or rebuilt chunk, and returns whether it was accepted.
  bool acceptRepaired(Bytes bytes, uint64_t offset, uint64_t storedBytes) {
    container::Chunk chunk = *checkedChunk(bytes, *container::parseHeader(bytes), parser_.link());
    chunk.offset = offset;
    try {
      accept(chunk, storedBytes);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  bool correctChunk() {
    const uint64_t offset = input_.position();
    const std::optional<std::vector<uint8_t>> chunk =
        corrector_.correct(input_, parser_.expectsLinked() ? std::optional(parser_.link()) : std::nullopt);
    if (!chunk || !acceptRepaired(*chunk, offset, chunk->size())) return false;
    losses_.back().nothingLost = losses_.back().offset == offset;
    return true;
  }

  // Rebuilds the missing sync chunk before the key chunk at the input's position, or before the file's first track
  // chunks. Returns whether that worked.
  bool rebuildSync() {
    if (!rebuilder_ || rebuiltAt_ == input_.position()) return false;
    const auto header = container::parseHeader(input_.peek(headerPeekBytes(ChunkType::kKey)));
    const bool forKey = header && header->type == ChunkType::kKey;
    if (!forKey && !(header && header->type == ChunkType::kTrack && !parser_.sync())) return false;
    rebuiltAt_ = input_.position();
    uint64_t offset = input_.position();
    const std::optional<container::Sync> sync =
        forKey ? rebuilder_->forKey(input_, parser_, losses_.back().offset, offset) : rebuilder_->forTracks(offset);
    if (!sync) return false;
    container::FieldWriter body;
    putSync(body, *sync);
    container::FieldWriter chunk;
    appendChunk(chunk, ChunkType::kSync, body.bytes(), {}, 0);
    const bool first = !parser_.sync();
    if (!acceptRepaired(chunk.bytes(), offset, 0)) return false;
    if (first && std::ranges::count(sync->tracks, container::kUnknownCodec, &Track::codec) > 0) {
      losses_.back().cause += ", and nothing describes the tracks any more, so they cannot be played";
    }
    if (!forKey) parser_.noteGap(0);
    needsSideData_ = forKey;  // as after a seek, the side data before the sync chunk is unknown
    return true;
  }

  void noteLoss(const Error& error) {
    losses_.push_back({error.kind(), error.cause(), input_.position(), parser_.nextFrame()});
    parser_.noteGap(0);
  }

  void restartAt(const KeyPoint& key) {
    input_.moveTo(key.offset);
    parser_.restartAt(key.frame);
    ended_ = false;
    needsSideData_ = true;
    rebuiltAt_.reset();
    step();
  }

  // Builds the index by reading all remaining chunks, skipping any damage.
  FileSummary scan() {
    salvaging_ = true;
    following_ = false;
    while (next()) {
    }
    while (const size_t trailing = input_.peek(1).size()) input_.skip(trailing);
    FileSummary summary{.index = parser_.index(), .bytes = input_.position()};
    if (!losses_.empty()) summary.damage = errorFromLoss(losses_.front());
    return summary;
  }

  ByteSource& source_;
  container::ChunkInput input_;
  container::Parser parser_;
  bool salvaging_;  // damage is skipped, not thrown
  bool seekable_;
  bool following_ = false;  // the file may still grow
  bool ended_ = false;
  bool needsSideData_ = false;  // the side data before the next key frame was not read
  std::vector<Loss> losses_;
  container::Corrector corrector_;
  std::optional<container::SyncRebuilder> rebuilder_;
  std::optional<uint64_t> rebuiltAt_;  // the offset of the last attempt to rebuild, which is not made twice
  std::optional<uint64_t> nextRecording_;

  CodecId codec_ = CodecId::kScreen;
  VideoDescription video_;
  bool newDescription_ = true;
  int64_t seekTarget_ = 0;  // earlier frames are read only for the track packets among them
};

Reader::Reader(ByteSource& source, Tolerance tolerance) : state_(std::make_unique<State>(source, tolerance)) {}
Reader::~Reader() = default;

const Metadata& Reader::metadata() const { return state_->metadata(); }
CodecId Reader::codec() const { return state_->codec(); }
const VideoDescription& Reader::video() const { return state_->video(); }
std::optional<Record> Reader::next() { return state_->next(); }
bool Reader::ready() const { return state_->ready(); }
bool Reader::poll() { return state_->poll(); }
FileSummary Reader::summarise() { return state_->summarise(); }
std::optional<Index> Reader::storedIndex() const { return state_->storedIndex(); }
bool Reader::seekable() const { return state_->seekable(); }
void Reader::seek(const KeyPoint& key) { state_->seek(key, key); }
void Reader::seek(const KeyPoint& key, const KeyPoint& tracksFrom) { state_->seek(key, tracksFrom); }
Origin Reader::origin() const { return state_->origin(); }
std::optional<uint64_t> Reader::nextRecording() const { return state_->nextRecording(); }
uint64_t Reader::position() const { return state_->position(); }
const std::vector<Loss>& Reader::losses() const { return state_->losses(); }

}  // namespace rdv
