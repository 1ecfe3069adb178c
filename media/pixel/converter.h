#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "core/stream.h"

// Conversions of pictures, which may lose detail. They happen only where the user has asked for them.
namespace rdv {

using Palette = std::array<uint32_t, kPaletteEntries>;

struct Conversion {
  std::string pixelFormat;
  // As browsers want it: upright, of even size if subsampled, and with stated colours in the limited range.
  bool forSharing = false;
  std::optional<Palette> palette;  // for "pal8"; without one, each picture gets its own
  std::array<uint32_t, 4> crop{};  // the pixels to cut from the top, the bottom, the left and the right
};

// Throws ErrorKind::kUsage for a name that is no pixel format. Returns the name that FFmpeg itself uses.
std::string parsePixelFormat(const std::string& name);

class Converter {
 public:
  // Throws ErrorKind::kFailed if FFmpeg has no such conversion. 0 threads is one for each core.
  Converter(const VideoDescription& from, const Conversion& conversion, int threads);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  [[nodiscard]] const VideoDescription& description() const;
  // The result lasts until the next call.
  PictureView convert(const PictureView& picture);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Finds the colours that suit some pictures best.
class PaletteMaker {
 public:
  PaletteMaker(const VideoDescription& video, int threads);
  PaletteMaker(const PaletteMaker&) = delete;
  PaletteMaker& operator=(const PaletteMaker&) = delete;
  ~PaletteMaker();

  void add(const PictureView& picture);
  // Nothing without a picture.
  std::optional<Palette> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
