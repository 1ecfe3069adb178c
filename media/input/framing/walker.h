#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/input/framing/byte_view.h"

// Most of FFmpeg's demuxers take the end of a file for the end of its content, wherever it falls. A walker therefore
// steps through a container's records (its chunks, boxes, tags or pages) by their length fields, to tell whether the
// last one is whole and whether the headers promise more. On the way it collects what FFmpeg does not hand over.
namespace rdv::framing {

// The pixels to hide at the top, bottom, left and right edge.
using Crop = std::array<uint32_t, 4>;

struct Facts {
  std::optional<uint32_t> plays;  // of a GIF or APNG, in all; 0 is for ever
  uint64_t images = 0;            // in a GIF or PNG
  uint64_t chapters = 0;  // before the first cluster of a Matroska file, with nested ones and those of all editions
  Crop crop{};            // of the first video track of a Matroska file
  std::vector<uint8_t> movieBox;               // the "moov" box of an MP4 or MOV file, with its header
  std::map<int, int64_t> trailingEmptyChunks;  // of an AVI file, by stream
};

class Walker {
 public:
  static constexpr size_t kHeaderBytes = 128;
  static constexpr size_t kEndBytes = 12;
  static constexpr uint64_t kStop = 0;

  virtual ~Walker() = default;

  // Returns how many bytes of a record `step` needs to see, given the first kHeaderBytes.
  [[nodiscard]] virtual size_t bytesNeeded(ByteView /*header*/) const { return kHeaderBytes; }
  // Takes the record at `offset`, and returns the distance to the next one. It returns kStop after the last record, or
  // for bytes that it does not understand. `record` is shorter than was asked for only at the end of the input.
  virtual uint64_t step(ByteView record, uint64_t offset, Facts& facts) = 0;
  // Whether the facts that precede the first frame are still to come.
  [[nodiscard]] virtual bool inHeaders() const { return false; }
  // Whether a whole file may end inside the latest record.
  [[nodiscard]] virtual bool mayEndInsideRecord() const { return false; }
  // After the last step, names what should have followed in an input of `size` bytes, such as "its trailer".
  [[nodiscard]] virtual std::optional<std::string> missingPart(uint64_t /*size*/) const { return std::nullopt; }
  // For a format whose trailer is found from the end. `end` is the last kEndBytes of the input.
  [[nodiscard]] virtual bool lacksTrailer(ByteView /*end*/) const { return false; }
};

// For `missingPart`, where a header states a size that the input does not reach.
inline std::string lastBytes(uint64_t stated, uint64_t size) {
  return "the last " + std::to_string(stated - size) + " of the bytes that its header states";
}

// Each of these looks at the start of an input, and returns null unless that is in its format.
inline constexpr size_t kStartBytes = 1024;
std::unique_ptr<Walker> asfWalker(ByteView start);
std::unique_ptr<Walker> aviWalker(ByteView start);
std::unique_ptr<Walker> dvWalker(ByteView start);
std::unique_ptr<Walker> flvWalker(ByteView start);
std::unique_ptr<Walker> gifWalker(ByteView start);
std::unique_ptr<Walker> ivfWalker(ByteView start);
std::unique_ptr<Walker> matroskaWalker(ByteView start);
std::unique_ptr<Walker> mp4Walker(ByteView start);
std::unique_ptr<Walker> mxfWalker(ByteView start);
std::unique_ptr<Walker> nutWalker(ByteView start);
std::unique_ptr<Walker> oggWalker(ByteView start);
std::unique_ptr<Walker> pngWalker(ByteView start);
std::unique_ptr<Walker> programStreamWalker(ByteView start);
std::unique_ptr<Walker> realMediaWalker(ByteView start);
std::unique_ptr<Walker> swfWalker(ByteView start);
std::unique_ptr<Walker> transportStreamWalker(ByteView start);

}  // namespace rdv::framing
