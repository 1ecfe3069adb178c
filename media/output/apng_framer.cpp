#include "media/output/apng_framer.h"

extern "C" {
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

namespace rdv {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr size_t kSignatureBytes = 8;
constexpr size_t kFieldBytes = 4;  // A chunk is its length, its type, its body and its checksum.

void putNumber(Bytes& bytes, uint32_t number) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<uint8_t>(number >> shift));
}

void putChunk(Bytes& bytes, std::string_view type, const Bytes& body) {
  putNumber(bytes, static_cast<uint32_t>(body.size()));
  const size_t start = bytes.size();
  bytes.insert(bytes.end(), type.begin(), type.end());
  bytes.insert(bytes.end(), body.begin(), body.end());
  putNumber(bytes, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, &bytes[start], bytes.size() - start));
}

}  // namespace

av::Owned<AVPacket> ApngFramer::next(const AVPacket& image, Region region) {
  const bool first = sequence_ == 0;
  Bytes control;
  putNumber(control, sequence_++);
  for (const int number : {region.width, region.height, region.x, region.y}) putNumber(control, number);
  // A delay of 0/0 asks the muxer to fill it in. The two further zeros mean no disposal and no blending.
  control.resize(control.size() + 6);

  Bytes headers;
  Bytes data;
  if (!first) putNumber(data, sequence_++);
  for (auto rest = std::span(image.data, image.size).subspan(kSignatureBytes); !rest.empty();) {
    const auto chunk = rest.first(AV_RB32(rest.data()) + 3 * kFieldBytes);
    const std::string_view type(reinterpret_cast<const char*>(&chunk[kFieldBytes]), kFieldBytes);
    if (type == "IDAT") {
      data.insert(data.end(), chunk.begin() + 2 * kFieldBytes, chunk.end() - kFieldBytes);
    } else if (type != "IEND") {
      headers.insert(headers.end(), chunk.begin(), chunk.end());
    }
    rest = rest.subspan(chunk.size());
  }

  Bytes frame;
  putChunk(frame, "fcTL", control);
  putChunk(frame, first ? "IDAT" : "fdAT", data);
  av::Owned<AVPacket> packet = av::own(av_packet_alloc());
  av::check(av_new_packet(packet.get(), static_cast<int>(frame.size())), "allocate a packet");
  std::ranges::copy(frame, packet->data);
  if (first) {
    packet->flags |= AV_PKT_FLAG_KEY;
    std::ranges::copy(
        headers, av::checkAllocated(av_packet_new_side_data(packet.get(), AV_PKT_DATA_NEW_EXTRADATA, headers.size())));
  }
  return packet;
}

}  // namespace rdv
