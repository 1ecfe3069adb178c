#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "core/stream.h"
#include "media/pixel/canvas.h"

// Converts pictures to another pixel format with FFmpeg's filters, for exports. Such a conversion may lose detail, so
// it happens only where the user has asked for it. One that can be exact uses media/pixel/repack.h instead of filters.
namespace rdv {

using Palette = std::array<uint32_t, kPaletteEntries>;  // blue in the lowest byte, then green, red and alpha

struct Conversion {
  std::string pixelFormat;
  // A canvas makes the picture suit browsers: it is cropped, turned upright and placed there, and YUV gets the limited
  // range and a complete colour description. The canvas has the same pixel format.
  std::optional<Canvas> canvas;
  std::optional<Palette> palette;  // for "pal8"; without one, each picture gets its own
  CropEdges crop{};                // applies only with a canvas
  // This is the colour description of earlier pictures in the same file. The result gets its matrix, and is given its
  // primaries and transfer function without a conversion.
  std::optional<Colour> colour;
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
  // The conversion is the one to "pal8" that will use the palette. It must give all pictures the same size.
  PaletteMaker(const Conversion& conversion, int threads);
  PaletteMaker(const PaletteMaker&) = delete;
  PaletteMaker& operator=(const PaletteMaker&) = delete;
  ~PaletteMaker();

  void add(const VideoDescription& video, const PictureView& picture);
  // Returns nothing if no picture was added.
  std::optional<Palette> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
