#include "player/draw/pixel_shader.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "core/error.h"
#include "player/draw/colour_shader.h"

namespace rdv::player {
namespace {

using enum Role;

constexpr const char* kHelpers = R"(
float halfFloat(uint bits) {
  float fraction = float(bits & 1023u) / 1024.0;
  int exponent = int(bits >> 10 & 31u);
  float size = exponent == 0 ? fraction * exp2(-14.0) : (1.0 + fraction) * exp2(float(exponent - 15));
  return bits >= 32768u ? -size : size;
}
)";

// One component of a pixel, and the plane that holds it.
struct Field {
  int plane = 0;
  PlaneLayout layout;
  Component component;

  // Returns a uint expression for the component's value, at the pixel that the ivec2 expression `place` gives.
  [[nodiscard]] std::string at(std::string_view place = "p") const {
    return fmt::format("(texelFetch(s{}, {} >> ivec2({}, {}), 0).r >> {} & {}u)", plane, place,
                       layout.palette ? 0 : layout.shiftX, layout.palette ? 0 : layout.shiftY, component.shift,
                       component.maxValue());
  }
};
using Fields = std::vector<Field>;

Fields fieldsWithRole(const PixelLayout& layout, Role role) {
  Fields fields;
  for (int plane = 0; plane < std::ssize(layout.planes); ++plane) {
    const PlaneLayout& planeLayout = layout.planes[plane];
    for (const Component& component : planeLayout.used()) {
      if (component.role == role) fields.push_back({plane, planeLayout, component});
    }
  }
  return fields;
}

// Returns an expression that scales a sample to the range from 0 to 1. Short samples are first widened to 8 or 16 bits
// by repeating their bits, as displays and FFmpeg do.
std::string normalised(const std::string& value, int bits) {
  const int wide = bits <= 8 ? 8 : 16;
  uint32_t repeater = 0;
  int filled = 0;
  for (; filled < wide; filled += bits) repeater |= 1U << filled;
  return fmt::format("(float({} * {}u >> {}) / {}.0)", value, repeater, filled - wide, (1U << wide) - 1);
}

std::string normalised(const Field& field, std::string_view place = "p") {
  return normalised(field.at(place), field.component.bits);
}

std::string alphaExpression(const PixelLayout& layout, std::string_view place = "p") {
  const Fields alpha = fieldsWithRole(layout, kAlpha);
  return alpha.empty() ? "1.0" : normalised(alpha.front(), place);
}

// This and the next functions return the body of `pixelAt`, or nothing if the layout is not of their kind. Here `q` is
// the pixel itself, or its entry in the palette.
std::optional<std::string> rgbBody(const PixelLayout& layout) {
  const Fields red = fieldsWithRole(layout, kRed);
  const Fields green = fieldsWithRole(layout, kGreen);
  const Fields blue = fieldsWithRole(layout, kBlue);
  if (red.empty() || green.empty() || blue.empty()) return std::nullopt;
  const Fields index = fieldsWithRole(layout, kIndex);
  return fmt::format("ivec2 q = {};\nreturn vec4({}, {}, {}, {});",
                     index.empty() ? "p" : fmt::format("ivec2(int{}, 0)", index.front().at()),
                     normalised(red.front(), "q"), normalised(green.front(), "q"), normalised(blue.front(), "q"),
                     alphaExpression(layout, "q"));
}

// Also handles grey. Chroma is repeated, not interpolated, so each pixel shows the samples that are stored for it.
std::optional<std::string> yuvBody(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  const Fields luma = fieldsWithRole(layout, kLuma);
  const Fields cb = fieldsWithRole(layout, kCb);
  const Fields cr = fieldsWithRole(layout, kCr);
  if (luma.empty()) return std::nullopt;
  const bool grey = cb.empty() || cr.empty();
  const ColourRange range = video.colour.range;
  const bool full =
      layout.name.starts_with("yuvj") || range == ColourRange::kFull || (grey && range != ColourRange::kLimited);
  if (grey && full) return fmt::format("return vec4(vec3({}), {});", normalised(luma.front()), alphaExpression(layout));
  // Packed formats have the luma of several pixels in one word.
  std::string y = luma.back().at();
  for (size_t i = 0; i + 1 < luma.size(); ++i) {
    y = fmt::format("(p.x % {} == {} ? {} : {})", luma.size(), i, luma[i].at(), y);
  }
  const double steps = (luma.front().component.maxValue() + 1) / 256.0;  // the size of one 8-bit step at this depth
  const double maxValue = luma.front().component.maxValue();
  // In 8-bit steps, the limited range has luma from 16 to 235 and chroma from 16 to 240, centred on 128.
  const auto chroma = [&](const Fields& fields) {
    if (grey) return std::string("0.0");
    // With the identity matrix the chroma planes hold blue and red, which have the range of luma.
    if (video.colour.matrix == 0) {
      return fmt::format("(float{} - {:#}) / {:#}", fields.front().at(), full ? 0 : 16 * steps,
                         full ? maxValue : 219 * steps);
    }
    return fmt::format("(float{} - {:#}) / {:#}", fields.front().at(), 128 * steps, full ? maxValue : 224 * steps);
  };
  return fmt::format("return vec4({} * vec3((float{} - {:#}) / {:#}, {}, {}), {});",
                     yuvMatrix(grey ? 1 : video.colour.matrix), y, full ? 0 : 16 * steps, full ? maxValue : 219 * steps,
                     chroma(cb), chroma(cr), alphaExpression(layout));
}

// Demosaics in the simplest way: each pixel takes the colours of its 2x2 block. The format's name gives their order.
std::string bayerBody(const PictureFormat& format, const Field& field) {
  const std::string_view pattern = std::string_view(format.layout.name).substr(sizeof "bayer", 4);
  const auto sample = [&](size_t place) {
    return normalised(field, fmt::format("min((p & ~1) + ivec2({}, {}), ivec2({}, {}))", place % 2, place / 2 % 2,
                                         format.width - 1, format.height - 1));
  };
  return fmt::format("return vec4({}, ({} + {}) / 2.0, {}, 1.0);", sample(pattern.find('r')), sample(pattern.find('g')),
                     sample(pattern.rfind('g')), sample(pattern.find('b')));
}

// Handles floats and 32-bit integers, which the layout stores as fields of 16 bits. The colour channels are either grey
// alone, or blue, green and red. Alpha may follow them.
std::optional<std::string> wideBody(const std::string& name, const Fields& halves) {
  std::vector<std::string> values;
  if (name.find("f16") != std::string::npos) {
    for (const Field& field : halves) values.push_back("halfFloat" + field.at());
  }
  for (size_t i = 0; name.find("f16") == std::string::npos && i + 1 < halves.size(); i += 2) {
    const std::string bits = fmt::format("({} | {} << 16)", halves[i].at(), halves[i + 1].at());
    values.push_back(name.find("f32") != std::string::npos ? "uintBitsToFloat" + bits
                                                           : "float" + bits + " / 4294967295.0");
  }
  if (values.empty() || values.size() > 4) return std::nullopt;
  const size_t red = values.size() < 3 ? 0 : 2;
  return fmt::format("return vec4({}, {}, {}, {});", values[red], values[red / 2], values[0],
                     values.size() % 2 == 0 ? values.back() : "1.0");
}

// Handles samples of Role::kOther. The layout does not tell what they mean, but the format's name does.
std::optional<std::string> bodyByFormatName(const PictureFormat& format) {
  const std::string& name = format.layout.name;
  const Fields other = fieldsWithRole(format.layout, kOther);
  if (other.empty()) return std::nullopt;
  if (name == "monob" || name == "monow") {
    return fmt::format("return vec4(vec3(({} >> (7 - p.x % 8) & 1u) ^ {}u), 1.0);", other[0].at(),
                       name == "monow" ? 1 : 0);
  }
  if (name == "rgb4" || name == "bgr4") {
    return fmt::format(
        "uint v = {} >> (4 - p.x % 2 * 4);\nreturn vec4(vec3(v >> 3 & 1u, float(v >> 1 & 3u) / 3.0, v & 1u).{}, 1.0);",
        other[0].at(), name.substr(0, 3));
  }
  if (name.starts_with("bayer_")) return bayerBody(format, other[0]);
  if (name.starts_with("xyz") && other.size() == 3) {
    return fmt::format("return vec4({}, {}, {}, 1.0);", normalised(other[1]), normalised(other[0]),
                       normalised(other[2]));
  }
  return wideBody(name, other);
}

}  // namespace

std::string pixelShaderSource(const VideoDescription& video) {
  std::optional<std::string> body = rgbBody(video.format.layout);
  if (!body) body = yuvBody(video);
  if (!body) body = bodyByFormatName(video.format);
  if (!body) throw Error(ErrorKind::kFailed, fmt::format("cannot show {} pixels", video.format.layout.name));
  return fmt::format("{}vec4 pixelAt(ivec2 p, usampler2D s0, usampler2D s1, usampler2D s2, usampler2D s3) {{\n{}\n}}\n",
                     kHelpers, *body);
}

bool hasAlpha(const PixelLayout& layout) {
  // Floats and 32-bit integers have no alpha role (see wideBody). They have alpha if there are two or four channels.
  const size_t halves = fieldsWithRole(layout, kOther).size();
  const size_t channels = layout.name.find("f16") != std::string::npos ? halves : halves % 2 == 0 ? halves / 2 : 0;
  return !fieldsWithRole(layout, kAlpha).empty() || channels == 2 || channels == 4;
}

bool isDeep(const PixelLayout& layout) {
  return std::ranges::any_of(layout.planes, [](const PlaneLayout& plane) {
    return std::ranges::any_of(plane.components, [](const Component& c) { return c.role != kPadding && c.bits > 8; });
  });
}

}  // namespace rdv::player
