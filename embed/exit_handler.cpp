#include "embed/exit_handler.h"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

namespace rdv::embed {
namespace {

struct Entry {
  std::function<void()> action;
  pid_t process = 0;
};

struct Registry {
  std::mutex mutex;
  std::map<const ExitHandler*, Entry> entries;
  std::array<bool, 2> registered{};  // whether atexit has been called, without and with CUDA
};

// The registry is never destroyed, since a later exit handler of the program may still close a writer.
Registry& registry() {
  static auto* const kRegistry = new Registry;
  return *kRegistry;
}

void runAll() {
  const std::lock_guard lock(registry().mutex);
  for (const auto& [handler, entry] : std::exchange(registry().entries, {})) {
    try {
      if (entry.process == getpid()) entry.action();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell
    }
  }
}

}  // namespace

ExitHandler::ExitHandler(std::function<void()> action, bool usesCuda) {
  const std::lock_guard lock(registry().mutex);
  registry().entries[this] = {std::move(action), getpid()};
  // Exit handlers run in reverse order of registration. Ours must run before CUDA's, so the first handler that uses
  // CUDA registers it again.
  if (!std::exchange(registry().registered.at(usesCuda ? 1 : 0), true)) std::atexit(runAll);
}

ExitHandler::~ExitHandler() {
  const std::lock_guard lock(registry().mutex);
  registry().entries.erase(this);
}

}  // namespace rdv::embed
