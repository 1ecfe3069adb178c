#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rdv::net {

// A viewer sends this, the token and a newline. The server answers with one of the two lines, and then an .rdv stream.
inline constexpr std::string_view kGreeting = "RDV1 ";
inline constexpr std::string_view kWelcome = "OK\n";
inline constexpr std::string_view kRefusal = "NO\n";

struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 0;
  std::string token;

  // "tcp://HOST:PORT/TOKEN".
  [[nodiscard]] std::string text() const;
};

bool isAddress(std::string_view text);

// Returns the position of the slash before the token, or npos if the text is no address or has no such slash.
size_t tokenSlashIn(std::string_view text);

// Both throw ErrorKind::kUsage. An IPv6 host stands in brackets.
Address parseAddress(std::string_view text);
Address parseListeningPlace(std::string_view text);  // "[HOST:]PORT"

}  // namespace rdv::net
