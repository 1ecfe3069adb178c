#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "player/play/activity.h"
#include "player/play/frame_table.h"
#include "player/play/picture_cache.h"

namespace rdv::player {

inline constexpr double kSlowestSpeed = 1.0 / 64;
inline constexpr double kFastestSpeed = 64;

struct PlaySettings {
  std::optional<Nanoseconds> from;
  int64_t frame = 0;  // without `from`
  bool paused = false;
  bool loop = false;
  double speed = 1;
  bool unpaced = false;  // every frame, each as soon as it is ready
};

struct Progress {
  int64_t frames = 0;  // that have had their turn
  int64_t pictures = 0;
  int64_t dropped = 0;
};

// Decides which frame is on screen. It never waits and never reads the system's clock: commands take effect in
// `update`, as soon as their picture is on the shelf.
class Transport {
 public:
  Transport(FrameTable& frameTable, PictureCache& cache, const PlaySettings& settings);

  // Throws ErrorKind::kFailed if the frame to start from turns out not to exist, and ErrorKind::kDamaged if none is
  // whole.
  void update(Moment now);
  // When `update` is due, unless the catalog or the shelf changes before.
  [[nodiscard]] std::optional<Moment> nextUpdate() const { return nextUpdate_; }

  void seekTo(Nanoseconds time);
  void seekBy(Nanoseconds time) { seekTo(target() + time); }
  // Also pauses.
  void step(int64_t frames);
  // Likewise, but over repeats.
  void stepChanges(int changes);
  // To the end of the idle stretch that is showing or comes next. False if there is none.
  bool jumpIdle();
  void setPaused(bool paused);
  // At the end it plays again from the start.
  void togglePause();
  void setSpeed(double speed);
  void setLoop(bool loop) { loop_ = loop; }
  void setSkipsIdle(bool skips) { skipsIdle_ = skips; }

  // Keeps up with the end of a recording that grows, except from a pause or a seek until a seek to that end.
  void goLive() {
    live_ = true;
    following_ = !paused_ && !unpaced_;
  }
  // Stays a little behind such an end, since sound is coded later than its picture.
  void waitForSound() { waitsForSound_ = true; }
  [[nodiscard]] bool following() const { return following_; }

  // Null before the first frame is ready.
  [[nodiscard]] const std::shared_ptr<const CachedPicture>& shot() const { return shot_; }
  // The picture before that one, if it is at hand.
  [[nodiscard]] std::shared_ptr<const CachedPicture> shotBefore() const;
  [[nodiscard]] const FramePosition& spot() const { return spot_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  // Where playing is, or will be once the seeks under way are done.
  [[nodiscard]] Nanoseconds target() const;
  [[nodiscard]] bool seeking() const { return !requests_.empty(); }
  [[nodiscard]] bool paused() const { return paused_; }
  [[nodiscard]] bool loops() const { return loop_; }
  [[nodiscard]] bool skipsIdle() const { return skipsIdle_; }
  [[nodiscard]] bool atEnd() const { return atEnd_; }
  [[nodiscard]] const Progress& progress() const { return progress_; }
  // It may lag a second behind a catalog that grows.
  const Activity& activity();
  // The harm that playing has run into since the last call.
  std::vector<Loss> takeLosses() { return std::exchange(losses_, {}); }

 private:
  struct Request {
    enum class Kind : uint8_t { kTime, kFrame, kStep, kChanges };

    Kind kind = Kind::kTime;
    int64_t value = 0;
  };

  void ask(Request request);
  [[nodiscard]] bool startIsKnown(Request request, const Extent& extent) const;
  [[nodiscard]] int64_t frameOf(Request request) const;
  bool pursue(Request request, const Extent& extent);
  void play(Extent extent);
  void skipIdle(Nanoseconds time);
  void reachEnd(const Extent& extent);
  void show(const FramePosition& spot, std::shared_ptr<const CachedPicture> shot, bool inTurn);
  void noteLosses(int64_t after, int64_t last);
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
  bool behind_ = false;  // the picture that is due is not ready

  Moment now_;
  Clock clock_;
  std::optional<Moment> nextUpdate_;
  // The first is carried through before any other is begun, so that dragging shows pictures on the way.
  std::deque<Request> requests_;
  FramePosition spot_;
  std::shared_ptr<const CachedPicture> shot_;
  Progress progress_;
  std::vector<Loss> losses_;
  uint64_t revision_ = 0;  // of the catalog, as the shelf last heard of it

  Activity activity_;
  uint64_t activityRevision_ = 0;
  std::optional<Moment> activityTime_;
};

}  // namespace rdv::player
