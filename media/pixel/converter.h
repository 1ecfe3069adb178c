#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "core/stream.h"

// Converts pictures to another pixel format with FFmpeg's filters, for exports. Such a conversion may lose detail, so
// it happens only where the user has asked for it. One that can be exact uses media/pixel/repack.h instead of filters.
namespace rdv {

using Palette = std::array<uint32_t, kPaletteEntries>;  // blue in the lowest byte, then green, red and alpha

struct Conversion {
  std::string pixelFormat;
  // Makes the picture suit browsers: it is turned upright, a subsampled one grows to an even size, and YUV gets the
  // limited range and a complete colour description.
  bool forSharing = false;
  std::optional<Palette> palette;  // for "pal8"; without one, each picture gets its own
  std::array<uint32_t, 4> crop{};  // the pixels to cut from the top, the bottom, the left and the right
};

// Returns FFmpeg's own name for a pixel format that a user has typed. Throws ErrorKind::kUsage if there is none.
std::string parsePixelFormat(const std::string& name);

class Converter {
 public:
  // Throws ErrorKind::kFailed if FFmpeg has no such conversion. With 0 threads, it uses one for each core.
  Converter(const VideoDescription& from, const Conversion& conversion, int threads);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  // Describes the converted pictures.
  [[nodiscard]] const VideoDescription& description() const;
  // The result lasts until the next call.
  PictureView convert(const PictureView& picture);

 private:
  class State;
  std::unique_ptr<State> state_;
};

// Chooses one palette for all the pictures that it is given, with FFmpeg's palettegen filter.
class PaletteMaker {
 public:
  PaletteMaker(const VideoDescription& video, int threads);
  PaletteMaker(const PaletteMaker&) = delete;
  PaletteMaker& operator=(const PaletteMaker&) = delete;
  ~PaletteMaker();

  void add(const PictureView& picture);
  // Returns nothing if no picture was added.
  std::optional<Palette> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
