#include "net/address.h"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "core/error.h"

namespace rdv::net {
namespace {

constexpr std::string_view kScheme = "tcp://";

// Parses "[HOST:]PORT".
std::optional<Address> parseHostAndPort(std::string_view text) {
  Address address;
  if (const size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    const bool brackets = text.starts_with('[') && text[colon - 1] == ']';
    address.host = brackets ? text.substr(1, colon - 2) : text.substr(0, colon);
    text.remove_prefix(colon + 1);
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), address.port);
  if (error != std::errc() || end != text.data() + text.size() || address.host.empty()) return std::nullopt;
  return address;
}

}  // namespace

std::string Address::text() const {
  return fmt::format("{}{}:{}/{}", kScheme, host.find(':') == std::string::npos ? host : "[" + host + "]", port, token);
}

bool isAddress(std::string_view text) { return text.starts_with(kScheme); }

size_t findTokenSlash(std::string_view text) {
  return isAddress(text) ? text.find('/', kScheme.size()) : std::string_view::npos;
}

Address parseAddress(std::string_view text) {
  const size_t slash = findTokenSlash(text);
  const bool hasToken = slash != std::string_view::npos && slash + 1 < text.size();
  std::optional<Address> address =
      hasToken ? parseHostAndPort(text.substr(kScheme.size(), slash - kScheme.size())) : std::nullopt;
  if (!address) throw Error(ErrorKind::kUsage, "is not an address such as rdvrec prints: tcp://HOST:PORT/TOKEN");
  address->token = text.substr(slash + 1);
  return *address;
}

Address parseListenAddress(std::string_view text) {
  if (const std::optional<Address> address = parseHostAndPort(text)) return *address;
  throw Error(ErrorKind::kUsage, fmt::format("\"{}\" is not [ADDRESS:]PORT, such as 7000 or 0.0.0.0:7000", text));
}

}  // namespace rdv::net
