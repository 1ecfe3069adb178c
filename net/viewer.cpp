#include "net/viewer.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <asio/read_until.hpp>

namespace rdv::net {
namespace {

using namespace std::chrono_literals;

constexpr size_t kLongestGreeting = 256;
// What the system holds can no longer be skipped, and only adds delay.
constexpr int kUnsentBytes = 64 << 10;
constexpr size_t kMinBacklog = size_t{128} << 10;
constexpr size_t kMaxBacklog = size_t{16} << 20;
constexpr auto kBurstTime = 100ms;
// Every key frame also goes to the other viewers, so a viewer that keeps falling behind gets them ever more rarely.
constexpr auto kShortestRest = 500ms;
constexpr auto kLongestRest = 4s;

// In a time that does not tell where they differ.
bool sameSecret(std::string_view a, std::string_view b) {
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
  setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kUnsentBytes, sizeof kUnsentBytes);
}

void Viewer::awaitGreeting() {
  closeAfter(shared_.limits.greetingTime);
  asio::async_read_until(socket_, asio::dynamic_buffer(greeting_, kLongestGreeting), '\n',
                         [self = shared_from_this()](const asio::error_code& error, size_t bytes) {
                           error || self->closed() ? self->close() : self->answer(bytes);
                         });
}

void Viewer::answer(size_t lineBytes) {
  const bool welcome = sameSecret(greeting_.substr(0, lineBytes), std::string(kGreeting) + shared_.token + "\n");
  const std::string_view line = welcome ? kWelcome : kRefusal;
  stage_ = welcome ? Phase::kAwaitingKey : Phase::kEnding;
  write(std::vector<uint8_t>(line.begin(), line.end()));
  if (welcome) shared_.askForKey();
}

// Skipping pays only if the key frame that it needs is less than what it saves.
bool Viewer::tooSlow() const {
  return waiting_.size() > std::max(keyBytes_, kMinBacklog) &&
         (waiting_.size() > kMaxBacklog || Clock::now() - waitingSince_ > kBurstTime);
}

void Viewer::skipAhead() {
  if (stage_ == Phase::kAwaitingKey) shared_.askForKey();
  if (stage_ != Phase::kWatching) return;
  stage_ = Phase::kBehind;
  const bool again = Clock::now() - joined_ < 2 * kLongestRest;
  rest_ = again ? std::clamp<Clock::duration>(2 * rest_, kShortestRest, kLongestRest) : Clock::duration{};
  if (sending_.empty()) rejoin();
}

void Viewer::rejoin() {
  stage_ = Phase::kAwaitingKey;
  timer_.expires_at(joined_ + rest_);
  timer_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
    if (!cancelled && self->stage_ == Phase::kAwaitingKey) self->shared_.askForKey();
  });
}

void Viewer::send(const LiveFrame& frame) {
  const bool key = frame.packet.kind == FrameKind::kKey;
  if (stage_ == Phase::kWatching && tooSlow()) skipAhead();
  if (stage_ == Phase::kAwaitingKey && key) {
    stage_ = Phase::kWatching;
    joined_ = Clock::now();
    if (!writer_) writer_.emplace(static_cast<ByteSink&>(*this), shared_.metadata);
  }
  if (stage_ != Phase::kWatching) return;
  if (key) {
    keyBytes_ = frame.packet.data.size();
    writer_->startPart(frame.wallClock);  // Frames may have been left out, or the wall clock may have jumped.
    writer_->describe(frame.codec, *frame.video);
  }
  writer_->writeFrame(frame.packet, frame.time);
  writer_->flush();
}

void Viewer::send(const TrackPacket& packet) {
  if (stage_ == Phase::kWatching && tooSlow()) skipAhead();
  if (stage_ != Phase::kWatching) return;
  writer_->writeTrackPacket(packet);
  writer_->flush();
}

void Viewer::finish() {
  if (!writer_ || closed()) return close();
  stage_ = Phase::kEnding;
  writer_->finish();
}

void Viewer::write(std::span<const uint8_t> bytes) {
  if (waiting_.empty()) waitingSince_ = Clock::now();
  waiting_.insert(waiting_.end(), bytes.begin(), bytes.end());
  if (sending_.empty()) pump();
}

void Viewer::pump() {
  if (sent_ == sending_.size()) {
    sending_.clear();
    sending_.swap(waiting_);
    sent_ = 0;
  }
  if (sending_.empty()) {
    timer_.cancel();
    if (stage_ == Phase::kEnding) close();
    if (stage_ == Phase::kBehind) rejoin();
    return;
  }
  closeAfter(shared_.limits.stallTime);
  socket_.async_write_some(asio::buffer(sending_) + sent_,
                           [self = shared_from_this()](const asio::error_code& error, size_t bytes) {
                             self->sent_ += bytes;
                             error || self->closed() ? self->close() : self->pump();
                           });
}

void Viewer::closeAfter(Clock::duration time) {
  timer_.expires_after(time);
  timer_.async_wait([self = shared_from_this()](const asio::error_code& cancelled) {
    if (!cancelled) self->close();
  });
}

void Viewer::close() {
  stage_ = Phase::kClosed;
  asio::error_code ignored;
  std::ignore = socket_.close(ignored);
  timer_.cancel();
}

}  // namespace rdv::net
