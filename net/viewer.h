#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <memory>
#include <vector>

#include "container/writer.h"
#include "net/server.h"

// The server's state for one connection. Only net/server.cpp uses it, and only on the server's thread.
//
// After the handshake a viewer waits for a key frame, and then writes the packets into an .rdv stream of its own. The
// bytes are double-buffered: one buffer is being sent while the other collects the backlog. If the backlog grows, the
// viewer stops taking packets, sends what it has, and resumes at a new key frame. Its requests for key frames back off
// exponentially, because every key frame also goes to all other viewers.
namespace rdv::net {

class Viewer final : public std::enable_shared_from_this<Viewer>, private ByteSink {
 public:
  using Clock = std::chrono::steady_clock;

  // Holds what the viewers of one server have in common.
  struct Shared {
    std::string token;
    Metadata metadata;
    ServerLimits limits;
    std::function<void()> askForKey;
  };

  // Borrows `shared`.
  Viewer(asio::ip::tcp::socket socket, const Shared& shared);

  void awaitGreeting();
  void send(const LiveFrame& frame);
  void send(const TrackPacket& packet);
  // Drops all packets until a later key frame.
  void skipAhead();
  // Ends the stream, and closes the connection once everything has been sent.
  void finish();
  void close();

  [[nodiscard]] bool inHandshake() const { return phase_ == Phase::kHandshake; }
  [[nodiscard]] bool closed() const { return phase_ == Phase::kClosed; }

 private:
  enum class Phase : uint8_t {
    kHandshake,    // The greeting has not arrived yet.
    kAwaitingKey,  // Packets are dropped until a key frame comes.
    kWatching,     // Packets are sent.
    kBehind,       // Packets are dropped while the backlog drains.
    kEnding,       // The connection closes once the backlog has drained.
    kClosed,
  };

  // Queues bytes for the socket. `writer_` calls this.
  void write(std::span<const uint8_t> bytes) override;
  void answerGreeting(size_t lineBytes);
  void sendMore();
  void rejoin();
  void closeAfter(Clock::duration time);
  [[nodiscard]] bool isTooSlow() const;

  asio::ip::tcp::socket socket_;
  asio::steady_timer timer_;  // times the handshake, a stalled write or the back-off, one at a time
  const Shared& shared_;
  Phase phase_ = Phase::kHandshake;
  std::string greeting_;
  std::optional<Writer> writer_;
  std::vector<uint8_t> sending_;
  size_t sentBytes_ = 0;  // of `sending_`
  std::vector<uint8_t> backlog_;
  Clock::time_point backlogSince_;  // when the oldest byte of the backlog was queued
  size_t keyBytes_ = 0;             // the size of the latest key frame
  Clock::time_point joinedAt_;      // when it last started or resumed at a key frame
  Clock::duration backoff_{};       // how long after that it may ask for another key frame
};

}  // namespace rdv::net
