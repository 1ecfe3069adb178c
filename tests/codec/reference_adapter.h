#pragma once

#include <optional>
#include <string>

#include "tests/reference/archive/decoder.h"
#include "tests/reference/decoder.h"
#include "tests/reference/tiled/decoder.h"
#include "tests/support/coding.h"

// Translates between the product's types and those of the reference decoders in tests/reference, which share no code
// with it. The codec tests and the fuzzer use this.
namespace rdv::test {

inline reference::Role referenceRole(Role role) {
  if (role == Role::kRed || role == Role::kBlue) return reference::Role::kRedOrBlue;
  if (role == Role::kGreen) return reference::Role::kGreen;
  return role == Role::kLuma ? reference::Role::kLuma : reference::Role::kOther;
}

inline std::vector<reference::Shape> referenceShapes(const PictureFormat& format) {
  std::vector<reference::Shape> shapes;
  for (int p = 0; p < format.planes(); ++p) {
    const PlaneLayout& plane = format.layout.planes[p];
    shapes.push_back({format.planeWidth(p), format.planeHeight(p), plane.wordBytes});
    for (const Component& part : std::span(plane.components).first(plane.count)) {
      shapes.back().components.push_back({referenceRole(part.role), part.shift, part.bits});
    }
  }
  return shapes;
}

inline void appendPicture(Clip& clip, const std::vector<reference::Image>& images) {
  const MutablePictureView& view = clip.addFrame();
  for (int p = 0; p < clip.format.planes(); ++p) {
    reference::Area{0, 0, clip.format.planeWidth(p), clip.format.planeHeight(p)}.forEach(
        [&](int x, int y) { setWord(clip.format, view, p, x, y, images[p](x, y)); });
  }
}

// Both enumerations list key, delta and repeat in this order.
inline reference::PacketKind toPacketKind(FrameKind kind) { return static_cast<reference::PacketKind>(kind); }
inline FrameKind toFrameKind(reference::PacketKind kind) { return static_cast<FrameKind>(kind); }
// Both enumerations number the tiled codecs as files do.
inline reference::tiled::Codec toTiledCodec(CodecId codec) { return static_cast<reference::tiled::Codec>(codec); }

// The reference decoder of any codec.
class ReferenceDecoder {
 public:
  ReferenceDecoder(CodecId codec, const PictureFormat& format) {
    if (codec == CodecId::kScreen) {
      screen_.emplace(referenceShapes(format));
    } else if (codec == CodecId::kArchive) {
      archive_.emplace(referenceShapes(format));
    } else {
      tiled_.emplace(toTiledCodec(codec), referenceShapes(format));
    }
  }

  // Decodes into `picture` and `digest`, without checking the packet's digest. Returns the rule of the format that the
  // packet breaks, if any, and must not be called again after that.
  std::optional<std::string> decode(const Packet& packet) {
    try {
      if (screen_) {
        const reference::Planes& planes = screen_->decode(toPacketKind(packet.kind), packet.data, std::nullopt);
        picture = planes.picture();
        digest = planes.digest();
      } else if (archive_) {
        archive_->decode(toPacketKind(packet.kind), packet.data);
        picture = archive_->picture();
        digest = archive_->digest();
      } else if (tiled_) {
        tiled_->decode(toPacketKind(packet.kind), packet.data, std::nullopt);
        picture = tiled_->picture();
        digest = tiled_->digest();
      }
    } catch (const reference::Damage& damage) {
      return damage.what();
    } catch (const reference::tiled::Damage& damage) {
      return damage.what();
    }
    return std::nullopt;
  }

  std::vector<reference::Image> picture;
  uint64_t digest = 0;

 private:
  std::optional<reference::Decoder> screen_;
  std::optional<reference::archive::Decoder> archive_;
  std::optional<reference::tiled::Decoder> tiled_;
};

}  // namespace rdv::test
