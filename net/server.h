#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "core/packet.h"
#include "core/stream.h"
#include "net/address.h"

// The recorder's end of live viewing, which jobs/record/viewer_feed.h feeds. docs/recording.md describes the protocol.
namespace rdv::net {

// An encoded frame, with all that a viewer needs to start its stream there if it is a key frame.
struct LiveFrame {
  CodecId codec = CodecId::kScreen;
  std::shared_ptr<const VideoDescription> video;
  Packet packet;
  FrameTime time;
  std::optional<int64_t> wallClock;  // in microseconds since 1970 UTC
  FrameExtras extras;
};

struct ServerLimits {
  size_t maxHandshakes = 32;  // connections still in the handshake; one more closes the oldest
  std::chrono::milliseconds handshakeTimeout{5000};
  std::chrono::milliseconds stallTimeout{10'000};  // closes a viewer that accepts no byte for this long
};

// Sends a recording to its viewers over TCP. It has a thread of its own and never makes its caller wait. Each viewer
// gets its own .rdv stream, which starts at a key frame and omits the frames that the viewer was too slow for.
class Server {
 public:
  // Starts listening at once; port 0 picks a free port. `askForKey` is called on the server's thread whenever a viewer
  // needs a key frame. Throws ErrorKind::kFailed if it cannot listen.
  Server(const Address& listenAddress, const Metadata& metadata, std::function<void()> askForKey,
         const ServerLimits& limits = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Gives the viewers up to half a second to receive the ends of their streams.
  ~Server();

  // Returns the address for viewers, with the actual port and this server's random token.
  [[nodiscard]] const Address& address() const;

  // Returns whether anyone is connected, even if the handshake is not over yet.
  [[nodiscard]] bool hasViewers() const;

  // Both copy their argument. Only one thread at a time may call them.
  void send(const LiveFrame& frame);
  void send(const TrackPacket& packet);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv::net
