#include "tests/support/screens.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace rdv::test {
namespace {

constexpr int kGlyphWidth = 7;
constexpr int kGlyphHeight = 11;
constexpr int kGlyphs = 12;

// An integer hash.
uint32_t mix(uint32_t value) {
  value = (value ^ value >> 16) * 0x7FEB352D;
  value = (value ^ value >> 15) * 0x846CA68B;
  return value ^ value >> 16;
}

struct Box {
  int x, y, width, height;
};

// Draws on one plane of the last frame. It uses only the raw output of std::mt19937, since the standard distributions
// differ between libraries.
class Painter {
 public:
  Painter(Clip& clip, int plane, uint32_t seed)
      : clip_(clip),
        plane_(plane),
        width_(clip.format.planeWidth(plane)),
        height_(clip.format.planeHeight(plane)),
        random_(seed) {}

  void page() {
    paint({0, 0, width_, height_}, [&](int, int) { return colour(0); });
    type({0, 0, width_, height_});
  }

  void act(Action action) {
    const Box box = randomBox();
    const uint32_t ink = colour(next());
    switch (action) {
      case Action::kOneBit:
        return paint({box.x, box.y, 1, 1}, [&](int x, int y) { return at(last(), x, y) ^ 1; });
      case Action::kType:
        return type(box);
      case Action::kScrollDown:
        return scroll(0, randomBelow(41) - 20);
      case Action::kScrollSideways:
        return scroll(randomBelow(41) - 20, 0);
      case Action::kMoveWindow:
        return copy(box, before(), randomBelow(61) - 30, randomBelow(61) - 30);
      case Action::kOverlappingCopy:
        return copy(box, last(), -1 - randomBelow(9), -randomBelow(3));
      case Action::kFill:
        return paint(box, [&](int, int) { return ink; });
      case Action::kGradient:
        return paint(box, [&](int x, int y) { return shade(x, y); });
      case Action::kNoise:
        return paint(box, [&](int, int) { return next(); });
      case Action::kGoBack:
        return copy({0, 0, width_, height_},
                    clip_.frames[randomBelow(static_cast<int>(clip_.frames.size()) - 1)].view(), 0, 0);
      case Action::kNothing:
      case Action::kCount:
        return;
    }
  }

  void noise() {
    paint({0, 0, width_, height_}, [&](int, int) { return next(); });
  }

  // Scatters 250 new colours over each area of 64x64 words.
  void confetti() {
    const uint32_t first = next();
    paint({0, 0, width_, height_},
          [&](int x, int y) { return colour(first + (y / 64 * 256 + x / 64) * 256 + randomBelow(250)); });
  }

 private:
  uint32_t next() { return static_cast<uint32_t>(random_()); }
  int randomBelow(int end) { return static_cast<int>(next() % static_cast<uint32_t>(end)); }
  [[nodiscard]] PictureView last() const { return clip_.frames.back().view(); }
  [[nodiscard]] PictureView before() const { return clip_.frames[clip_.frames.size() - 2].view(); }

  Box randomBox() {
    const int x = randomBelow(width_);
    const int y = randomBelow(height_);
    return {x, y, 1 + randomBelow(width_ - x), 1 + randomBelow(height_ - y)};
  }

  [[nodiscard]] uint32_t at(const PictureView& picture, int x, int y) const {
    return wordAt(clip_.format, picture, plane_, std::clamp(x, 0, width_ - 1), std::clamp(y, 0, height_ - 1));
  }

  // Makes a word from value(component). Padding is zero and alpha is opaque, as on a screen.
  template <class Value>
  [[nodiscard]] uint32_t compose(const Value& value) const {
    const PlaneLayout& layout = clip_.format.layout.planes[plane_];
    uint32_t word = 0;
    for (int c = 0; c < layout.count; ++c) {
      const Component& component = layout.components[c];
      if (component.role == Role::kPadding) continue;
      word |= component.role == Role::kAlpha ? component.mask() : (value(c) & component.maxValue()) << component.shift;
    }
    return word;
  }
  [[nodiscard]] uint32_t colour(uint32_t name) const {
    return compose([&](int c) { return mix(name * 4 + c + 1); });
  }
  uint32_t shade(int x, int y) {
    return compose([&](int c) { return static_cast<uint32_t>(x * (c + 1) / 2 + y + randomBelow(4)); });
  }

  template <class Word>
  void paint(Box box, const Word& word) {
    for (int y = std::max(box.y, 0); y < std::min(box.y + box.height, height_); ++y) {
      for (int x = std::max(box.x, 0); x < std::min(box.x + box.width, width_); ++x) {
        setWord(clip_.format, clip_.frames.back().mutableView(), plane_, x, y, word(x, y));
      }
    }
  }

  void copy(Box box, const PictureView& from, int dx, int dy) {
    paint(box, [&](int x, int y) { return at(from, x + dx, y + dy); });
  }

  void scroll(int dx, int dy) {
    copy({0, 0, width_, height_}, before(), dx, dy);
    type({dx > 0 ? width_ - dx : 0, dy > 0 ? height_ - dy : 0, dx == 0 ? width_ : std::abs(dx),
          dy == 0 ? height_ : std::abs(dy)});
  }

  // Fills the box with random glyphs and spaces. A glyph is a fixed pattern of dots in a few colours.
  void type(Box box) {
    for (int top = box.y; top < box.y + box.height; top += kGlyphHeight + 3) {
      for (int left = box.x; left < box.x + box.width; left += kGlyphWidth + 1) {
        const int glyph = randomBelow(kGlyphs + 4);
        paint({left, top, kGlyphWidth + 1, kGlyphHeight + 3}, [&](int x, int y) {
          const bool inside = glyph < kGlyphs && x - left < kGlyphWidth && y - top < kGlyphHeight;
          const uint32_t dot = mix(glyph * 256 + (y - top) * 16 + x - left) % 16;
          return colour(inside && dot < 7 ? dot : 0);
        });
      }
    }
  }

  Clip& clip_;
  int plane_;
  int width_;
  int height_;
  std::mt19937 random_;
};

Clip unrelatedFrames(const PictureFormat& format, int frames, uint32_t seed, void (Painter::*draw)()) {
  Clip clip{format, {}};
  for (int frame = 0; frame < frames; ++frame) {
    clip.addFrame();
    for (int plane = 0; plane < format.planes(); ++plane) (Painter(clip, plane, ++seed).*draw)();
  }
  return clip;
}

}  // namespace

const MutablePictureView& Clip::addFrame() {
  frames.emplace_back(format);
  if (frames.size() > 1) copyPixels(format, frames[frames.size() - 2].view(), frames.back().mutableView());
  return frames.back().mutableView();
}

Clip makeClip(const PictureFormat& format, const std::vector<Action>& actions, uint32_t seed) {
  Clip clip{format, {}};
  clip.addFrame();
  for (int plane = 0; plane < format.planes(); ++plane) Painter(clip, plane, mix(seed)).page();
  for (const Action action : actions) {
    clip.addFrame();
    const uint32_t frameSeed = mix(seed + mix(static_cast<uint32_t>(clip.frames.size())));
    for (int plane = 0; plane < format.planes(); ++plane) Painter(clip, plane, frameSeed).act(action);
  }
  return clip;
}

Clip randomClip(const PictureFormat& format, int frames, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Action> actions(frames - 1);
  for (Action& action : actions) action = static_cast<Action>(random() % static_cast<uint32_t>(Action::kCount));
  return makeClip(format, actions, seed);
}

Clip noiseClip(const PictureFormat& format, int frames, uint32_t seed) {
  return unrelatedFrames(format, frames, seed, &Painter::noise);
}

Clip colourfulClip(const PictureFormat& format, int frames, uint32_t seed) {
  return unrelatedFrames(format, frames, seed, &Painter::confetti);
}

Clip filmClip(const PictureFormat& format, int frames, uint32_t seed) {
  std::mt19937 random(seed);
  Clip clip{format, {}};
  for (int frame = 0; frame < frames; ++frame) {
    const MutablePictureView picture = clip.addFrame();
    for (int plane = 0; plane < format.planes(); ++plane) {
      for (int y = 0; y < format.planeHeight(plane); ++y) {
        for (int x = 0; x < format.planeWidth(plane); ++x) {
          if (frame > 0 && (x / 12 * 7 + y / 20 * 3 + frame) % 5 == 0) continue;
          const bool noisy = (x < 40 && y < 40) || random() % 200 == 0;
          uint32_t word = 0;
          for (const Component& component : format.layout.planes[plane].used()) {
            const auto level = static_cast<uint32_t>(noisy ? random() : (x + 2 * frame) / 5 + y / 3 + random() % 3);
            if (component.role != Role::kPadding) word |= (level & component.maxValue()) << component.shift;
          }
          setWord(format, picture, plane, x, y, word);
        }
      }
    }
  }
  return clip;
}

uint32_t wordAt(const PictureFormat& format, const PictureView& picture, int plane, int x, int y) {
  const size_t bytes = format.layout.planes[plane].wordBytes;
  uint32_t word = 0;
  std::memcpy(&word, picture.row(plane, y) + x * bytes, bytes);
  return word;
}

void setWord(const PictureFormat& format, const MutablePictureView& picture, int plane, int x, int y, uint32_t word) {
  const size_t bytes = format.layout.planes[plane].wordBytes;
  std::memcpy(picture.row(plane, y) + x * bytes, &word, bytes);
}

void draw(Clip& clip, const Pattern& pattern) {
  const MutablePictureView picture = clip.addFrame();
  for (int y = 0; y < clip.format.height; ++y) {
    for (int x = 0; x < clip.format.width; ++x) setWord(clip.format, picture, 0, x, y, pattern(x, y));
  }
}

}  // namespace rdv::test
