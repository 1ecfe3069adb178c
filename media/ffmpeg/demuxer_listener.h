#pragma once

#include <string_view>

struct AVFormatContext;

namespace rdv::av {

// Hears what any demuxer logs on this thread while a `Listening` for it exists.
class DemuxerListener {
 public:
  virtual ~DemuxerListener() = default;
  virtual void onMessage(const AVFormatContext& container, int level, std::string_view line) = 0;
  // FFmpeg has refused a picture size. Its other messages then say only that some argument is invalid.
  virtual void onInvalidSize(std::string_view line) = 0;
};

class Listening {
 public:
  explicit Listening(DemuxerListener& listener);
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening();

 private:
  DemuxerListener* outer_;
};

DemuxerListener* currentDemuxerListener();

}  // namespace rdv::av
