#include "pipeline/edit/picture_editor.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rdv {
namespace {

// Returns the view from the region's top left corner on. The corner must not split a sample.
template <class Byte>
BasicPictureView<Byte> viewFrom(BasicPictureView<Byte> view, const PixelLayout& layout, const Region& region) {
  for (int index = 0; index < std::ssize(layout.planes); ++index) {
    const PlaneLayout& plane = layout.planes[index];
    if (plane.palette) continue;
    view.data[index] = view.row(index, region.y >> plane.shiftY) + (region.x >> plane.shiftX) * plane.wordBytes;
  }
  return view;
}

// Returns the word of an opaque black pixel. Unused bits are kept as they are in `sample`, since an export can hold
// them only if they are the same in all pixels.
uint32_t blackWord(const PlaneLayout& plane, const VideoDescription& video, uint32_t sample) {
  const bool isYuv = video.format.layout.has(Role::kCb);
  const bool limited =
      video.colour.range == ColourRange::kLimited ||
      (video.colour.range == ColourRange::kUnknown && isYuv && !video.format.layout.name.starts_with("yuvj"));
  uint32_t word = 0;
  for (const Component& component : plane.used()) {
    const uint32_t half = (component.maxValue() + 1) / 2;
    uint32_t value = 0;
    if (component.role == Role::kPadding) value = component.of(sample);
    if (component.role == Role::kAlpha) value = component.maxValue();
    if (component.role == Role::kCb || component.role == Role::kCr) value = half;
    if (component.role == Role::kLuma && limited) value = half / 8;
    word |= value << component.shift;
  }
  return word;
}

// Returns the index of the darkest among a palette's most opaque colours.
uint32_t darkestEntry(const PixelLayout& layout, const PictureView& picture) {
  const auto plane = std::ranges::find(layout.planes, true, &PlaneLayout::palette);
  if (plane == layout.planes.end()) return 0;
  const auto rank = [&](uint32_t entry) {
    uint32_t word = 0;
    std::memcpy(&word, picture.data[plane - layout.planes.begin()] + entry * plane->wordBytes, plane->wordBytes);
    std::pair<uint32_t, uint32_t> transparencyAndBrightness;
    for (const Component& component : plane->used()) {
      if (component.role == Role::kAlpha) transparencyAndBrightness.first = component.maxValue() - component.of(word);
      if (component.role != Role::kAlpha) transparencyAndBrightness.second += component.of(word);
    }
    return transparencyAndBrightness;
  };
  uint32_t darkest = 0;
  for (uint32_t entry = 1; entry < kPaletteEntries; ++entry) darkest = rank(entry) < rank(darkest) ? entry : darkest;
  return darkest;
}

}  // namespace

void PictureEditor::take(const Frame& frame) {
  const bool described = frame.video == inputVideo_;
  if (!described) describe(frame.video);
  const bool sameMasks = std::exchange(masks_, frame.masks) == frame.masks;
  const bool hasPixels = frame.source || frame.picture.data[0] != nullptr;
  const bool changes = hasPixels && (edit_.crop || frame.masks);
  const bool wasChanged = std::exchange(changed_, changes);
  if (!changes && sameMasks && outputVideo_ == inputVideo_) return next_.take(frame);
  Frame edited = frame;
  edited.video = outputVideo_;
  edited.repeat = frame.repeat && sameMasks;
  if (changes) {
    if (!edited.repeat || !described) {
      std::swap(picture_, previous_);
      render(frame);
      // Otherwise an export could tell when something has changed under a mask.
      edited.repeat = described && wasChanged && samePixels(outputVideo_->format, picture_->view(), previous_->view());
    }
    edited.picture = picture_->view();
    edited.source.reset();
  }
  next_.take(edited);
}

void PictureEditor::describe(const std::shared_ptr<const VideoDescription>& video) {
  edit_.checkCrop(video->format);
  inputVideo_ = video;
  outputVideo_ = edit_.crop ? std::make_shared<VideoDescription>(edit_.applyTo(*video)) : video;
  converted_.reset();
  picture_.reset();
  previous_.reset();
}

void PictureEditor::render(const Frame& frame) {
  PictureView source = frame.picture;
  if (source.data[0] == nullptr) {
    if (!converted_) converted_.emplace(inputVideo_->format);
    frame.source->packInto(converted_->mutableView(), {});
    source = converted_->view();
  }
  const PictureFormat& format = outputVideo_->format;
  const Region crop = edit_.crop.value_or(Region());
  if (!picture_) picture_.emplace(format);
  copyPixels(format, viewFrom(source, format.layout, crop), picture_->mutableView());
  if (!frame.masks) return;
  for (const Region& mask : *frame.masks) {
    const Region visible = intersection(translated(mask, -crop.x, -crop.y), {0, 0, format.width, format.height});
    if (!isEmpty(visible)) paint(coveringSamples(visible, format));
  }
}

void PictureEditor::paint(const Region& region) {
  const PictureFormat area{region.width, region.height, outputVideo_->format.layout};
  const MutablePictureView view = viewFrom(picture_->mutableView(), area.layout, region);
  for (int index = 0; index < area.planes(); ++index) {
    const PlaneLayout& plane = area.layout.planes[index];
    if (plane.palette) continue;
    uint8_t* first = view.row(index, 0);
    uint32_t word = 0;
    std::memcpy(&word, first, plane.wordBytes);
    word = area.layout.has(Role::kIndex) && index == 0 ? darkestEntry(area.layout, view)
                                                       : blackWord(plane, *outputVideo_, word);
    for (size_t x = 0; x < area.rowBytes(index); x += plane.wordBytes) std::memcpy(first + x, &word, plane.wordBytes);
    for (int y = 1; y < area.planeHeight(index); ++y) std::memcpy(view.row(index, y), first, area.rowBytes(index));
  }
}

}  // namespace rdv
