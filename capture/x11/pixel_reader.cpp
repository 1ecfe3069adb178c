#include "capture/x11/pixel_reader.h"

#include <sys/socket.h>
#include <xcb/shm.h>

#include <algorithm>
#include <cstring>

#include "platform/memory.h"

namespace rdv::capture {
namespace {

// Each region costs a round trip to the server, so a longer list is merged.
constexpr size_t kMaxRegions = 24;

// Passing a descriptor takes a Unix socket and MIT-SHM 1.2.
bool canShareMemory(const Connection& x) {
  sockaddr_storage address{};
  socklen_t length = sizeof address;
  if (getsockname(xcb_get_file_descriptor(x.get()), reinterpret_cast<sockaddr*>(&address), &length) != 0 ||
      address.ss_family != AF_UNIX || x.extension(xcb_shm_id) == nullptr) {
    return false;
  }
  const auto version = x.reply(xcb_shm_query_version_reply, xcb_shm_query_version(x.get()));
  return version && (version->major_version > 1 || version->minor_version >= 2);
}

// Merges regions, which are sorted by their top row, into bounding boxes. A new box starts after more than `gap` rows
// without any region.
std::vector<Region> mergeIntoBoxes(const std::vector<Region>& regions, int gap) {
  std::vector<Region> boxes;
  for (const Region& r : regions) {
    if (boxes.empty() || r.y > boxes.back().y + boxes.back().height + gap) {
      boxes.push_back(r);
      continue;
    }
    Region& box = boxes.back();
    const int left = std::min(box.x, r.x);
    box = {left, box.y, std::max(box.x + box.width, r.x + r.width) - left,
           std::max(box.height, r.y + r.height - box.y)};
  }
  return boxes;
}

}  // namespace

PixelReader::PixelReader(const Connection& x, const PictureFormat& format)
    : x_(x),
      format_(format),
      sharesMemory_(canShareMemory(x)),
      pool_([this](const PictureFormat& /*format*/) { return makePicture(); }),
      staging_(makePicture()) {
  // Programs leave arbitrary values in the padding bits, so the server is asked to clear them.
  const PlaneLayout& plane = format.layout.planes.front();
  for (const Component& c : plane.used()) planeMask_ |= c.role == Role::kPadding ? 0 : c.mask();
}

PixelReader::~PixelReader() {
  for (const auto& [pixels, segment] : segments_) xcb_shm_detach(x_.get(), segment);
}

// The rows have the server's stride. The last is followed by the padding that the standard arrangement would have.
Picture PixelReader::makePicture() {
  const size_t stride = rowStride(format_.width);
  SharedPages pages = allocateSharedPages(stride * (format_.height - 1) + format_.stride(0));
  uint8_t* const pixels = pages.block.get();
  if (sharesMemory_) {
    const uint32_t segment = x_.newId();
    // XCB closes the descriptor that it is given.
    sharesMemory_ =
        x_.succeeded(xcb_shm_attach_fd_checked(x_.get(), segment, fcntl(pages.file.get(), F_DUPFD_CLOEXEC, 0), 0));
    if (sharesMemory_) segments_.emplace(pixels, segment);
  }
  return {std::move(pages.block), {{pixels}, {static_cast<ptrdiff_t>(stride)}}};
}

// The server pads each row to a multiple of 4 bytes.
size_t PixelReader::rowStride(int width) const {
  return (static_cast<size_t>(width) * format_.layout.planes.front().wordBytes + 3) / 4 * 4;
}

void PixelReader::startPicture(std::vector<Region>& regions) {
  std::ranges::sort(regions, {}, &Region::y);
  if (regions.size() > kMaxRegions) regions = mergeIntoBoxes(regions, format_.height / static_cast<int>(kMaxRegions));
  const auto wide = [&](const Region& region) { return sharesMemory_ && 2 * region.width > format_.width; };
  if (std::ranges::any_of(regions, wide)) regions = mergeIntoBoxes(regions, 0);
  for (Region& region : regions) {
    // The server can write whole rows straight into the picture. Narrower ones go through the staging area.
    if (wide(region)) region = {0, region.y, format_.width, region.height};
  }
  picture_ = pool_.lendExcept(format_, regions);
}

bool PixelReader::read(const CaptureArea& source, const std::vector<Region>& regions) {
  return std::ranges::all_of(regions, [&](const Region& region) { return readRegion(source, region); });
}

bool PixelReader::readRegion(const CaptureArea& source, const Region& region) {
  const auto x = static_cast<int16_t>(source.border + source.area.x + region.x);
  const auto y = static_cast<int16_t>(source.border + source.area.y + region.y);
  const auto width = static_cast<uint16_t>(region.width);
  const auto height = static_cast<uint16_t>(region.height);
  const size_t stride = rowStride(width);
  const MutablePictureView& picture = picture_->mutableView();
  const uint8_t* rows = staging_.view().data[0];
  XcbPtr<xcb_get_image_reply_t> image;
  if (sharesMemory_) {
    const bool inPlace = width == format_.width;
    const uint32_t segment = segments_.at(inPlace ? picture.data[0] : rows);
    const auto offset = static_cast<uint32_t>(inPlace ? region.y * stride : 0);
    const bool done =
        x_.reply(xcb_shm_get_image_reply, xcb_shm_get_image(x_.get(), source.drawable, x, y, width, height, planeMask_,
                                                            XCB_IMAGE_FORMAT_Z_PIXMAP, segment, offset)) != nullptr;
    if (!done || inPlace) return done;
  } else {
    image = x_.reply(xcb_get_image_reply, xcb_get_image(x_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, source.drawable, x, y,
                                                        width, height, planeMask_));
    if (!image || std::cmp_less(xcb_get_image_data_length(image.get()), stride * height)) return false;
    rows = xcb_get_image_data(image.get());
  }
  const size_t word = format_.layout.planes.front().wordBytes;
  for (int row = 0; row < height; ++row)
    std::memcpy(picture.row(0, region.y + row) + region.x * word, rows + row * stride, width * word);
  return true;
}

}  // namespace rdv::capture
