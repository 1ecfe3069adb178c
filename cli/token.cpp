#include "cli/token.h"

#include <algorithm>

#include "net/address.h"
#include "platform/files/file_status.h"

namespace rdv::cli {

std::string extractToken(char* argument) {
  const std::string text = argument;
  const size_t slash = net::findTokenSlash(text);
  if (slash == std::string::npos || isNameTaken(text)) return {};
  std::fill(argument + slash, argument + text.size(), 0);
  return text.substr(slash + 1);
}

}  // namespace rdv::cli
