#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/stream.h"

namespace rdv {

struct RawFormat {
  int width = 0;
  int height = 0;
  std::string pixelFormat;
  Rational frameRate;
};

// "WxH:PIX_FMT@FPS", and a rate such as "30", "29.97" or "30000/1001". Both throw ErrorKind::kUsage.
RawFormat parseRawFormat(std::string_view text);
Rational parseFrameRate(std::string_view text);

// Whether `path` names no file itself but is a pattern, such as "f%05d.png", for numbered images.
bool isImageSequence(const std::string& path);

struct SourceOptions {
  std::optional<RawFormat> raw;          // the input is bare frames
  std::optional<Rational> sequenceRate;  // of images, which have no times of their own; 25 if not given
  bool audio = true;
  bool otherTracks = true;
  bool live = false;  // packets are given as they come, and never wait for a frame
  int threads = 0;    // for the decoder; 0 is one for each core
  // Asked before each packet, and ten times a second while a read waits. Once it says yes, the source hands out the
  // whole frames that it has and ends without an error. It is called on the thread that calls the source.
  std::function<bool()> interrupted;
  std::vector<uint8_t> prefix;  // the first bytes of a pipe, if the caller has already taken them from it
};

// One decoded frame. It may outlive its source and be used on any thread.
class SourceFrame {
 public:
  struct State;
  explicit SourceFrame(std::shared_ptr<const State> state);

  [[nodiscard]] const VideoDescription& description() const;
  [[nodiscard]] FrameTime time() const;  // pts may repeat or fall; the duration is never negative
  // As in FrameExtras.
  [[nodiscard]] const std::shared_ptr<const SideData>& sideData() const;

  // The pixels without a copy, if they already have the description's layout. Rows need not be padded.
  [[nodiscard]] std::optional<PictureView> view() const;
  // Works for every frame. `picture` has the description's format. Given a flag for each band of core/bands.h, it
  // packs only those that are set.
  void packInto(const MutablePictureView& picture, std::span<const uint8_t> bands = {}) const;
  // Flags the bands that differ from another frame's. False if the two are not described alike.
  bool findChanges(const SourceFrame& before, std::span<uint8_t> bands) const;

 private:
  std::shared_ptr<const State> state_;
};

using SourceItem = std::variant<SourceFrame, TrackPacket>;

// What the input claims about itself. Good for a progress bar, and for nothing else.
struct SourceHints {
  std::optional<int64_t> frames;
  std::optional<double> seconds;
};

// Reads the first video stream of a local file, a FIFO, an image sequence or standard input ("-"), with all other
// streams as tracks. Errors name the file.
class Source {
 public:
  // Decodes the first frame. Throws ErrorKind::kFailed if the input cannot be read or has no video frame.
  explicit Source(const std::string& path, const SourceOptions& options = {});
  Source(Source&&) noexcept;
  Source& operator=(Source&&) noexcept;
  ~Source();

  [[nodiscard]] const VideoDescription& firstDescription() const;
  [[nodiscard]] int64_t firstPts() const;
  [[nodiscard]] const Metadata& metadata() const;
  [[nodiscard]] SourceHints hints() const;
  [[nodiscard]] std::string codecName() const;
  [[nodiscard]] bool lossy() const;  // the video codec has thrown detail away, so an exact copy may well be larger

  // Gives frames in the order shown and packets in the order stored, starting with a frame; nothing at the end. If the
  // input was damaged, it first gives all that can be decoded and then throws ErrorKind::kDamaged (ErrorKind::kFailed
  // if the system could not read).
  std::optional<SourceItem> next();

  // Lines that the user should see, each given once. Ask after opening and again at the end.
  std::vector<std::string> takeWarnings();
  std::vector<std::string> takeNotes();
  // Names the parts of the input that cannot be given, as far as it has been read.
  [[nodiscard]] const std::vector<std::string>& losses() const;
  // Whether the input has audio, even if the options leave it out.
  [[nodiscard]] bool hasAudio() const;

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace rdv
