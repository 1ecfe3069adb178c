#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <memory>
#include <vector>

#include "container/writer.h"
#include "net/server.h"

namespace rdv::net {

// One connection, from its greeting on. It lives on the server's thread.
class Viewer final : public std::enable_shared_from_this<Viewer>, private ByteSink {
 public:
  using Clock = std::chrono::steady_clock;

  // What the viewers of one server have in common.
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
  // Leaves out all until a later key frame.
  void skipAhead();
  // Closes once the end of the stream has gone out.
  void finish();
  void close();

  [[nodiscard]] bool greeting() const { return stage_ == Phase::kUnknown; }
  [[nodiscard]] bool closed() const { return stage_ == Phase::kClosed; }

 private:
  enum class Phase : uint8_t { kUnknown, kAwaitingKey, kWatching, kBehind, kEnding, kClosed };

  void write(std::span<const uint8_t> bytes) override;
  void answer(size_t lineBytes);
  void pump();
  void rejoin();
  void closeAfter(Clock::duration time);
  [[nodiscard]] bool tooSlow() const;

  asio::ip::tcp::socket socket_;
  asio::steady_timer timer_;
  const Shared& shared_;
  Phase stage_ = Phase::kUnknown;
  std::string greeting_;
  std::optional<Writer> writer_;
  std::vector<uint8_t> sending_;
  size_t sent_ = 0;  // of those
  std::vector<uint8_t> waiting_;
  Clock::time_point waitingSince_;
  size_t keyBytes_ = 0;
  Clock::time_point joined_;
  Clock::duration rest_{};  // after it last joined, before it may ask for a key frame again
};

}  // namespace rdv::net
