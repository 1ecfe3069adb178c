#include "player/draw/colour_shader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace rdv::player {
namespace {

// The weights of red and blue in luma, by matrix code. The first entry is BT.601, the default.
struct LumaWeights {
  uint8_t matrix;
  double red;
  double blue;
};
constexpr auto kWeights = std::to_array<LumaWeights>({{6, 0.299, 0.114},
                                                      {1, 0.2126, 0.0722},
                                                      {4, 0.30, 0.11},
                                                      {7, 0.212, 0.087},
                                                      {9, 0.2627, 0.0593},
                                                      {10, 0.2627, 0.0593}});

// The CIE x and y of red, green and blue, by primaries code. The white point is taken to be the display's.
struct Primaries {
  uint8_t code;
  const char* points;
};
constexpr const char* kSrgbPoints = "0.640, 0.330, 0.300, 0.600, 0.150, 0.060";
constexpr auto kPrimaries = std::to_array<Primaries>({
    {4, "0.67, 0.33, 0.21, 0.71, 0.14, 0.08"},
    {5, "0.64, 0.33, 0.29, 0.60, 0.15, 0.06"},
    {6, "0.630, 0.340, 0.310, 0.595, 0.155, 0.070"},
    {7, "0.630, 0.340, 0.310, 0.595, 0.155, 0.070"},
    {8, "0.681, 0.319, 0.243, 0.692, 0.145, 0.049"},
    {9, "0.708, 0.292, 0.170, 0.797, 0.131, 0.046"},
    {11, "0.680, 0.320, 0.265, 0.690, 0.150, 0.060"},
    {12, "0.680, 0.320, 0.265, 0.690, 0.150, 0.060"},
    {22, "0.630, 0.340, 0.295, 0.605, 0.155, 0.077"},
});
constexpr uint8_t kXyzPrimaries = 10;

enum Transfer : uint8_t { kGamma28 = 5, kLinear = 8, kPq = 16, kCinema = 17, kHlg = 18 };

// Linear light runs from 0 for black to 1 for reference white, which in HDR video is 203 cd/m². The constants are those
// of IEC 61966-2-1 for sRGB, and of ITU-R BT.2100 for PQ and HLG.
constexpr const char* kFunctions = R"(
vec3 fromSrgb(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }
vec3 toSrgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }

vec3 fromPq(vec3 c) {
  vec3 e = pow(min(c, 1.0), vec3(1.0 / 78.84375));
  return pow(max(e - 0.8359375, 0.0) / (18.8515625 - 18.6875 * e), vec3(1.0 / 0.1593017578125)) * (10000.0 / 203.0);
}

vec3 fromHlg(vec3 c) {
  vec3 scene = mix(c * c / 3.0, (exp((c - 0.55991073) / 0.17883277) + 0.28466892) / 12.0, step(0.5, c));
  return scene * pow(dot(scene, vec3(0.2627, 0.6780, 0.0593)) + 1e-9, 0.2) * (1000.0 / 203.0);
}

// Compresses highlights above the knee towards the display's white, and keeps their hue.
vec3 rollOff(vec3 light) {
  const float knee = 0.75;
  float peak = max(max(light.r, light.g), light.b);
  float over = (peak - knee) / (1.0 - knee);
  return peak <= knee ? light : light * (knee + (1.0 - knee) * over / (1.0 + over)) / peak;
}

vec3 xyz(float x, float y) { return vec3(x, y, 1.0 - x - y) / y; }

mat3 toXyz(float rx, float ry, float gx, float gy, float bx, float by) {
  mat3 m = mat3(xyz(rx, ry), xyz(gx, gy), xyz(bx, by));
  vec3 share = inverse(m) * xyz(0.3127, 0.3290);
  return mat3(m[0] * share.r, m[1] * share.g, m[2] * share.b);
}
)";

// Returns an expression for the linear light of `c`, or nothing if the transfer function is treated as that of sRGB.
std::optional<std::string> linearLightExpression(uint8_t transfer) {
  switch (transfer) {
    case kGamma28:
      return "pow(c, vec3(2.8))";
    case kLinear:
      return "c";
    case kPq:
      return "fromPq(c)";
    case kCinema:
      return "pow(c, vec3(2.6))";
    case kHlg:
      return "fromHlg(c)";
    default:
      return std::nullopt;
  }
}

// Returns an expression for the matrix from these primaries to those of sRGB, or nothing if none is needed.
std::optional<std::string> gamutExpression(uint8_t primaries) {
  std::string fromXyz = fmt::format("inverse(toXyz({}))", kSrgbPoints);
  if (primaries == kXyzPrimaries) return fromXyz;
  const auto* found = std::ranges::find(kPrimaries, primaries, &Primaries::code);
  if (found == kPrimaries.end()) return std::nullopt;
  return fmt::format("{} * toXyz({})", fromXyz, found->points);
}

}  // namespace

std::string yuvMatrix(uint8_t matrix) {
  constexpr uint8_t kYcgco = 8;
  if (matrix == 0) return "mat3(0, 1, 0, 0, 0, 1, 1, 0, 0)";  // The channels hold green, blue and red.
  if (matrix == kYcgco) return "mat3(1, 1, 1, -1, 1, -1, 1, 0, -1)";
  const auto* found = std::ranges::find(kWeights, matrix, &LumaWeights::matrix);
  const auto [code, red, blue] = found == kWeights.end() ? kWeights.front() : *found;
  const double green = 1 - red - blue;
  return fmt::format("mat3(1, 1, 1, 0, {}, {}, {}, {}, 0)", -2 * blue * (1 - blue) / green, 2 * (1 - blue),
                     2 * (1 - red), -2 * red * (1 - red) / green);
}

std::string colourShaderSource(const VideoDescription& video) {
  const bool cinema = video.format.layout.name.starts_with("xyz");
  const uint8_t transfer = cinema ? uint8_t{kCinema} : video.colour.transfer;
  const std::optional<std::string> light = linearLightExpression(transfer);
  const std::optional<std::string> gamut = gamutExpression(cinema ? kXyzPrimaries : video.colour.primaries);
  if (!light && !gamut) return "vec3 forDisplay(vec3 colour) { return clamp(colour, 0.0, 1.0); }\n";
  return fmt::format(R"({}
vec3 forDisplay(vec3 colour) {{
  vec3 c = max(colour, 0.0);
  return toSrgb(clamp({}({} * {}), 0.0, 1.0));
}}
)",
                     kFunctions, transfer == kPq || transfer == kHlg ? "rollOff" : "", gamut.value_or("1.0"),
                     light.value_or("fromSrgb(c)"));
}

}  // namespace rdv::player
