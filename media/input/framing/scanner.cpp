#include "media/input/framing/scanner.h"

namespace rdv::framing {
namespace {

std::unique_ptr<Walker> walkerFor(ByteView start) {
  // A transport stream comes last, because it has the weakest signature.
  for (const auto make :
       {asfWalker, aviWalker, dvWalker, flvWalker, gifWalker, ivfWalker, matroskaWalker, mp4Walker, mxfWalker,
        nutWalker, oggWalker, pngWalker, programStreamWalker, realMediaWalker, swfWalker, transportStreamWalker}) {
    if (std::unique_ptr<Walker> walker = make(start)) return walker;
  }
  return nullptr;
}

}  // namespace

void Scanner::feed(std::span<const uint8_t> bytes) {
  // Small pieces keep the bodies of large records from being copied.
  constexpr size_t kPieceBytes = 16 << 10;
  const std::span<const uint8_t> last = bytes.last(std::min(bytes.size(), Walker::kEndBytes));
  lastBytes_.insert(lastBytes_.end(), last.begin(), last.end());
  if (lastBytes_.size() > Walker::kEndBytes) lastBytes_.erase(lastBytes_.begin(), lastBytes_.end() - Walker::kEndBytes);
  while (!stopped_ && !bytes.empty()) {
    const bool wanted = record_ <= fed_;
    const size_t count = std::min<uint64_t>(bytes.size(), wanted ? kPieceBytes : record_ - fed_);
    fed_ += count;
    if (wanted) {
      buffer_.insert(buffer_.end(), bytes.data(), bytes.data() + count);
      walk(false);
    }
    bytes = bytes.subspan(count);
  }
}

uint64_t Scanner::skipAhead(uint64_t inputSize) {
  fed_ = std::max(fed_, std::min(record_, inputSize - std::min<uint64_t>(inputSize, Walker::kEndBytes)));
  return fed_;
}

void Scanner::finish(uint64_t size) {
  if (!stopped_) walk(true);
  stopped_ = true;
  if (!walker_) return;
  if (record_ > size && !walker_->mayEndInsideRecord()) {
    truncation_ = "it is cut short inside a packet";
  } else if (const std::optional<std::string> part = walker_->missingPart(size)) {
    truncation_ = "it is cut short, and lacks " + *part;
  } else if (walker_->lacksTrailer(ByteView(lastBytes_))) {
    truncation_ = "it is cut short, and lacks its trailer";
  }
}

void Scanner::walk(bool atEnd) {
  ByteView rest(buffer_);
  if (!walker_) {
    if (rest.size() < kStartBytes && !atEnd) return;
    walker_ = walkerFor(rest.slice(0, kStartBytes));
    stopped_ = !walker_;
  }
  while (!stopped_ && rest.size() >= (atEnd ? 1 : Walker::kHeaderBytes)) {
    const size_t needed = std::max(Walker::kHeaderBytes, walker_->bytesNeeded(rest.slice(0, Walker::kHeaderBytes)));
    if (rest.size() < needed && !atEnd) break;
    const uint64_t length = walker_->step(rest.slice(0, needed), record_, facts_);
    stopped_ = length == Walker::kStop;
    record_ += std::min(length, UINT64_MAX - record_);
    rest = rest.slice(length);
  }
  buffer_.erase(buffer_.begin(), buffer_.end() - static_cast<ptrdiff_t>(rest.size()));
}

}  // namespace rdv::framing
