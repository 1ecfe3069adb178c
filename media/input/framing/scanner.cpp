#include "media/input/framing/scanner.h"

namespace rdv::framing {
namespace {

std::unique_ptr<Walker> makeWalker(ByteView start) {
  // A transport stream comes last, because it has the weakest signature.
  for (const auto make : {makeAsfWalker, makeAviWalker, makeDvWalker, makeFlvWalker, makeGifWalker, makeIvfWalker,
                          makeMatroskaWalker, makeMp4Walker, makeMxfWalker, makeNutWalker, makeOggWalker, makePngWalker,
                          makeProgramStreamWalker, makeRealMediaWalker, makeSwfWalker, makeTransportStreamWalker}) {
    if (std::unique_ptr<Walker> walker = make(start)) return walker;
  }
  return nullptr;
}

}  // namespace

void Scanner::feed(std::span<const uint8_t> bytes) {
  // The bytes are buffered in small pieces, so that most of a large record is skipped rather than copied.
  constexpr size_t kPieceBytes = 16 << 10;
  const std::span<const uint8_t> last = bytes.last(std::min(bytes.size(), Walker::kEndBytes));
  lastBytes_.insert(lastBytes_.end(), last.begin(), last.end());
  if (lastBytes_.size() > Walker::kEndBytes) lastBytes_.erase(lastBytes_.begin(), lastBytes_.end() - Walker::kEndBytes);
  while (!stopped_ && !bytes.empty()) {
    const bool wanted = recordOffset_ <= feedOffset_;
    const size_t count = std::min<uint64_t>(bytes.size(), wanted ? kPieceBytes : recordOffset_ - feedOffset_);
    feedOffset_ += count;
    if (wanted) {
      buffer_.insert(buffer_.end(), bytes.data(), bytes.data() + count);
      walk(false);
    }
    bytes = bytes.subspan(count);
  }
}

uint64_t Scanner::skipAhead(uint64_t inputSize) {
  // The last bytes of the input are never skipped, because `lacksTrailer` needs them.
  feedOffset_ =
      std::max(feedOffset_, std::min(recordOffset_, inputSize - std::min<uint64_t>(inputSize, Walker::kEndBytes)));
  return feedOffset_;
}

void Scanner::finish(uint64_t size) {
  if (!stopped_) walk(true);
  stopped_ = true;
  if (!walker_) return;
  if (recordOffset_ > size && !walker_->mayEndInsideRecord()) {
    truncation_ = "it is cut short inside a packet";
  } else if (const std::optional<std::string> part = walker_->missingPart(size)) {
    truncation_ = "it is cut short, and lacks " + *part;
  } else if (walker_->lacksTrailer(ByteView(lastBytes_))) {
    truncation_ = "it is cut short, and lacks its trailer";
  }
}

// Steps through the buffered records. Before the end of the input, it waits for all the bytes that a step needs.
void Scanner::walk(bool atEnd) {
  ByteView rest(buffer_);
  if (!walker_) {
    if (rest.size() < kStartBytes && !atEnd) return;
    walker_ = makeWalker(rest.slice(0, kStartBytes));
    stopped_ = !walker_;
  }
  while (!stopped_ && rest.size() >= (atEnd ? 1 : Walker::kHeaderBytes)) {
    const size_t needed = std::max(Walker::kHeaderBytes, walker_->bytesNeeded(rest.slice(0, Walker::kHeaderBytes)));
    if (rest.size() < needed && !atEnd) break;
    const uint64_t length = walker_->step(rest.slice(0, needed), recordOffset_, info_);
    stopped_ = length == Walker::kStop;
    recordOffset_ += std::min(length, UINT64_MAX - recordOffset_);
    rest = rest.slice(length);
  }
  buffer_.erase(buffer_.begin(), buffer_.end() - static_cast<ptrdiff_t>(rest.size()));
}

}  // namespace rdv::framing
