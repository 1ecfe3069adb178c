#include "media/log.h"

#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <map>
#include <mutex>

#include "core/text.h"
#include "media/av.h"
#include "media/error_watch.h"

namespace rdv {
namespace {

// FFmpeg has one log callback for the process and passes it no state, so this cannot belong to an object.
struct Log {
  std::atomic<bool> shown = false;
  std::mutex mutex;
  std::map<const void*, std::optional<std::string>> firstErrors;  // by the address of an ErrorWatch

  void report(const void* watch, const std::string& message) {
    const std::scoped_lock lock(mutex);
    const auto found = firstErrors.find(watch);
    if (found != firstErrors.end() && !found->second) found->second = message;
  }
};

Log& processLog() {
  static Log log;
  return log;
}

const void* opaqueOf(void* context) {
  if (context == nullptr) return nullptr;
  const AVClass* type = *static_cast<const AVClass**>(context);
  // Asking the libraries for their classes might load them.
  const std::string_view name = type == nullptr ? "" : type->class_name;
  if (name == "AVCodecContext") return static_cast<AVCodecContext*>(context)->opaque;
  if (name == "AVFormatContext") return static_cast<AVFormatContext*>(context)->opaque;
  return nullptr;
}

// Messages quote the file, so they are escaped like any other text.
void show(void* context, int level, const char* format, va_list arguments) {
  thread_local int atLineStart = 1;
  std::array<char, 1024> text{};
  av_log_format_line2(context, level, format, arguments, text.data(), text.size(), &atLineStart);
  std::string_view line = text.data();
  const bool ends = line.ends_with('\n');
  line.remove_suffix(ends ? 1 : 0);
  std::fputs((printable(line) + (ends ? "\n" : "")).c_str(), stderr);
}

void onMessage(void* context, int level, const char* format, va_list arguments) {
  constexpr int kLevelMask = 0xff;  // the bits above choose a colour
  if (level >= 0 && (level & kLevelMask) <= AV_LOG_ERROR) {
    std::array<char, 256> text{};
    va_list copy;
    va_copy(copy, arguments);
    const int length = std::vsnprintf(text.data(), text.size(), format, copy);
    va_end(copy);
    std::string line = length > 0 ? text.data() : "";
    line = line.substr(0, line.find('\n'));
    line.erase(line.find_last_not_of(". ") + 1);
    if (!line.empty()) processLog().report(opaqueOf(context), line);
  }
  if (processLog().shown && (level & kLevelMask) <= av_log_get_level()) show(context, level, format, arguments);
}

}  // namespace

void showMediaLog(bool show) {
  av::captureLog();
  processLog().shown = show;
}

std::string mediaLibraryVersion() { return std::string("FFmpeg ") + av_version_info(); }

namespace av {

void captureLog() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, onMessage);
}

ErrorWatch::ErrorWatch() {
  captureLog();
  const std::scoped_lock lock(processLog().mutex);
  processLog().firstErrors[this].reset();
}

ErrorWatch::~ErrorWatch() {
  const std::scoped_lock lock(processLog().mutex);
  processLog().firstErrors.erase(this);
}

void ErrorWatch::report(const std::string& message) { processLog().report(this, message); }

std::optional<std::string> ErrorWatch::first() const {
  const std::scoped_lock lock(processLog().mutex);
  return processLog().firstErrors.at(this);
}

}  // namespace av
}  // namespace rdv
