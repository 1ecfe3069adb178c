#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "bindings/gstreamer/input.h"
#include "bindings/gstreamer/lookahead.h"
#include "bindings/gstreamer/timeline.h"
#include "bindings/gstreamer/tracks/track_output.h"
#include "bindings/gstreamer/video/video_output.h"
#include "platform/threads/worker_pool.h"
#include "stream/stream_decoder.h"

namespace rdv::gst {

// An open recording with its source pads. It decodes the frames of a Plan, and sends them and the tracks downstream in
// the order of their times. Only the streaming thread calls `play`; any thread may call the other functions.
class Playback : private Consumer {
 public:
  // Returns an active pad of that template which has had its stream-start event.
  using PadFactory = std::function<Owned<GstPad>(const char* templateName, size_t number, GstStreamFlags flags)>;

  // Reads the start and the index of the file, and makes the pads. `cancelled` makes `play` give up.
  Playback(GstElement* element, Input& input, const PadFactory& makePad, const std::atomic<bool>& cancelled);

  // Sends the segment and all that it holds, but not its end. Throws FlowStopped if it cannot go on.
  void play(const Plan& plan);

  [[nodiscard]] const std::vector<Output*>& outputs() const { return outputs_; }
  [[nodiscard]] VideoOutput& video() const { return *video_; }
  // Returns null if the input cannot seek.
  [[nodiscard]] Timeline* timeline() const { return timeline_.get(); }
  // Returns how far the picture has been sent, as a time and as the number of the next frame.
  [[nodiscard]] Nanoseconds position() const { return position_; }
  [[nodiscard]] int64_t nextFrame() const { return nextFrame_; }

 private:
  Nanoseconds findOrigin();
  void makeOutputs(const PadFactory& makePad, Nanoseconds origin);
  void playForwards();
  void playBackwards();
  void decodeRange(int64_t first, int64_t last);
  void take(const Frame& frame) override;
  void take(const TrackPacket& /*packet*/) override {}  // The lookahead has a copy.
  void advanceTracks(Nanoseconds now);
  // Sends the tracks while the picture stays the same, up to `end` or until their packets run out.
  void playTracksAlone(Nanoseconds start, Nanoseconds end);
  void reportLosses();
  void checkCancelled() const;

  GstElement* element_;
  Input& input_;
  const std::atomic<bool>& cancelled_;
  WorkerPool pool_{coreCount()};
  StreamDecoder decoder_;
  std::unique_ptr<Timeline> timeline_;
  std::optional<Lookahead> lookahead_;

  Owned<GstFlowCombiner> flows_{gst_flow_combiner_new()};
  std::unique_ptr<VideoOutput> video_;
  std::vector<std::unique_ptr<TrackOutput>> tracks_;
  std::vector<Output*> outputs_;

  Plan plan_;
  Nanoseconds stop_ = 0;  // of the plan; without one, it is beyond any frame
  std::atomic<Nanoseconds> position_ = 0;
  std::atomic<int64_t> nextFrame_ = 0;
  bool fresh_ = true;  // Both readers are still at the start of the file.
  bool sentFrame_ = false;
  size_t reportedReadLosses_ = 0;
  size_t reportedDecodeLosses_ = 0;
};

}  // namespace rdv::gst
