#pragma once

#include <optional>
#include <string>
#include <utility>

#include "media/output/sink.h"
#include "media/pixel/converter.h"
#include "pipeline/edit/constant_rate.h"

// Applies the changes of frame rate, pixel format and size that an export asks for. The export job runs its frames
// through this stage, and verification runs the original through it again to get what the export should hold.
namespace rdv {

struct ConversionOptions {
  SinkKind kind = SinkKind::kMkv;  // A kind for sharing, such as GIF, implies conversions of its own.
  std::optional<std::string> pixelFormat;
  std::optional<Rational> rate;
  std::optional<Palette> palette;
  // These three apply only to the kinds for sharing.
  std::optional<Size> scale;  // a side of 0 follows from the other
  CropEdges crop{};
  std::optional<Canvas> canvas;  // is chosen for the first picture if it is not set

  // Returns whether the export's pixels are indices into a palette.
  [[nodiscard]] bool indexed() const { return pixelFormat ? pixelFormat == "pal8" : kind == SinkKind::kGif; }
  // Returns the export's frame rate, or nothing if frames keep their own times.
  [[nodiscard]] std::optional<Rational> constantRate() const;
  // Throws ErrorKind::kUsage if the export cannot have the size that `scale` gives.
  void checkScale() const;
  // Returns the canvas of an export for sharing that has pictures of these descriptions.
  [[nodiscard]] Canvas canvasFor(std::span<const VideoDescription> videos) const;
  // Returns the conversion for such pictures, or nothing if they stay as they are.
  [[nodiscard]] std::optional<Conversion> conversionFor(const VideoDescription& video) const;
  // Returns the description that such pictures have after that conversion.
  [[nodiscard]] VideoDescription converted(const VideoDescription& video) const;
};

// Gives frames the rate and then the pixel format that an export asks for, and passes them on.
class Conversions final : public Consumer {
 public:
  // Borrows the consumer.
  Conversions(const ConversionOptions& options, int threads, Consumer& next);

  void take(const Frame& frame) override { first().take(frame); }
  void take(const TrackPacket& packet) override { first().take(packet); }
  // Passes the last frame on, and returns a note for the user about each thing that was changed. `hiddenPictures`
  // is the number of changed pictures that the input has already left out for the rate.
  std::vector<std::string> finish(int64_t hiddenPictures = 0);

 private:
  // Is the second stage, which converts the pixels. It converts a repeated picture only once.
  class PixelStage final : public Consumer {
   public:
    PixelStage(ConversionOptions options, int threads, Consumer& next)
        : options_(std::move(options)), threads_(threads), next_(next) {}
    void take(const Frame& frame) override;
    void take(const TrackPacket& packet) override { next_.take(packet); }

    std::vector<std::string> notes;

   private:
    void prepare(const VideoDescription& video);

    ConversionOptions options_;
    int threads_;
    Consumer& next_;
    std::shared_ptr<const VideoDescription> inputVideo_;
    std::shared_ptr<const VideoDescription> outputVideo_;
    std::optional<Converter> converter_;  // empty while the pictures pass unchanged
    PictureView picture_;
  };

  Consumer& first() { return rate_ ? static_cast<Consumer&>(*rate_) : pixels_; }

  PixelStage pixels_;
  std::optional<ConstantRate> rate_;
};

}  // namespace rdv
