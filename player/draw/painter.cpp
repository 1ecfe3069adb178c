#include "player/draw/painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "player/draw/colour_shader.h"
#include "player/draw/pixel_shader.h"

namespace rdv::player {
namespace {

// One triangle that covers the viewport.
constexpr const char* kVertexSource = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
)";

constexpr const char* kFragmentSource = R"(
uniform usampler2D planes[8];  // four of this picture, then four of the previous one
uniform mat3x2 toPicture;      // maps a pixel of the target to the picture
uniform ivec2 lastPixel;
uniform int chequer;
out vec4 result;

bool changed = false;

vec4 fetch(ivec2 place) {
  ivec2 p = clamp(place, ivec2(0), lastPixel);
  vec4 pixel = pixelAt(p, planes[0], planes[1], planes[2], planes[3]);
  if (kCompares) changed = changed || pixel != pixelAt(p, planes[4], planes[5], planes[6], planes[7]);
  return vec4(forDisplay(pixel.rgb), clamp(pixel.a, 0.0, 1.0));
}

vec4 meanAround(vec2 middle) {
  vec2 reach = (abs(toPicture[0]) + abs(toPicture[1])) / 2.0;
  vec2 low = middle - reach;
  vec2 high = middle + reach;
  vec4 sum = vec4(0.0);
  float area = 0.0;
  for (float y = floor(low.y); y < high.y; ++y) {
    for (float x = floor(low.x); x < high.x; ++x) {
      vec2 covered = min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y));
      vec4 pixel = fetch(ivec2(x, y));
      sum += covered.x * covered.y * vec4(pixel.rgb * pixel.a, pixel.a);
      area += covered.x * covered.y;
    }
  }
  return vec4(sum.rgb / max(sum.a, 1e-9), sum.a / area);
}

void main() {
  vec2 middle = toPicture * vec3(gl_FragCoord.xy, 1.0);
  result = kOneTap ? fetch(ivec2(middle)) : meanAround(middle);
  if (chequer > 0) {
    ivec2 square = ivec2(gl_FragCoord.xy) / chequer;
    float grey = (square.x + square.y) % 2 == 0 ? 0.8 : 0.6;
    result = vec4(result.rgb * result.a + grey * (1.0 - result.a), 1.0);
  }
  if (kCompares) {
    float grey = dot(result.rgb, vec3(0.3, 0.6, 0.1));
    result.rgb = changed ? vec3(0.7, 0.0, 0.5) + grey * vec3(0.3, 0.45, 0.5) : vec3(0.1 + 0.3 * grey);
  }
}
)";

// Returns the affine map from the target's pixels to the picture's, as the columns of a mat3x2.
std::array<float, 6> toPicture(const Scene& scene) {
  const VideoDescription& video = *scene.picture->video;
  const Orientation orientation = Orientation::of(video);
  const Size rotated = rotatedSize(video);
  const auto map = [&](double x, double y) {
    Point p{(x - scene.rect.x) * rotated.width / scene.rect.width,
            ((scene.topFirst ? y : scene.target.height - y) - scene.rect.y) * rotated.height / scene.rect.height};
    if (orientation.transposed) std::swap(p.x, p.y);
    return Point{orientation.mirrorX ? video.format.width - p.x : p.x,
                 orientation.mirrorY ? video.format.height - p.y : p.y};
  };
  const Point zero = map(0, 0);
  const Point right = map(1, 0);
  const Point up = map(0, 1);
  const std::array exact{right.x - zero.x, right.y - zero.y, up.x - zero.x, up.y - zero.y, zero.x, zero.y};
  std::array<float, 6> columns{};
  std::ranges::transform(exact, columns.begin(), [](double value) { return static_cast<float>(value); });
  return columns;
}

}  // namespace

GLuint Painter::programFor(bool compares, bool oneTap) {
  gl::Object& program = programs_[{compares, oneTap}];
  if (program) return program.get();
  program = gl::makeProgram(
      kVertexSource, fmt::format("const bool kCompares = {};\nconst bool kOneTap = {};\n{}{}{}", compares, oneTap,
                                 pixelShaderSource(*video_), colourShaderSource(*video_), kFragmentSource));
  for (int unit = 0; unit < 2 * kMaxPlanes; ++unit) {
    glUniform1i(glGetUniformLocation(program.get(), fmt::format("planes[{}]", unit).c_str()), unit);
  }
  glUniform2i(glGetUniformLocation(program.get(), "lastPixel"), video_->format.width - 1, video_->format.height - 1);
  return program.get();
}

void Painter::draw(const Scene& scene) {
  const VideoDescription& video = *scene.picture->video;
  if (!video_ || (video_ != scene.picture->video && *video_ != video)) {
    video_ = scene.picture->video;
    programs_.clear();
    planes_.reset();
  }
  const bool compares = scene.before && scene.before->video->format == video.format;
  if (!planes_ || !compares) planesBefore_.reset();
  if (!planes_) planes_.emplace(video.format);
  if (compares && !planesBefore_) planesBefore_.emplace(video.format);
  uploaded_ = planes_->load(scene.picture) + (compares ? planesBefore_->load(scene.before) : 0);
  planes_->bind(0);
  (compares ? planesBefore_ : planes_)->bind(kMaxPlanes);

  const Rect& rect = scene.rect;
  const Size rotated = rotatedSize(video);
  const GLuint program = programFor(compares, rect.width % rotated.width == 0 && rect.height % rotated.height == 0);
  glUseProgram(program);
  glUniformMatrix3x2fv(glGetUniformLocation(program, "toPicture"), 1, GL_FALSE, toPicture(scene).data());
  glUniform1i(glGetUniformLocation(program, "chequer"), scene.chequer);

  const int left = std::max(rect.x, 0);
  const int top = std::max(rect.y, 0);
  const Size seen{std::min(rect.x + rect.width, scene.target.width) - left,
                  std::min(rect.y + rect.height, scene.target.height) - top};
  glDisable(GL_DITHER);
  if (seen != scene.target) glClear(GL_COLOR_BUFFER_BIT);
  glViewport(left, scene.topFirst ? top : scene.target.height - top - seen.height, seen.width, seen.height);
  glBindVertexArray(vertexArray_.get());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace rdv::player
