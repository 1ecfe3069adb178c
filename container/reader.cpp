#include "container/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "container/chunk_input.h"
#include "container/closing.h"
#include "container/parser.h"

namespace rdv {

using container::Bytes;
using container::ChunkType;
using container::kSignature;

namespace {

Error notRdv() { return {Fault::kFailed, "not an .rdv file; rdvenc makes one from a video"}; }

Error errorOf(const Loss& loss) { return Error(loss.fault, loss.cause).atFrame(loss.firstFrame); }

}  // namespace

class Reader::State {
 public:
  State(ByteSource& source, Tolerance tolerance)
      : source_(source),
        input_(source),
        salvaging_(tolerance != Tolerance::kStrict),
        seekable_(source.size().has_value()) {
    const bool recognised = readSignature();
    while (!parser_.sync() && !ended_) step();
    following_ = tolerance == Tolerance::kFollow;
    if (parser_.sync()) return;
    if (!recognised) throw notRdv();
    throw losses_.empty() ? Error(Fault::kUnfinished, "the stream ends before a key frame") : errorOf(losses_.front());
  }

  std::optional<Record> next() {
    for (;;) {
      while (std::optional<Record> record = parser_.take()) {
        auto* frame = std::get_if<StoredFrame>(&*record);
        if (frame != nullptr && frame->number < firstShown_) continue;
        if (frame != nullptr) frame->newDescription = std::exchange(newDescription_, false);
        return record;
      }
      if (ended_) return std::nullopt;
      step();
    }
  }

  [[nodiscard]] bool ready() const {
    if (seekable_ || ended_ || parser_.hasRecord()) return true;
    Bytes bytes = input_.buffered();
    while (const auto header = container::parseHeader(bytes)) {
      if (header->chunkBytes() > bytes.size()) break;
      if (isVideo(header->type) || header->type == ChunkType::kTrack) return true;
      bytes = bytes.subspan(header->chunkBytes());
    }
    return false;
  }

  Survey survey() {
    if (!seekable_) return scan();
    if (std::optional<Index> index = container::findIndex(source_)) {
      return {std::move(*index), std::nullopt, source_.size().value_or(0)};
    }
    return State(source_, Tolerance::kSalvage).scan();
  }

  void seek(const KeyPoint& key, const KeyPoint& tracksFrom) {
    if (!seekable_) throw Error(Fault::kFailed, "cannot seek in a pipe");
    firstShown_ = key.frame;
    newDescription_ = true;
    restartAt(key);
    if (tracksFrom.offset < key.offset) restartAt(tracksFrom);
  }

  [[nodiscard]] const Metadata& metadata() const { return parser_.metadata(); }
  [[nodiscard]] CodecId codec() const { return codec_; }
  [[nodiscard]] const VideoDescription& video() const { return video_; }
  [[nodiscard]] bool seekable() const { return seekable_; }
  [[nodiscard]] const Origin& origin() const { return parser_.index().origin; }
  [[nodiscard]] uint64_t position() const { return input_.position(); }
  [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

 private:
  // False where nothing so far says that this is an .rdv file.
  bool readSignature() {
    const Bytes start = input_.peek(kSignature.size());
    if (start.empty()) throw Error(Fault::kFailed, "not an .rdv file: it is empty");
    const size_t count = std::min(start.size(), kSignature.size());
    if (std::equal(start.data(), start.data() + count, kSignature.begin())) {
      input_.skip(count);
      return true;
    }
    const Bytes more = input_.peek(kSignature.size() + headerWindow(ChunkType::kHead));
    const bool recognised =
        container::parseHeader(more) || container::parseHeader(more.subspan(count)) || container::findIndex(source_);
    const Error error(Fault::kDamaged, "the start of the file is missing or damaged");
    if (!salvaging_) throw recognised ? error : notRdv();
    noteLoss(error);
    return recognised;
  }

  // Takes one chunk, or where harm is tolerated passes over some.
  void step() {
    try {
      readChunk();
    } catch (const Error& error) {
      if (error.fault() == Fault::kFailed) throw;
      const std::string cause = error.fault() == Fault::kDamaged
                                    ? fmt::format("{} (at byte {})", error.cause(), input_.position())
                                    : error.cause();
      if (!salvaging_ || (following_ && error.fault() == Fault::kUnfinished))
        throw Error(error.fault(), cause).atFrame(parser_.nextFrame());
      recover({error.fault(), cause});
    }
  }

  void readChunk() {
    if (parser_.closed()) {
      container::require(input_.peek(1).empty(), "data follows the end of the recording");
      ended_ = true;
      return;
    }
    const container::Chunk chunk = input_.peekChunk(parser_.pictureBytes(), parser_.link());
    const bool wasAdrift = parser_.adrift();
    parser_.accept(chunk);
    input_.skip(chunk.header.chunkBytes());
    if (chunk.header.type == ChunkType::kSync) adoptDescription(*parser_.sync());
    if (chunk.header.type == ChunkType::kKey && std::exchange(justSought_, false)) peekSideData();
    if (wasAdrift && !parser_.adrift() && !losses_.empty()) {
      losses_.back().frames = parser_.nextFrame() - losses_.back().firstFrame;
    }
  }

  // A key frame's side data lies before its sync chunk, where a seek misses it, so a copy follows the key chunk.
  void peekSideData() {
    constexpr size_t kWindow = headerWindow(ChunkType::kFrameSideData);
    const Bytes next = input_.buffered();
    if (!next.empty() && ChunkType{next[0]} != ChunkType::kFrameSideData) return;
    container::ChunkInput ahead(source_);  // reading on with `input_` could move the key frame's bytes
    ahead.moveTo(input_.position());
    const std::optional<container::ChunkHeader> header = container::parseHeader(ahead.peek(kWindow));
    if (!header || header->type != ChunkType::kFrameSideData) return;
    try {
      parser_.restateSideData(ahead.peekChunk(0, 0));
    } catch (const Error& error) {
      if (error.fault() == Fault::kFailed) throw;  // damage is reported when reading reaches it
    }
  }

  void adoptDescription(const container::Sync& sync) {
    if (sync.frame < firstShown_ || (sync.codec == codec_ && sync.video == video_)) return;
    codec_ = sync.codec;
    video_ = sync.video;
    newDescription_ = true;
  }

  // All harm up to the next good frame is one loss. Its first chunk gets a second try, as it may only follow a gap.
  void recover(const Error& error) {
    if (!parser_.adrift()) {
      noteLoss(error);
      ended_ = parser_.closed();
      return;
    }
    const uint64_t from = input_.position();
    ended_ = !input_.skipHarm() && !following_;
    parser_.noteGap(input_.position() - from);
  }

  void noteLoss(const Error& error) {
    losses_.push_back({error.fault(), error.cause(), input_.position(), parser_.nextFrame()});
    parser_.noteGap(0);
  }

  void restartAt(const KeyPoint& key) {
    input_.moveTo(key.offset);
    parser_.restartAt(key.frame);
    ended_ = false;
    justSought_ = true;
    step();
  }

  Survey scan() {
    salvaging_ = true;
    following_ = false;
    while (next()) {
    }
    while (const size_t trailing = input_.peek(1).size()) input_.skip(trailing);
    Survey survey{.index = parser_.index(), .bytes = input_.position()};
    if (!losses_.empty()) survey.flaw = errorOf(losses_.front());
    return survey;
  }

  ByteSource& source_;
  container::ChunkInput input_;
  container::Parser parser_;
  bool salvaging_;
  bool seekable_;
  bool following_ = false;
  bool ended_ = false;
  bool justSought_ = false;
  std::vector<Loss> losses_;

  CodecId codec_ = CodecId::kScreen;
  VideoDescription video_;
  bool newDescription_ = true;
  int64_t firstShown_ = 0;  // frames before it are read only for the track packets among them
};

Reader::Reader(ByteSource& source, Tolerance tolerance) : state_(std::make_unique<State>(source, tolerance)) {}
Reader::~Reader() = default;

const Metadata& Reader::metadata() const { return state_->metadata(); }
CodecId Reader::codec() const { return state_->codec(); }
const VideoDescription& Reader::video() const { return state_->video(); }
std::optional<Record> Reader::next() { return state_->next(); }
bool Reader::ready() const { return state_->ready(); }
Survey Reader::survey() { return state_->survey(); }
bool Reader::seekable() const { return state_->seekable(); }
void Reader::seek(const KeyPoint& key) { state_->seek(key, key); }
void Reader::seek(const KeyPoint& key, const KeyPoint& tracksFrom) { state_->seek(key, tracksFrom); }
const Origin& Reader::origin() const { return state_->origin(); }
uint64_t Reader::position() const { return state_->position(); }
const std::vector<Loss>& Reader::losses() const { return state_->losses(); }

}  // namespace rdv
