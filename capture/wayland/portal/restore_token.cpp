#include "capture/wayland/portal/restore_token.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iomanip>

#include "platform/files/file_io.h"
#include "platform/files/folders.h"
#include "platform/scope_exit.h"

namespace rdv::capture {
namespace {

constexpr int kMaxTokenBytes = 256;

// Returns an empty path if the user has no folder for state. A relative XDG_STATE_HOME counts as not set.
std::filesystem::path tokenPath() {
  const char* const state = std::getenv("XDG_STATE_HOME");
  if (state != nullptr && state[0] == '/') return std::filesystem::path(state) / "rdv/portal-token";
  const char* const home = std::getenv("HOME");
  return home != nullptr && home[0] == '/' ? std::filesystem::path(home) / ".local/state/rdv/portal-token" : "";
}

}  // namespace

std::string loadRestoreToken() {
  std::string token;
  std::ifstream(tokenPath()) >> std::setw(kMaxTokenBytes) >> token;
  // D-Bus would refuse a damaged token that is not UTF-8.
  return std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }) ? token : "";
}

void storeRestoreToken(const std::string& token) {
  const std::filesystem::path path = tokenPath();
  if (path.empty()) throw Error(ErrorKind::kFailed, "neither XDG_STATE_HOME nor HOME is set");
  if (token.empty()) {
    unlink(path.c_str());
    return;
  }
  makeFolders(path.parent_path(), AccessLimit::ownerOnly());
  // The new file has mode 0600 from the start, whatever the old one had.
  std::string temporary = path.string() + "-XXXXXX";
  const std::string action = "write " + path.string();
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC), action.c_str());
  const ScopeExit removeIfLeft([&] { unlink(temporary.c_str()); });
  FileSink(file.get()).write({reinterpret_cast<const uint8_t*>(token.data()), token.size()});
  if (std::rename(temporary.c_str(), path.c_str()) != 0) throw systemError(action, errno);
}

}  // namespace rdv::capture
