#include "bindings/gstreamer/pushed_input.h"

#include <algorithm>
#include <utility>

#include "bindings/gstreamer/failures.h"

namespace rdv::gst {
namespace {

// Upstream may get this far ahead of the readers. A read that is no further ahead waits rather than seeks.
constexpr uint64_t kReadAheadBytes = uint64_t{1} << 20;
// The limits on what is kept. A pipe's bytes cannot be fetched again, and are normally released long before theirs.
constexpr uint64_t kMaxCachedBytes = uint64_t{64} << 20;
constexpr uint64_t kMaxPipeBytes = uint64_t{512} << 20;

// Counts the bookkeeping too, so that tiny buffers cannot fill the memory.
uint64_t costOf(GstBuffer* buffer) {
  constexpr uint64_t kOverheadBytes = 512;
  gsize allocated = 0;
  gst_buffer_get_sizes(buffer, nullptr, &allocated);
  return std::min(allocated, 2 * gst_buffer_get_size(buffer)) + kOverheadBytes;
}

// An HTTP source claims that it can seek in any file of known length, and fails later if the server ignores ranges.
// This returns whether the event holds the headers of a server that does not offer them.
bool tellsOfNoRanges(GstEvent& event) {
  if (!gst_event_has_name(&event, "http-headers")) return false;
  const GValue* response = gst_structure_get_value(gst_event_get_structure(&event), "response-headers");
  if (response == nullptr || !GST_VALUE_HOLDS_STRUCTURE(response)) return false;
  const GstStructure* headers = gst_value_get_structure(response);
  for (int i = 0; i < gst_structure_n_fields(headers); ++i) {
    const char* name = gst_structure_nth_field_name(headers, i);
    if (g_ascii_strcasecmp(name, "Accept-Ranges") == 0 || g_ascii_strcasecmp(name, "Content-Range") == 0) return false;
  }
  return true;
}

}  // namespace

// A source such as an HTTP client knows whether it can seek only once it has data.
void PushedInput::open() {
  std::unique_lock lock(mutex_);
  while (buffers_.empty() && !ended_) waitForChange(lock);
  if (lacksRanges_) return;
  lock.unlock();
  const auto query = own(gst_query_new_seeking(GST_FORMAT_BYTES));
  gboolean seekable = FALSE;
  if (gst_pad_peer_query(pad_, query.get())) gst_query_parse_seeking(query.get(), nullptr, &seekable, nullptr, nullptr);
  const std::optional<uint64_t> size = seekable ? queryFileSize(pad_) : std::nullopt;
  lock.lock();
  size_ = size;
}

void PushedInput::setInterrupted(bool interrupted) {
  const std::scoped_lock lock(mutex_);
  interrupted_ = interrupted;
  changed_.notify_all();
}

void PushedInput::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void PushedInput::release(uint64_t offset) {
  const std::scoped_lock lock(mutex_);
  while (!size_ && arrivals_.size() > 1 && arrivals_[1] <= offset) forgetOldest();
}

void PushedInput::forgetOldest() {
  heldBytes_ -= costOf(buffers_.extract(arrivals_.front()).mapped().get());
  arrivals_.pop_front();
}

GstFlowReturn PushedInput::receive(Owned<GstBuffer> buffer) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return closed_ || flushing_ || nextOffset_ <= wantedOffset_ + kReadAheadBytes; });
  if (closed_ || flushing_) return GST_FLOW_FLUSHING;
  const uint64_t offset = std::exchange(nextOffset_, nextOffset_ + gst_buffer_get_size(buffer.get()));
  // After a seek, bytes may arrive that are still held. Only the new ones are kept, so no two buffers overlap.
  for (uint64_t begin = offset; begin < nextOffset_;) {
    const auto after = buffers_.upper_bound(begin);
    const uint64_t end = after == buffers_.end() ? nextOffset_ : std::min(after->first, nextOffset_);
    if (after != buffers_.begin()) {
      begin = std::max(begin, std::prev(after)->first + gst_buffer_get_size(std::prev(after)->second.get()));
    }
    if (begin < end) {
      auto part = own(gst_buffer_copy_region(buffer.get(), GST_BUFFER_COPY_MEMORY, begin - offset, end - begin));
      heldBytes_ += costOf(part.get());
      buffers_.emplace(begin, std::move(part));
      arrivals_.push_back(begin);
    }
    begin = end;
  }
  while (arrivals_.size() > 1 && heldBytes_ > (size_ ? kMaxCachedBytes : kMaxPipeBytes)) forgetOldest();
  changed_.notify_all();
  return GST_FLOW_OK;
}

void PushedInput::receive(GstEvent& event) {
  const std::scoped_lock lock(mutex_);
  if (tellsOfNoRanges(event)) lacksRanges_ = true;
  if (event.type == GST_EVENT_EOS) ended_ = true;
  if (event.type == GST_EVENT_FLUSH_START) flushing_ = true;
  if (event.type == GST_EVENT_FLUSH_STOP) {
    flushing_ = ended_ = false;
    if (seekOffset_) nextOffset_ = wantedOffset_ = *std::exchange(seekOffset_, std::nullopt);
  }
  changed_.notify_all();
}

size_t PushedInput::read(uint64_t offset, std::span<uint8_t> into) {
  const std::scoped_lock oneReader(readMutex_);
  std::unique_lock lock(mutex_);
  if (size_ && offset >= *size_) return 0;
  for (;;) {
    const bool withinReach = !size_ || offset <= nextOffset_ + kReadAheadBytes;
    if (withinReach && offset > wantedOffset_) {
      wantedOffset_ = offset;
      changed_.notify_all();
    }
    if (const size_t count = copyHeldBytes(offset, into); count > 0) return count;
    if (!seekOffset_ && (offset < nextOffset_ || !withinReach)) {
      seekUpstream(offset, lock);
    } else if (!seekOffset_ && ended_) {
      return 0;
    } else {
      waitForChange(lock);
    }
  }
}

size_t PushedInput::copyHeldBytes(uint64_t offset, std::span<uint8_t> into) const {
  const auto after = buffers_.upper_bound(offset);
  if (after == buffers_.begin()) return 0;
  const auto& [start, buffer] = *std::prev(after);
  return gst_buffer_extract(buffer.get(), offset - start, into.data(), into.size());
}

void PushedInput::seekUpstream(uint64_t offset, std::unique_lock<std::mutex>& lock) {
  if (interrupted_ || closed_) throw FlowStopped(GST_FLOW_FLUSHING);
  if (!size_) throw Error(ErrorKind::kFailed, "the stream goes on for too long without a frame");
  seekOffset_ = offset;
  lock.unlock();
  const auto flags = static_cast<GstSeekFlags>(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE);
  const bool accepted =
      gst_pad_push_event(pad_, gst_event_new_seek(1, GST_FORMAT_BYTES, flags, GST_SEEK_TYPE_SET,
                                                  static_cast<gint64>(offset), GST_SEEK_TYPE_NONE, -1));
  lock.lock();
  if (accepted) return;
  seekOffset_.reset();
  if (closed_ || GST_PAD_IS_FLUSHING(pad_)) throw FlowStopped(GST_FLOW_FLUSHING);
  throw Error(ErrorKind::kFailed, "cannot read: the source has refused to seek");
}

void PushedInput::waitForChange(std::unique_lock<std::mutex>& lock) {
  if (interrupted_ || closed_) throw FlowStopped(GST_FLOW_FLUSHING);
  changed_.wait(lock);
}

}  // namespace rdv::gst
