#include "media/ffmpeg/log.h"

#include <array>
#include <atomic>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "media/ffmpeg/av.h"
#include "media/ffmpeg/demuxer_listener.h"
#include "media/ffmpeg/error_watch.h"
#include "platform/text.h"

namespace rdv {
namespace {

// FFmpeg passes no state to its log callback, so this cannot belong to an object.
std::atomic<bool> printsMessages = false;

// A log context starts with a pointer to its AVClass. This compares the class's name, because asking a library for the
// class itself might load that library.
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

// Messages may quote the input file, so control characters are escaped as in any other untrusted text.
void printMessage(void* context, int level, const char* format, va_list arguments) {
  thread_local int atLineStart = 1;
  std::array<char, 1024> text{};
  av_log_format_line2(context, level, format, arguments, text.data(), text.size(), &atLineStart);
  std::string_view line = text.data();
  const bool endsLine = line.ends_with('\n');
  line.remove_suffix(endsLine ? 1 : 0);
  std::fputs((printable(line) + (endsLine ? "\n" : "")).c_str(), stderr);
}

// This is the log callback. FFmpeg calls it on any thread, for messages of every level.
void onMessage(void* context, int level, const char* format, va_list arguments) {
  constexpr int kLevelMask = 0xff;  // the bits above choose a colour
  const int severity = level & kLevelMask;
  av::DemuxerListener* listener = av::currentDemuxerListener();
  const bool forListener = listener != nullptr && severity <= AV_LOG_DEBUG && hasClass(context, "AVFormatContext");
  const std::string line =
      level >= 0 && (forListener || severity <= AV_LOG_ERROR) ? firstLineOf(format, arguments) : "";
  if (!line.empty() && forListener) {
    listener->onMessage(*static_cast<AVFormatContext*>(context), severity, line);
  } else if (listener != nullptr && hasClass(context, "IMGUTILS")) {
    listener->onInvalidSize(line);
  } else if (!line.empty()) {
    av::ErrorWatch::reportTo(opaqueOf(context), line);
  }
  if (printsMessages && severity <= av_log_get_level()) printMessage(context, level, format, arguments);
}

}  // namespace

void showMediaLog(bool show) {
  av::captureLog();
  printsMessages = show;
}

std::string mediaLibraryVersion() { return std::string("FFmpeg ") + av_version_info(); }

void av::captureLog() {
  static std::once_flag once;
  std::call_once(once, av_log_set_callback, onMessage);
}

}  // namespace rdv
