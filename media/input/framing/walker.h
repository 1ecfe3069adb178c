// The interface of the container walkers, which detect truncated inputs. Scanner runs them, and each .cpp file of this
// folder that is named after a format holds the walker for it.
//
// Most of FFmpeg's demuxers take the end of a file for the end of its content, wherever it falls. A walker therefore
// steps through a container's records (its chunks, boxes, tags or pages) by their length fields, to tell whether the
// last one is complete and whether the headers promise more. On the way it collects what FFmpeg does not hand over.
// docs/media.md lists what can be detected in each container.

#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/input/framing/byte_view.h"

namespace rdv::framing {

// The pixels to hide at the top, bottom, left and right edge.
using Crop = std::array<uint32_t, 4>;

// What a walker has read from a container that FFmpeg does not hand over.
struct ContainerInfo {
  std::optional<uint32_t> playCount;  // how often a GIF or APNG plays in all; 0 means for ever
  uint64_t images = 0;                // in a GIF or PNG
  // This counts the chapters before the first cluster of a Matroska file, with nested ones and those of all editions.
  uint64_t chapters = 0;
  Crop crop{};                    // of the first video track of a Matroska file
  std::vector<uint8_t> movieBox;  // the "moov" box of an MP4 or MOV file, with its header
  // For each stream of an AVI file, this counts the empty chunks at its end.
  std::map<int, int64_t> trailingEmptyChunks;
};

class Walker {
 public:
  static constexpr size_t kHeaderBytes = 128;
  static constexpr size_t kEndBytes = 12;
  static constexpr uint64_t kStop = 0;

  virtual ~Walker() = default;

  // Returns how many bytes of a record `step` needs, given the first kHeaderBytes. It always gets at least those.
  [[nodiscard]] virtual size_t bytesNeeded(ByteView /*header*/) const { return kHeaderBytes; }
  // Parses the record at `offset`, and returns the distance to the next one. It returns kStop after the last record, or
  // for bytes that it does not understand. `record` is shorter than `bytesNeeded` only at the end of the input.
  virtual uint64_t step(ByteView record, uint64_t offset, ContainerInfo& info) = 0;
  // Returns whether some of the information that precedes the first frame is still to come.
  [[nodiscard]] virtual bool inHeaders() const { return false; }
  // Returns whether a complete file may end inside the latest record.
  [[nodiscard]] virtual bool mayEndInsideRecord() const { return false; }
  // After the last step, names what should have followed in an input of `size` bytes, such as "its trailer".
  [[nodiscard]] virtual std::optional<std::string> missingPart(uint64_t /*size*/) const { return std::nullopt; }
  // Checks a trailer that is found from the end of the input. `end` holds the last kEndBytes.
  [[nodiscard]] virtual bool lacksTrailer(ByteView /*end*/) const { return false; }
};

// Returns the text for `missingPart` if a header states a size that the input does not reach.
inline std::string describeMissingBytes(uint64_t stated, uint64_t size) {
  return "the last " + std::to_string(stated - size) + " of the bytes that its header states";
}

// Each of these checks the first kStartBytes of an input, and returns null unless they are in its format.
inline constexpr size_t kStartBytes = 1024;
std::unique_ptr<Walker> makeAsfWalker(ByteView start);
std::unique_ptr<Walker> makeAviWalker(ByteView start);
std::unique_ptr<Walker> makeDvWalker(ByteView start);
std::unique_ptr<Walker> makeFlvWalker(ByteView start);
std::unique_ptr<Walker> makeGifWalker(ByteView start);
std::unique_ptr<Walker> makeIvfWalker(ByteView start);
std::unique_ptr<Walker> makeMatroskaWalker(ByteView start);
std::unique_ptr<Walker> makeMp4Walker(ByteView start);
std::unique_ptr<Walker> makeMxfWalker(ByteView start);
std::unique_ptr<Walker> makeNutWalker(ByteView start);
std::unique_ptr<Walker> makeOggWalker(ByteView start);
std::unique_ptr<Walker> makePngWalker(ByteView start);
std::unique_ptr<Walker> makeProgramStreamWalker(ByteView start);
std::unique_ptr<Walker> makeRealMediaWalker(ByteView start);
std::unique_ptr<Walker> makeSwfWalker(ByteView start);
std::unique_ptr<Walker> makeTransportStreamWalker(ByteView start);

}  // namespace rdv::framing
