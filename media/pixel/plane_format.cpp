#include "media/pixel/plane_format.h"

#include <fmt/format.h>

#include "core/error.h"
#include "media/pixel/repack.h"

namespace rdv {

struct PlaneFormat::State {
  PixelMap map;
  PictureFormat repacked;  // what the repacker takes
  std::optional<Repacker> repacker;
};

PlaneFormat::PlaneFormat(const std::string& name, int width, int height)
    : state_(std::make_shared<State>(State{PixelMap::of(av::pixelFormatNamed(name))})),
      format_{width, height, state_->map.layout} {
  try {
    validate(format_);
  } catch (const Error& error) {
    throw Error(ErrorKind::kFailed, error.cause());
  }
  shapes_ = rawShapes(format_);
}

bool PlaneFormat::liesAs(const PictureFormat& stored) const {
  if (stored.layout.planes != format_.layout.planes || stored.planes() != std::ssize(shapes_)) return false;
  alignas(uint32_t) const uint8_t byte = 0;
  return directView(state_->map, {{&byte, &byte, &byte, &byte}, {4, 4, 4, 4}}).has_value();
}

void PlaneFormat::widenFor(const PictureView& planes) {
  if (fits(state_->map, format_, planes)) return;
  state_->map = PixelMap::of(state_->map.format, true);
  format_.layout = state_->map.layout;
}

void PlaneFormat::pack(const PictureView& planes, const MutablePictureView& picture) const {
  rdv::pack(state_->map, format_, planes, picture);
}

void PlaneFormat::unpack(const PictureFormat& stored, const PictureView& picture, const MutablePictureView& planes) {
  if (!state_->repacker || state_->repacked != stored) {
    if (!bestRepacking(stored.layout, {&state_->map.format, 1})) {
      throw Error(ErrorKind::kUsage,
                  fmt::format("{} cannot hold {} pixels exactly", format_.layout.name, stored.layout.name));
    }
    state_->repacker.emplace(stored, state_->map.format, true);
    state_->repacked = stored;
  }
  state_->repacker->convert(picture, planes);
}

}  // namespace rdv
