#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/archive/model/canvas.h"
#include "codec/archive/model/parameters.h"

// Codes which tiles of a plane have changed, and the base and the mode of each of their blocks. A base is nearly always
// that of a neighbour or a recent one, so those are tried in turn, each with one mixed decision.
namespace rdv::archive {

// What a plane of a frame may be built from.
struct Sources {
  References references;
  uint32_t available = 0;  // a bit for each reference that holds a picture
  Channels channels;

  void offer(int reference, WordView words) {
    references[reference] = words;
    available |= 1U << reference;
  }
  [[nodiscard]] bool isKey() const { return available == 0; }
  [[nodiscard]] bool allows(Base base) const { return base.isFill() || (available >> base.reference & 1) != 0; }
};

// Codes the word's channels as they are.
inline uint32_t codeRawWord(RangeCoder& coder, const Channels& channels, uint32_t given) {
  uint32_t word = channels.constants;
  for (const Channel& channel : channels.used())
    word |= coder.codeRaw(channelOf(given, channel), static_cast<int>(channel.bits)) << channel.shift;
  return word;
}

class MapModel {
 public:
  MapModel(const Kernels& kernels, Parameters& parameters, const PlaneGeometry& plane);

  // A decoder's map is overwritten. Throws ErrorKind::kDamaged for a base that the format forbids.
  void code(RangeCoder& coder, BlockMap& map, const Sources& sources);

 private:
  enum class Question : uint8_t { kTile, kBase, kCoded, kPhoto };
  struct Place;

  bool ask(RangeCoder& coder, Question question, bool answer, const std::array<int, 4>& contexts, int choice);
  void codeTiles(RangeCoder& coder, BlockMap& map);
  Base codeBase(RangeCoder& coder, Place& place);
  void remember(Base base);
  Base codeNewBase(RangeCoder& coder, const Place& place);
  Mode codeMode(RangeCoder& coder, const Place& place, Base base);
  int codeNumber(RangeCoder& coder, int use, int value);

  const Kernels& kernels_;
  Parameters& parameters_;
  BlockMap last_;                      // the map of the last frame that changed this plane
  std::vector<uint8_t> tileHistory_;   // whether each tile changed in those frames, the last in the lowest bit
  std::vector<uint8_t> tileProgress_;  // whether a block of each tile has changed so far
  std::vector<Base> recent_;           // the latest first
};

}  // namespace rdv::archive
