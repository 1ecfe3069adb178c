#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/index.h"
#include "media/input/source.h"
#include "pipeline/context.h"
#include "pipeline/device_chooser.h"
#include "pipeline/edit/cutter.h"
#include "pipeline/edit/edit_request.h"
#include "stream/frame.h"

// Defines the interface through which the jobs read frames and track packets, whatever the format of the file. RdvInput
// implements it for .rdv files, and media_input.cpp for everything that FFmpeg reads.
namespace rdv {

struct InputOptions {
  Selection selection;
  EditRequest request;  // An Input ignores it, so a job must first have planEdit turn it into the selection.
  PictureEdit picture;
  TrackFilter tracks;
  bool storedTimes = false;     // Frames keep their own times, even where the selection begins or ends inside them.
  std::vector<uint8_t> prefix;  // the first bytes of a pipe, if they have been taken from it to find out its format

  // These apply only to what FFmpeg reads.
  std::optional<RawFormat> raw;
  std::optional<Rational> sequenceRate;
  // These apply only to .rdv files.
  bool changedOnly = false;      // leaves out a frame that equals the one delivered before
  bool marksAsChapters = false;  // adds a chapter for each mark, unless the file is a pipe
  bool salvage = false;          // goes on after damage, and throws only at the end
  // With this, the caller promises to show the frames at this constant rate. A frame that no tick shows may then be
  // delivered as a repeat of the one before, with its own times. Do not combine it with `changedOnly` or `salvage`.
  std::optional<Rational> shownRate;

  [[nodiscard]] CutOptions cut() const { return {selection, tracks, storedTimes, shownRate, picture}; }
  // Returns whether all frames are delivered as they are.
  [[nodiscard]] bool keepsAllFrames() const { return selection.whole() && request.empty() && picture.empty(); }
};

inline InputOptions videoOnly(InputOptions options) {
  options.tracks = TrackFilter::none();
  return options;
}

// Delivers the selected frames and track packets of one file, in a single pass. Errors name the file.
class Input {
 public:
  // If the path is a pipe, a request to finish the recording ends the input. Other inputs ignore that request.
  Input(const std::string& path, const Interruption& interruption)
      : interruption_(interruption), live_(isStream(path)) {}
  virtual ~Input() = default;

  // For an .rdv file in a pipe, only the number and kinds of the tracks are final before the first frame.
  [[nodiscard]] virtual const Metadata& metadata() const = 0;
  [[nodiscard]] virtual const VideoDescription& firstVideo() const = 0;
  // Estimates the number of selected frames.
  [[nodiscard]] virtual std::optional<double> expectedFrames() const = 0;
  // Estimates how long they last.
  [[nodiscard]] virtual std::optional<double> expectedSeconds() const { return std::nullopt; }
  [[nodiscard]] virtual std::optional<Content> expectedContent() const {
    return Content::guess(expectedFrames(), firstVideo().format);
  }
  // Returns the same, improved by a look at the first frames if that helps. It must come before `read`.
  virtual std::optional<Content> sampleContent() { return expectedContent(); }
  // Returns the name of the source's codec if that is lossy.
  [[nodiscard]] virtual std::optional<std::string> lossyCodec() const = 0;

  // Asks `read` to deliver its pictures in the memory of the current GPU, which has this index. Returns whether it
  // will.
  virtual bool deliverOnGpu(int /*device*/) { return false; }
  // Gives the consumer the whole selection. If the input is damaged, it delivers all that it can before it throws.
  virtual void read(Consumer& consumer) = 0;
  // The next six methods must not be called while `read` runs, and their results are complete only after it.
  virtual std::vector<std::string> takeWarnings() = 0;
  virtual std::vector<std::string> takeNotes() { return {}; }
  // Names the parts of the input that cannot be delivered, such as a stream that rdv cannot store.
  [[nodiscard]] virtual std::vector<std::string> losses() const { return {}; }
  // Returns what an .rdv file says about its own source.
  [[nodiscard]] virtual Origin storedOrigin() const { return {}; }
  // Returns whether the input has audio and delivers none of it.
  [[nodiscard]] virtual bool leavesOutAudio() const = 0;
  // Returns a remark on where the input ends, as Cutter::endText does.
  [[nodiscard]] virtual std::string endText() const = 0;

  // Makes `read` return soon, even if it is waiting for a pipe. Any thread may call it.
  void abandon() { abandoned_ = true; }
  [[nodiscard]] bool stopping() const { return abandoned_ || (live_ && interruption_.finishRequested()); }

 protected:
  [[nodiscard]] bool isLive() const { return live_; }

 private:
  const Interruption& interruption_;
  bool live_;
  std::atomic<bool> abandoned_ = false;
};

// This is the entry in Origin::leftOut of a file that was made without its source's audio.
inline constexpr std::string_view kAudioLeftOut = "audio";

// Returns whether the input can be opened a second time, and then gives the same bytes.
inline bool isRereadable(const std::string& path) { return path != "-" && !isStream(path); }

// Opens an .rdv file, or anything that FFmpeg reads.
std::unique_ptr<Input> openInput(const std::string& path, const InputOptions& options, const Context& context);

// Returns the error for a selection that turned out to hold no frame.
Error emptySelectionError(const std::string& path, const Input& input);

}  // namespace rdv
