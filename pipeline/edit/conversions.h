#pragma once

#include <optional>
#include <string>

#include "media/output/sink.h"
#include "media/pixel/converter.h"
#include "pipeline/edit/constant_rate.h"

namespace rdv {

struct ConversionOptions {
  SinkKind kind = SinkKind::kMkv;  // one for sharing brings conversions of its own
  std::optional<std::string> pixelFormat;
  std::optional<Rational> rate;
  std::optional<Palette> palette;
  std::array<uint32_t, 4> crop{};  // as in Conversion

  [[nodiscard]] bool indexed() const { return pixelFormat ? pixelFormat == "pal8" : kind == SinkKind::kGif; }
  // The rate that the export gets, if it is a constant one.
  [[nodiscard]] std::optional<Rational> constantRate() const;
  // Nothing if such pictures stay as they are.
  [[nodiscard]] std::optional<Conversion> conversionOf(const PixelLayout& layout) const;
  // Describes such pictures after that conversion.
  [[nodiscard]] VideoDescription converted(const VideoDescription& video) const;
};

// Gives frames the rate and then the pixel format that an export asks for, and passes them on.
class Conversions final : public Consumer {
 public:
  // Borrows the options and the consumer.
  Conversions(const ConversionOptions& options, int threads, Consumer& next);

  void take(const Frame& frame) override { first().take(frame); }
  void take(const TrackPacket& packet) override { first().take(packet); }
  // Returns a line for each thing that has changed.
  std::vector<std::string> finish();

 private:
  class Pixels final : public Consumer {
   public:
    Pixels(const ConversionOptions& options, int threads, Consumer& next)
        : options_(options), threads_(threads), next_(next) {}
    void take(const Frame& frame) override;
    void take(const TrackPacket& packet) override { next_.take(packet); }

    std::vector<std::string> notes;

   private:
    void prepare(const VideoDescription& video);

    const ConversionOptions& options_;
    int threads_;
    Consumer& next_;
    std::shared_ptr<const VideoDescription> given_;
    std::shared_ptr<const VideoDescription> made_;
    std::optional<Converter> converter_;
    PictureView picture_;
  };

  Consumer& first() { return rate_ ? static_cast<Consumer&>(*rate_) : pixels_; }

  Pixels pixels_;
  std::optional<ConstantRate> rate_;
};

}  // namespace rdv
