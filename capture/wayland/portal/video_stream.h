// Receives the frames of a screen cast from PipeWire, in shared memory.
//
// A thread of PipeWire's takes each frame as it comes, keeps the newest and hands the one before back. It adds up their
// damage, and touches no pixel. So frames that nobody asks for cost next to nothing, and the newest is always at hand.
#pragma once

#include <pipewire/pipewire.h>
#include <spa/param/video/raw.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "capture/wayland/canvas.h"
#include "capture/wayland/handle.h"
#include "platform/files/descriptor.h"

namespace rdv::capture {

class VideoStream {
 public:
  // Asks the compositor for at most `maxRate` frames a second.
  VideoStream(const Descriptor& socket, uint32_t node, uint32_t maxRate);
  VideoStream(const VideoStream&) = delete;
  VideoStream& operator=(const VideoStream&) = delete;
  ~VideoStream();

  // If a frame has come since the last call, this passes it to `use`, with the damage since the frame passed before.
  void takeFrame(const std::function<void(const Buffer& buffer, const Changes& damage)>& use);
  // Makes the compositor send a frame even if nothing has changed.
  void refresh();
  // Returns why no more frames will come, or nothing while the stream works.
  std::optional<std::string> failure();
  [[nodiscard]] bool hasLostServer() const { return lostServer_; }

 private:
  void connect(uint32_t node, uint32_t maxRate);
  void onFormat(const spa_pod* format);
  void onFrames();
  void addDamage(const spa_buffer& frame);

  Handle<pw_thread_loop> loop_;
  Handle<pw_context> context_;
  std::atomic<bool> lostServer_ = false;
  spa_hook coreListener_{};
  Handle<pw_core, int> core_;
  spa_hook listener_{};

  // The loop's lock guards these.
  spa_video_info_raw format_{};
  pw_buffer* newest_ = nullptr;  // null once it has been taken
  Changes damage_;
  uint64_t sequence_ = 0;
  std::pair<Region, uint32_t> geometry_;  // the crop and the transform of the frame that was taken last
  std::optional<std::string> failure_;

  Handle<pw_stream> stream_;  // It comes last, since its destruction still calls the listener.
};

}  // namespace rdv::capture
