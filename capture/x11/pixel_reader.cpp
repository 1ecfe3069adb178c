#include "capture/x11/pixel_reader.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <xcb/shm.h>

#include <algorithm>
#include <cstring>

#include "platform/files/descriptor.h"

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
    : x_(x), format_(format), bytes_(rowStride(format.width) * format.height) {
  const Descriptor file(memfd_create("rdvrec", MFD_CLOEXEC), "make shared memory");
  void* block = ftruncate(file.get(), static_cast<off_t>(2 * bytes_)) == 0
                    ? mmap(nullptr, 2 * bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
                    : MAP_FAILED;
  if (block == MAP_FAILED) throw systemError("make shared memory", errno);
  memory_.reset(static_cast<uint8_t*>(block), [bytes = 2 * bytes_](uint8_t* start) { munmap(start, bytes); });
  picture_ = {{memory_.get()}, {static_cast<ptrdiff_t>(rowStride(format.width))}};
  // Programs leave arbitrary values in the padding bits, so the server is asked to clear them.
  const PlaneLayout& plane = format.layout.planes.front();
  for (const Component& c : plane.used()) planeMask_ |= c.role == Role::kPadding ? 0 : c.mask();
  if (!canShareMemory(x)) return;
  const uint32_t segment = x.newId();
  // XCB closes the descriptor that it is given.
  if (x.succeeded(xcb_shm_attach_fd_checked(x.get(), segment, fcntl(file.get(), F_DUPFD_CLOEXEC, 0), 0)))
    segment_ = segment;
}

PixelReader::~PixelReader() {
  if (segment_ != XCB_NONE) xcb_shm_detach(x_.get(), segment_);
}

// The server pads each row to a multiple of 4 bytes.
size_t PixelReader::rowStride(int width) const {
  return (static_cast<size_t>(width) * format_.layout.planes.front().wordBytes + 3) / 4 * 4;
}

bool PixelReader::read(const CaptureArea& source, std::vector<Region>& regions) {
  std::ranges::sort(regions, {}, &Region::y);
  if (regions.size() > kMaxRegions) regions = mergeIntoBoxes(regions, format_.height / static_cast<int>(kMaxRegions));
  const auto wide = [&](const Region& region) { return segment_ != XCB_NONE && 2 * region.width > format_.width; };
  if (std::ranges::any_of(regions, wide)) regions = mergeIntoBoxes(regions, 0);
  for (Region& region : regions) {
    // The server can write whole rows straight into the picture. Narrower ones go through the staging area.
    if (wide(region)) region = {0, region.y, format_.width, region.height};
    if (!readRegion(source, region)) return false;
  }
  return true;
}

bool PixelReader::readRegion(const CaptureArea& source, const Region& region) {
  const auto x = static_cast<int16_t>(source.border + source.area.x + region.x);
  const auto y = static_cast<int16_t>(source.border + source.area.y + region.y);
  const auto width = static_cast<uint16_t>(region.width);
  const auto height = static_cast<uint16_t>(region.height);
  const size_t stride = rowStride(width);
  const uint8_t* rows = memory_.get() + bytes_;
  XcbPtr<xcb_get_image_reply_t> image;
  if (segment_ != XCB_NONE) {
    const bool inPlace = width == format_.width;
    const auto offset = static_cast<uint32_t>(inPlace ? region.y * stride : bytes_);
    const bool done =
        x_.reply(xcb_shm_get_image_reply, xcb_shm_get_image(x_.get(), source.drawable, x, y, width, height, planeMask_,
                                                            XCB_IMAGE_FORMAT_Z_PIXMAP, segment_, offset)) != nullptr;
    if (!done || inPlace) return done;
  } else {
    image = x_.reply(xcb_get_image_reply, xcb_get_image(x_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, source.drawable, x, y,
                                                        width, height, planeMask_));
    if (!image || std::cmp_less(xcb_get_image_data_length(image.get()), stride * height)) return false;
    rows = xcb_get_image_data(image.get());
  }
  const size_t word = format_.layout.planes.front().wordBytes;
  for (int row = 0; row < height; ++row)
    std::memcpy(picture_.row(0, region.y + row) + region.x * word, rows + row * stride, width * word);
  return true;
}

}  // namespace rdv::capture
