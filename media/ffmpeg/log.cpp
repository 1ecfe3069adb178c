#include "media/ffmpeg/log.h"

#include <array>
#include <atomic>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <map>
#include <mutex>
#include <utility>

#include "media/ffmpeg/av.h"
#include "media/ffmpeg/error_watch.h"
#include "platform/text.h"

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

thread_local av::DemuxerListener* threadListener = nullptr;

// Asking the libraries for their classes might load them, so this goes by the name.
bool hasClass(void* context, std::string_view name) {
  const AVClass* type = context == nullptr ? nullptr : *static_cast<const AVClass**>(context);
  return type != nullptr && type->class_name == name;
}

const void* opaqueOf(void* context) {
  if (hasClass(context, "AVCodecContext")) return static_cast<AVCodecContext*>(context)->opaque;
  if (hasClass(context, "AVFormatContext")) return static_cast<AVFormatContext*>(context)->opaque;
  return nullptr;
}

// Returns the first line of a message, without its full stop.
std::string firstLineOf(const char* format, va_list arguments) {
  std::array<char, PATH_MAX + 256> text{};
  va_list copy;
  va_copy(copy, arguments);
  const int length = std::vsnprintf(text.data(), text.size(), format, copy);
  va_end(copy);
  std::string line = length > 0 ? text.data() : "";
  line = line.substr(0, line.find('\n'));
  line.erase(line.find_last_not_of(". ") + 1);
  return line;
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
  const int severity = level & kLevelMask;
  const bool heard = threadListener != nullptr && severity <= AV_LOG_DEBUG && hasClass(context, "AVFormatContext");
  const std::string line = level >= 0 && (heard || severity <= AV_LOG_ERROR) ? firstLineOf(format, arguments) : "";
  if (!line.empty() && heard) {
    threadListener->onMessage(*static_cast<AVFormatContext*>(context), severity, line);
  } else if (threadListener != nullptr && hasClass(context, "IMGUTILS")) {
    threadListener->onInvalidSize(line);
  } else if (!line.empty()) {
    processLog().report(opaqueOf(context), line);
  }
  if (processLog().shown && severity <= av_log_get_level()) show(context, level, format, arguments);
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

Listening::Listening(DemuxerListener& listener) : outer_(std::exchange(threadListener, &listener)) {}

Listening::~Listening() { threadListener = outer_; }

}  // namespace av
}  // namespace rdv
