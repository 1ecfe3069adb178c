#include "media/ffmpeg/error_watch.h"

#include <map>
#include <mutex>

#include "media/ffmpeg/log.h"

namespace rdv::av {
namespace {

// FFmpeg has one log callback for the process, and other code may put anything into a context's `opaque`. The callback
// therefore never follows that pointer, and only looks it up among the watches that exist.
struct Registry {
  std::mutex mutex;
  std::map<const void*, std::optional<std::string>> firstErrors;  // keyed by the address of an ErrorWatch
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

ErrorWatch::ErrorWatch() {
  captureLog();
  const std::scoped_lock lock(registry().mutex);
  registry().firstErrors[this].reset();
}

ErrorWatch::~ErrorWatch() {
  const std::scoped_lock lock(registry().mutex);
  registry().firstErrors.erase(this);
}

void ErrorWatch::reportTo(const void* opaque, const std::string& message) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().firstErrors.find(opaque);
  if (found != registry().firstErrors.end() && !found->second) found->second = message;
}

void ErrorWatch::report(const std::string& message) { reportTo(this, message); }

std::optional<std::string> ErrorWatch::first() const {
  const std::scoped_lock lock(registry().mutex);
  return registry().firstErrors.at(this);
}

}  // namespace rdv::av
