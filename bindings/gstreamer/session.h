#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "bindings/gstreamer/playback.h"

namespace rdv::gst {

// All that the element has between the activation of its sink pad and the deactivation: the input, the streaming
// thread, and the answers to seeks and queries.
//
// The thread opens the recording, and then plays one Plan after another. A seek only leaves a new plan for it, so any
// thread may seek, the streaming thread included.
class Session {
 public:
  using PadSetup = void (*)(GstPad* pad);

  // Borrows the element and its sink pad. `setUpPad` is called for each new source pad.
  Session(GstElement* element, GstPad* sinkPad, GstPadMode mode, PadSetup setUpPad);

  void start() { thread_ = std::thread(&Session::run, this); }
  // Ends the thread and removes the source pads. It must be called if `start` has returned.
  void stop();

  [[nodiscard]] Input& input() { return *input_; }

  // Both return false for what they do not support, and may throw.
  bool seek(GstEvent* event);
  bool answer(GstPad* pad, GstQuery* query);

 private:
  void run() noexcept;
  void open();
  Owned<GstPad> makePad(const char* templateName, size_t number, GstStreamFlags flags);
  std::optional<Plan> takePlan();
  void play(Playback& playback, const Plan& plan);
  void flush(Playback& playback, const Plan& plan);
  void schedule(const Plan& plan);
  // Returns null until the recording is open.
  [[nodiscard]] Playback* playback() const;

  GstElement* element_;
  GstPad* sinkPad_;
  PadSetup setUpPad_;
  guint groupId_ = gst_util_group_id_next();
  std::unique_ptr<Input> input_;
  std::thread thread_;
  std::atomic<bool> cancelled_ = false;  // The plan that is being played is out of date.
  std::atomic<bool> flushing_ = false;   // A flush is waiting for the thread to stop sending.

  // They are locked in this order.
  std::recursive_timed_mutex seekMutex_;  // Seeks take turns.
  std::recursive_mutex streamMutex_;      // The thread holds it while it sends data, so a flush can wait for it.
  mutable std::mutex mutex_;              // for all that follows

  std::condition_variable planned_;
  std::unique_ptr<Playback> playback_;
  std::optional<Plan> nextPlan_;
  GstSegment segment_{};  // of the plan that was started last
  guint32 lastSeek_ = GST_SEQNUM_INVALID;
  bool stopping_ = false;
};

}  // namespace rdv::gst
