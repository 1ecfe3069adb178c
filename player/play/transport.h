// The player's transport, as on a tape deck: it plays, pauses, seeks and steps, and so decides which frame is on
// screen. The main loop calls `update` and draws the result, and Controls sends it the user's commands.
//
// It is a state machine that never blocks and never reads the system's clock. Seeks and steps are queued as requests.
// `update` points the PictureCache at the picture that is needed, and completes the request once that has been decoded.
// While playing, it shows the picture that is due by the Clock. If the decoder is late, it first drops pictures and
// then holds the clock.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "player/play/clock.h"
#include "player/play/picture_cache.h"
#include "stream/playback/activity.h"
#include "stream/playback/frame_table.h"

namespace rdv::player {

inline constexpr double kSlowestSpeed = 1.0 / 64;
inline constexpr double kFastestSpeed = 64;

struct PlaySettings {
  std::optional<Nanoseconds> from;
  int64_t frame = 0;  // the frame to start from, unless `from` is set
  bool paused = false;
  bool loop = false;
  double speed = 1;
  bool unpaced = false;  // Show every frame as soon as it is ready.
};

struct Progress {
  int64_t frames = 0;    // that have been played, including repeats and dropped ones
  int64_t pictures = 0;  // that have been shown
  int64_t dropped = 0;   // pictures that were passed over
};

class Transport {
 public:
  Transport(FrameTable& frameTable, PictureCache& cache, const PlaySettings& settings);

  // Throws ErrorKind::kFailed if the frame to start from turns out not to exist, and kDamaged or kUnfinished if it is
  // missing for one of those reasons or the file has no usable frame.
  void update(TimePoint now);
  // Returns when `update` is next due. It is also due whenever the frame table or the cache changes.
  [[nodiscard]] std::optional<TimePoint> nextUpdate() const { return nextUpdate_; }

  void seekTo(Nanoseconds time);
  void seekBy(Nanoseconds time) { seekTo(target() + time); }
  // Seeks to a frame whose time is known. Unlike `seekTo`, it tells apart frames that share a time.
  void seekToFrame(int64_t frame, Nanoseconds time);
  // Pauses, and moves by that many frames.
  void step(int64_t frames);
  // Pauses, and moves by that many frames that are not repeats.
  void stepChanges(int changes);
  // Seeks to the end of the idle stretch that is showing or comes next. Returns false if there is none.
  bool jumpIdle();
  void setPaused(bool paused);
  // At the end of the recording, this plays it again from the start.
  void togglePause();
  void setSpeed(double speed);
  void setLoop(bool loop) { loop_ = loop; }
  void setSkipsIdle(bool skips) { skipsIdle_ = skips; }

  // Makes playing keep up with the end of a recording that grows. A pause or a seek suspends that, and a seek to the
  // end resumes it.
  void goLive() {
    live_ = true;
    following_ = !paused_ && !unpaced_;
  }
  // Makes playing stay a little behind the end of a recording that grows, since sound is encoded later than its
  // picture.
  void waitForSound() { waitsForSound_ = true; }
  // Returns whether playing is keeping up with a live recording.
  [[nodiscard]] bool following() const { return following_; }

  // Returns the picture on screen, or null before the first is ready.
  [[nodiscard]] const std::shared_ptr<const CachedPicture>& picture() const { return picture_; }
  // Returns the picture before that one, or null if it is not in the cache.
  [[nodiscard]] std::shared_ptr<const CachedPicture> previousPicture() const;
  [[nodiscard]] const FramePosition& position() const { return position_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  // Returns where playing is, or where it will be once the pending seeks are done.
  [[nodiscard]] Nanoseconds target() const;
  // Returns whether a seek or a step is still waiting for its picture.
  [[nodiscard]] bool seeking() const { return !requests_.empty(); }
  [[nodiscard]] bool paused() const { return paused_; }
  [[nodiscard]] bool loops() const { return loop_; }
  [[nodiscard]] bool skipsIdle() const { return skipsIdle_; }
  [[nodiscard]] bool atEnd() const { return atEnd_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  // The result may lag a second behind a frame table that grows.
  const Activity& activity();
  // Returns the damage that playing has run into since the last call.
  std::vector<Loss> takeLosses() { return std::exchange(losses_, {}); }

 private:
  // A seek to a time or a frame, or a relative move by frames or by changes.
  struct Request {
    enum class Kind : uint8_t { kTime, kFrame, kStep, kChanges };

    Kind kind = Kind::kTime;
    int64_t value = 0;
    std::optional<Nanoseconds> frameTime;  // of the frame that a kFrame request names, if it is known
  };

  void enqueue(Request request);
  [[nodiscard]] bool startIsKnown(Request request, const Extent& extent) const;
  [[nodiscard]] int64_t requestedFrame(Request request) const;
  bool tryRequest(Request request, const Extent& extent);
  void play(Extent extent);
  void skipIdle(Nanoseconds time);
  void reachEnd(const Extent& extent);
  void show(const FramePosition& position, std::shared_ptr<const CachedPicture> picture, bool inOrder);
  void collectLosses(int64_t after, int64_t last);
  void focusOn(int64_t picture);

  FrameTable& frameTable_;
  PictureCache& cache_;
  bool paused_;
  bool loop_;
  bool unpaced_;
  bool skipsIdle_ = false;
  bool live_ = false;
  bool following_ = false;
  bool waitsForSound_ = false;
  bool atEnd_ = false;
  bool behind_ = false;  // The picture that is due has not been decoded yet.

  TimePoint now_;
  Clock clock_;
  std::optional<TimePoint> nextUpdate_;
  // The first request is completed before any other is begun, so that dragging the timeline shows pictures on the way.
  std::deque<Request> requests_;
  FramePosition position_;
  std::shared_ptr<const CachedPicture> picture_;
  Progress progress_;
  std::vector<Loss> losses_;
  uint64_t revision_ = 0;  // the frame table's revision when the cache was last nudged

  Activity activity_;
  uint64_t activityRevision_ = 0;
  std::optional<TimePoint> activityTime_;
};

}  // namespace rdv::player
