// Passes the log messages of FFmpeg's demuxers to the code that is calling them. An ErrorWatch sees only errors, and
// only those of contexts that rdv has made. DemuxerLog also needs warnings, and the messages of the contexts that a
// playlist makes for its files, so these messages are routed by thread.

#pragma once

#include <string_view>

struct AVFormatContext;

namespace rdv::av {

class DemuxerListener {
 public:
  virtual ~DemuxerListener() = default;
  // Receives the first line of each message of any demuxer, down to AV_LOG_DEBUG.
  virtual void onMessage(const AVFormatContext& container, int level, std::string_view line) = 0;
  // Receives the messages of FFmpeg's check of picture sizes. They alone say why a picture was refused, since the
  // messages that follow only report an invalid argument.
  virtual void onInvalidSize(std::string_view line) = 0;
};

// While an object of this class exists, the listener receives what is logged on this thread. Scopes may nest.
class DemuxerListenerScope {
 public:
  explicit DemuxerListenerScope(DemuxerListener& listener);
  DemuxerListenerScope(const DemuxerListenerScope&) = delete;
  DemuxerListenerScope& operator=(const DemuxerListenerScope&) = delete;
  ~DemuxerListenerScope();

 private:
  DemuxerListener* previous_;
};

// Returns the listener of this thread's innermost scope, or null.
DemuxerListener* currentDemuxerListener();

}  // namespace rdv::av
