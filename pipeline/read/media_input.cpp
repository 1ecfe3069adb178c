#include "pipeline/read/media_input.h"

#include <cmath>
#include <deque>
#include <utility>

#include "core/error_handling.h"
#include "pipeline/edit/picture_editor.h"
#include "pipeline/read/ffmpeg_picture.h"
#include "stream/observer.h"

namespace rdv {
namespace {

// Returns the frame's pixels, which are put into `storage` if they need packing.
PictureView viewOf(const SourceFrame& frame, std::optional<Picture>& storage) {
  if (const std::optional<PictureView> view = frame.view()) return *view;
  frame.packInto(storage.emplace(frame.description().format).mutableView());
  return storage->view();
}

class MediaInput final : public Input {
 public:
  MediaInput(const std::string& path, const InputOptions& options, const Context& context)
      : Input(path, context.interruption),
        source_(path, {.raw = options.raw,
                       .sequenceRate = options.sequenceRate,
                       .audio = options.tracks.audio,
                       .otherTracks = options.tracks.others,
                       .live = isStream(path),
                       .threads = context.runtimeOptions.threads,
                       .interrupted = [this] { return stopping(); },
                       .prefix = options.prefix}),
        cutter_(options.cut(), source_.metadata()),
        video_(std::make_shared<VideoDescription>(source_.firstDescription())),
        deliveredVideo_(options.picture.applyTo(*video_)) {
    options.picture.check({&video_->format, 1});
    cutter_.setOrigin(source_.firstPts(), *video_);
  }

  Cutter& cutter() { return cutter_; }

  [[nodiscard]] const Metadata& metadata() const override { return cutter_.metadata(); }
  [[nodiscard]] const VideoDescription& firstVideo() const override { return deliveredVideo_; }

  [[nodiscard]] std::optional<double> expectedFrames() const override {
    const SourceHints hints = source_.hints();
    std::optional<int64_t> frames = hints.frames;
    const Rational rate = firstVideo().frameRate;
    if (!frames && hints.seconds && isPlausibleFrameRate(rate)) {
      frames = std::llround(*hints.seconds * toSeconds(1, rate));
    }
    return cutter_.selection().estimate(frames, hints.seconds);
  }

  [[nodiscard]] std::optional<double> expectedSeconds() const override {
    const SourceHints hints = source_.hints();
    if (hints.seconds && cutter_.selection().whole()) return hints.seconds;
    const std::optional<double> frames = expectedFrames();
    const Rational rate = firstVideo().frameRate;
    return frames && isPlausibleFrameRate(rate) ? std::optional(*frames / toSeconds(1, rate)) : std::nullopt;
  }

  // It compares the first frame with the third, since a recording of a film repeats some frames.
  std::optional<Content> sampleContent() override {
    constexpr size_t kSampledFrames = 3;
    constexpr size_t kMaxSampledItems = 256;
    const std::optional<double> expected = expectedFrames();
    // A short selection must not meet damage that lies beyond it.
    if (!expected || *expected < 4 * kSampledFrames || isLive()) return expectedContent();
    std::vector<SourceFrame> frames;
    while (frames.size() < kSampledFrames && sampled_.size() < kMaxSampledItems) {
      const std::optional<SourceItem>& item = sampled_.emplace_back(readSource());
      if (!item) break;
      if (const auto* frame = std::get_if<SourceFrame>(&*item)) frames.push_back(*frame);
    }
    if (frames.size() < kSampledFrames) return expectedContent();
    const PictureFormat& format = frames.front().description().format;
    if (format != frames.back().description().format) return expectedContent();
    std::optional<Picture> earlier;
    std::optional<Picture> later;
    return Content::ofSample(*expected, format, viewOf(frames.front(), earlier), viewOf(frames.back(), later));
  }

  [[nodiscard]] std::optional<std::string> lossyCodec() const override {
    return source_.lossy() ? std::optional(source_.codecName()) : std::nullopt;
  }

  void read(Consumer& consumer) override {
    PictureEditor editor(cutter_.pictureEdit(), consumer);
    const PacketCallback emit = [&](TrackPacket&& packet) { editor.take(packet); };
    while (std::optional<SourceItem> item = next()) {
      if (auto* packet = std::get_if<TrackPacket>(&*item)) {
        cutter_.offer(std::move(*packet));
      } else {
        Frame frame = makeFrame(std::get<SourceFrame>(std::move(*item)));
        resolveHeld(frame.start, editor);
        cutter_.release(emit);
        hold(std::move(frame), editor);
      }
      if (!held_) cutter_.release(emit);
    }
    resolveHeld(std::nullopt, editor);
    cutter_.finish(emit);
    if (error_) throw Error(*error_);
  }

  std::vector<std::string> takeWarnings() override {
    std::vector<std::string> warnings = source_.takeWarnings();
    for (std::string& line : cutter_.takeWarnings()) warnings.push_back(std::move(line));
    return warnings;
  }

  std::vector<std::string> takeNotes() override {
    std::vector<std::string> notes = source_.takeNotes();
    notes.insert(notes.end(), cutter_.notes().begin(), cutter_.notes().end());
    return notes;
  }

  [[nodiscard]] std::vector<std::string> losses() const override { return source_.losses(); }
  [[nodiscard]] bool leavesOutAudio() const override { return source_.hasAudio() && !hasAudio(metadata()); }
  [[nodiscard]] std::string endText() const override { return cutter_.endText(); }

 private:
  std::optional<SourceItem> next() {
    if (sampled_.empty()) return readSource();
    std::optional<SourceItem> item = std::move(sampled_.front());
    sampled_.pop_front();
    return item;
  }

  // Returns the source's next item. An error ends the input, and is thrown only after the held frame and the waiting
  // packets have been delivered.
  std::optional<SourceItem> readSource() {
    try {
      return source_.next();
    } catch (const Error& error) {
      error_ = error;
      return std::nullopt;
    }
  }

  Frame makeFrame(SourceFrame source) {
    if (source.description() != *video_) video_ = std::make_shared<VideoDescription>(source.description());
    Frame frame{.number = frames_++, .video = video_, .time = source.time()};
    frame.start = cutter_.sinceOrigin(frame.time.pts, video_->timeBase);
    if (const auto first = metadata().wallClock) frame.wallClock = *first + frame.start / kNanosecondsPerMicrosecond;
    frame.extras.sideData = source.sideData();
    frame.picture = source.view().value_or(PictureView{});
    frame.source = std::make_shared<FfmpegPicture>(std::move(source));
    return frame;
  }

  // Delivers or drops the frame at once if the cutter can decide on it, and otherwise holds it until the next one.
  void hold(Frame frame, Consumer& consumer) {
    if (cutter_.isPast(frame)) {
      // `read` still drains the abandoned source, which reports damage only at its end.
      if (cutter_.notePastFrame(frame)) abandon();
      return;
    }
    held_ = std::move(frame);
    if (!cutter_.needsNext(*held_)) resolveHeld(std::nullopt, consumer);
  }

  void resolveHeld(std::optional<Nanoseconds> next, Consumer& consumer) {
    if (held_ && cutter_.selectFrame(*held_, next)) consumer.take(*held_);
    held_.reset();
  }

  Source source_;
  Cutter cutter_;
  std::shared_ptr<const VideoDescription> video_;
  VideoDescription deliveredVideo_;                // of the first frame, after a crop
  std::deque<std::optional<SourceItem>> sampled_;  // read ahead of `read`; an empty item is the end
  std::optional<Frame> held_;                      // waits for the next frame to tell how long it shows
  std::optional<Error> error_;
  int64_t frames_ = 0;
};

// Finds the times of a range of frame numbers by decoding the input once more, as far as the end of the range.
TimeSpan findSpan(const std::string& path, const InputOptions& options, const Context& context) {
  MediaInput input(path, videoOnly(options), context);
  Observer nobody(nullptr, [](const Frame& /*frame*/) {});
  ignoringBadData([&] { input.read(nobody); });
  return input.cutter().span();
}

}  // namespace

std::unique_ptr<Input> openMedia(const std::string& path, const InputOptions& options, const Context& context) {
  auto input = std::make_unique<MediaInput>(path, options, context);
  if (input->cutter().needsSpan()) {
    input->cutter().setSpan(isRereadable(path) ? std::optional(findSpan(path, options, context)) : std::nullopt);
  }
  return input;
}

}  // namespace rdv
