#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The addresses and the handshake of live viewing, which the recorder's Server and the player's client share. An
// address is "tcp://HOST:PORT/TOKEN", where the token is the secret that admits a viewer. docs/recording.md describes
// both.
namespace rdv::net {

// A viewer sends kGreeting, the token and a newline. The server answers with kRefusal, or with kWelcome and then an
// .rdv stream.
inline constexpr std::string_view kGreeting = "RDV1 ";
inline constexpr std::string_view kWelcome = "OK\n";
inline constexpr std::string_view kRefusal = "NO\n";

struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 0;
  std::string token;

  // Returns "tcp://HOST:PORT/TOKEN".
  [[nodiscard]] std::string text() const;
};

// Returns whether the text starts with "tcp://", and so is meant as an address and not as a path.
bool isAddress(std::string_view text);

// Returns the position of the slash before the token, or npos if the text is not an address or has no such slash.
size_t findTokenSlash(std::string_view text);

// Both throw ErrorKind::kUsage for a malformed text. An IPv6 host is written in brackets.
Address parseAddress(std::string_view text);
Address parseListenAddress(std::string_view text);  // takes "[HOST:]PORT"; the default host is loopback

}  // namespace rdv::net
