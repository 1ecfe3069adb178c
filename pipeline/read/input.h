#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/index.h"
#include "media/input/source.h"
#include "pipeline/context.h"
#include "pipeline/edit/cutter.h"
#include "stream/frame.h"

namespace rdv {

struct InputOptions {
  Selection selection;
  Tracks tracks = Tracks::kAll;
  bool storedTimes = false;     // as in CutOptions
  std::vector<uint8_t> prefix;  // the first bytes of a pipe, if they have been taken from it to find out its format

  // For what FFmpeg reads.
  std::optional<RawFormat> raw;
  std::optional<Rational> sequenceRate;
  // For .rdv files.
  bool changedOnly = false;  // leave out a frame that equals the one given before
  bool salvage = false;      // go on after damage, and throw only at the end

  [[nodiscard]] CutOptions cut() const { return {selection, tracks, storedTimes}; }
};

inline InputOptions videoOnly(InputOptions options) {
  options.tracks = Tracks::kNone;
  return options;
}

// The selected frames of one file, read once. Errors name the file.
class Input {
 public:
  // A request to finish a recording ends only an input that is a pipe.
  Input(const std::string& path, const Interruption& interruption)
      : interruption_(interruption), live_(isStream(path)) {}
  virtual ~Input() = default;

  // Of an .rdv file in a pipe, only the number and kinds of the tracks are final before the first frame.
  [[nodiscard]] virtual const Metadata& metadata() const = 0;
  [[nodiscard]] virtual const VideoDescription& firstVideo() const = 0;
  // Of the selection; an estimate.
  [[nodiscard]] virtual std::optional<double> expectedFrames() const = 0;
  // The name of the source's codec if that is lossy.
  [[nodiscard]] virtual std::optional<std::string> lossyCodec() const = 0;

  // Gives `consumer` all that can be read before it throws for damage.
  virtual void read(Consumer& consumer) = 0;
  // These five must not be called while `read` runs, and are complete only after it.
  virtual std::vector<std::string> takeWarnings() = 0;
  virtual std::vector<std::string> takeNotes() { return {}; }
  // Names the parts of the input that it cannot give.
  [[nodiscard]] virtual std::vector<std::string> losses() const { return {}; }
  // What an .rdv file says about its own source.
  [[nodiscard]] virtual Origin storedOrigin() const { return {}; }
  // Whether the input has audio and gives none of it.
  [[nodiscard]] virtual bool leavesOutAudio() const = 0;
  // After `read`: as for Cutter.
  [[nodiscard]] virtual std::string endText() const = 0;

  // Makes `read` return soon, even if it is waiting for a pipe. Safe on any thread.
  void abandon() { abandoned_ = true; }
  [[nodiscard]] bool stopping() const { return abandoned_ || (live_ && interruption_.finishRequested()); }

 private:
  const Interruption& interruption_;
  bool live_;
  std::atomic<bool> abandoned_ = false;
};

// What Origin::leftOut says of a file that was made without its source's audio.
inline constexpr std::string_view kAudioLeftOut = "audio";

// Whether the input can be opened a second time, and then gives the same bytes.
inline bool isRereadable(const std::string& path) { return path != "-" && !isStream(path); }

// Anything that FFmpeg reads.
std::unique_ptr<Input> openMedia(const std::string& path, const InputOptions& options, const Context& context);
// That, or an .rdv file.
std::unique_ptr<Input> openInput(const std::string& path, const InputOptions& options, const Context& context);

Error nothingSelected(const std::string& path, const Input& input);

}  // namespace rdv
