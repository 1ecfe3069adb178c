// Turns the overlay's texts into textures. Pango sets them in the system's sans-serif font, and takes each character
// that this lacks from another installed font.
#pragma once

#include <compare>
#include <map>
#include <memory>
#include <string>

#include "core/orientation.h"
#include "player/draw/gl.h"

namespace rdv::player {

struct TextStyle {
  // Says what happens to a text that is wider than `maxWidth`. An ellipsis stands for a part that is cut.
  enum class Overflow : uint8_t { kCutEnd, kCutStart, kWrap };

  int fontPixels = 0;
  int maxWidth = 0;  // in pixels; with 0 only the largest texture limits it
  Overflow overflow = Overflow::kCutEnd;

  bool operator==(const TextStyle&) const = default;
  std::strong_ordering operator<=>(const TextStyle&) const = default;
};

// White text with premultiplied alpha.
struct TextImage {
  gl::Object texture;
  Size size;
};

class TextCache {
 public:
  TextCache();
  TextCache(const TextCache&) = delete;
  TextCache& operator=(const TextCache&) = delete;
  ~TextCache();

  // The text may hold any bytes. None has a special meaning, and control characters and invalid UTF-8 show as \xNN.
  // The image lasts until the next `dropUnused`.
  const TextImage& get(const std::string& text, const TextStyle& style);
  // Frees the images that nobody has asked for since the last call.
  void dropUnused() { previous_ = std::exchange(used_, {}); }

 private:
  class Typesetter;
  using Images = std::map<std::pair<std::string, TextStyle>, TextImage>;

  std::unique_ptr<Typesetter> typesetter_;
  Images used_;
  Images previous_;  // those that were used before the last `dropUnused`, and not since
};

}  // namespace rdv::player
