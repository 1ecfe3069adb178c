#include "net/viewer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <asio/read_until.hpp>

namespace rdv::net {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxGreetingBytes = 256;
// This limits the unsent bytes in the kernel, which can no longer be skipped and only add delay.
constexpr int kMaxUnsentBytes = 64 << 10;
// A backlog below the minimum is always tolerated. One between the two bounds is tolerated for kBurstTime.
constexpr size_t kMinBacklog = size_t{128} << 10;
constexpr size_t kMaxBacklog = size_t{16} << 20;
constexpr auto kBurstTime = 100ms;
// These bound the back-off between the key frames that a viewer asks for if it keeps falling behind.
constexpr auto kMinBackoff = 500ms;
constexpr auto kMaxBackoff = 4s;

// Compares in constant time, so that the timing does not reveal how much of a token is right.
bool constantTimeEquals(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  volatile int difference = 0;
  for (size_t i = 0; i < a.size(); ++i) difference = difference | (a[i] ^ b[i]);
  return difference == 0;
}

}  // namespace

Viewer::Viewer(asio::ip::tcp::socket socket, const Shared& shared)
    : socket_(std::move(socket)), timer_(socket_.get_executor()), shared_(shared) {
  constexpr int kOn = 1;
  fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn);
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsentBytes, sizeof kMaxUnsentBytes);
}

void Viewer::awaitGreeting() {
  closeAfter(shared_.limits.handshakeTimeout);
  asio::async_read_until(socket_, asio::dynamic_buffer(greeting_, kMaxGreetingBytes), '\n',
                         [self = shared_from_this()](const asio::error_code& error, size_t bytes) {
                           error || self->closed() ? self->close() : self->answerGreeting(bytes);
                         });
}

void Viewer::answerGreeting(size_t lineBytes) {
  const bool welcome =
      constantTimeEquals(greeting_.substr(0, lineBytes), std::string(kGreeting) + shared_.token + "\n");
  const std::string_view line = welcome ? kWelcome : kRefusal;
  phase_ = welcome ? Phase::kAwaitingKey : Phase::kEnding;
  write(std::vector<uint8_t>(line.begin(), line.end()));
  if (welcome) shared_.askForKey();
}

// Returns whether the viewer should skip ahead. That costs a key frame, so it pays only if the backlog is larger than a
// key frame.
bool Viewer::isTooSlow() const {
  return backlog_.size() > std::max(keyBytes_, kMinBacklog) &&
         (backlog_.size() > kMaxBacklog || Clock::now() - backlogSince_ > kBurstTime);
}

void Viewer::skipAhead() {
  // The key frame that this viewer is waiting for may be among the dropped packets.
  if (phase_ == Phase::kAwaitingKey) shared_.askForKey();
  if (phase_ != Phase::kWatching) return;
  phase_ = Phase::kBehind;
  const bool joinedRecently = Clock::now() - joinedAt_ < 2 * kMaxBackoff;
  backoff_ = joinedRecently ? std::clamp<Clock::duration>(2 * backoff_, kMinBackoff, kMaxBackoff) : Clock::duration{};
  if (sending_.empty()) rejoin();
}

// Waits for the next key frame, and asks for one if none has come by the end of the back-off.
void Viewer::rejoin() {
  phase_ = Phase::kAwaitingKey;
  timer_.expires_at(joinedAt_ + backoff_);
  timer_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
    if (!cancelled && self->phase_ == Phase::kAwaitingKey) self->shared_.askForKey();
  });
}

void Viewer::send(const LiveFrame& frame) {
  const bool key = frame.packet.kind == FrameKind::kKey;
  if (phase_ == Phase::kWatching && isTooSlow()) skipAhead();
  if (phase_ == Phase::kAwaitingKey && key) {
    phase_ = Phase::kWatching;
    joinedAt_ = Clock::now();
    if (!writer_) writer_.emplace(static_cast<ByteSink&>(*this), shared_.metadata);
  }
  if (phase_ != Phase::kWatching) return;
  if (key) {
    keyBytes_ = frame.packet.data.size();
    writer_->startPart(frame.wallClock);  // Frames may have been left out, or the wall clock may have jumped.
    writer_->describe(frame.codec, *frame.video);
  }
  writer_->writeFrame(frame.packet, frame.time, frame.extras, frame.wallClock);
  writer_->flush();
}

void Viewer::send(const TrackPacket& packet) {
  if (phase_ == Phase::kWatching && isTooSlow()) skipAhead();
  if (phase_ != Phase::kWatching) return;
  writer_->writeTrackPacket(packet);
  writer_->flush();
}

void Viewer::finish() {
  if (!writer_ || closed()) return close();
  phase_ = Phase::kEnding;
  writer_->finish();
}

void Viewer::write(std::span<const uint8_t> bytes) {
  if (backlog_.empty()) backlogSince_ = Clock::now();
  backlog_.insert(backlog_.end(), bytes.begin(), bytes.end());
  if (sending_.empty()) sendMore();
}

// Sends the rest of `sending_`, and then the backlog. When both are empty, it closes or rejoins if the phase says so.
void Viewer::sendMore() {
  if (sentBytes_ == sending_.size()) {
    sending_.clear();
    sending_.swap(backlog_);
    sentBytes_ = 0;
  }
  if (sending_.empty()) {
    timer_.cancel();
    if (phase_ == Phase::kEnding) close();
    if (phase_ == Phase::kBehind) rejoin();
    return;
  }
  closeAfter(shared_.limits.stallTimeout);
  socket_.async_write_some(asio::buffer(sending_) + sentBytes_,
                           [self = shared_from_this()](const asio::error_code& error, size_t bytes) {
                             self->sentBytes_ += bytes;
                             error || self->closed() ? self->close() : self->sendMore();
                           });
}

void Viewer::closeAfter(Clock::duration time) {
  timer_.expires_after(time);
  timer_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
    if (!cancelled) self->close();
  });
}

void Viewer::close() {
  phase_ = Phase::kClosed;
  asio::error_code ignored;
  std::ignore = socket_.close(ignored);
  timer_.cancel();
}

}  // namespace rdv::net
