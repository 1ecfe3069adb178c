#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "core/packet.h"
#include "core/stream.h"
#include "net/address.h"

namespace rdv::net {

struct LiveFrame {
  CodecId codec = CodecId::kScreen;
  std::shared_ptr<const VideoDescription> video;
  Packet packet;
  FrameTime time;
  std::optional<int64_t> wallClock;
};

struct ServerLimits {
  size_t greetings = 32;  // that may be awaited at once; one more ends the oldest
  std::chrono::milliseconds greetingTime{5000};
  std::chrono::milliseconds stallTime{10'000};  // for which a viewer may take nothing
};

// Sends a recording to its viewers from a thread of its own, and never makes its caller wait. Each viewer gets an .rdv
// stream of its own, from a key frame on, which leaves out the frames that it was too slow for.
class Server {
 public:
  // Listens at once; port 0 is any that is free. `askForKey` runs on the server's thread. Throws ErrorKind::kFailed.
  Server(const Address& place, const Metadata& metadata, std::function<void()> askForKey,
         const ServerLimits& limits = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Gives the viewers a moment to take the end of their streams.
  ~Server();

  // With a new, random token.
  [[nodiscard]] const Address& address() const;

  // Connections that have yet to send their greeting count too.
  [[nodiscard]] bool hasViewers() const;

  // From one thread at a time.
  void send(const LiveFrame& frame);
  void send(const TrackPacket& packet);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv::net
