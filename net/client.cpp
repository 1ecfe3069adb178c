#include "net/client.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>

namespace rdv::net {
namespace {

// This applies to each step of connecting and of the handshake.
constexpr std::chrono::seconds kConnectTimeout{10};

// Turns on TCP keep-alive. A server sends nothing while the recorded program draws nothing, and only keep-alive probes
// can tell that silence from a machine that has gone away.
void enableKeepAlive(int socket) {
  constexpr int kOn = 1;
  constexpr int kProbeSeconds = 3;
  setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &kOn, sizeof kOn);
  for (const int option : {TCP_KEEPIDLE, TCP_KEEPINTVL})
    setsockopt(socket, IPPROTO_TCP, option, &kProbeSeconds, sizeof kProbeSeconds);
}

}  // namespace

Descriptor connectTo(const Address& address) {
  asio::io_context io;
  asio::ip::tcp::socket socket(io);
  asio::error_code failure;
  const auto recordResult = [&](const asio::error_code& error, const auto& /*result*/) { failure = error; };
  // Runs the pending asynchronous operation, and throws if it fails or times out.
  const auto await = [&](const char* action) {
    io.restart();
    io.run_for(kConnectTimeout);
    if (!io.stopped()) failure = asio::error::timed_out;
    if (failure) throw Error(ErrorKind::kFailed, fmt::format("cannot {}: {}", action, failure.message()));
  };
  const auto endpoints = asio::ip::tcp::resolver(io).resolve(address.host, std::to_string(address.port), failure);
  await("find the host");
  asio::async_connect(socket, endpoints, recordResult);
  await("connect");
  const std::string greeting = fmt::format("{}{}\n", kGreeting, address.token);
  asio::async_write(socket, asio::buffer(greeting), recordResult);
  await("greet the server");
  std::string answer(kWelcome.size(), 0);
  asio::async_read(socket, asio::buffer(answer), recordResult);
  await("get the server's answer");
  if (answer != kWelcome) {
    throw Error(ErrorKind::kFailed,
                answer == kRefusal ? "the token is wrong; each recording has a new one" : "no rdvrec answers there");
  }
  enableKeepAlive(socket.native_handle());
  return {socket.release(), "connect"};
}

void awaitStream(const Descriptor& socket) {
  pollfd state{socket.get(), POLLIN};
  while (poll(&state, 1, -1) < 0 && errno == EINTR) continue;
  char first = 0;
  const ssize_t bytes = recv(socket.get(), &first, 1, MSG_PEEK);
  if (bytes < 0) throw systemError("receive the first frame", errno);
  if (bytes == 0) throw Error(ErrorKind::kFailed, "the recording ended before it sent a frame");
}

}  // namespace rdv::net
