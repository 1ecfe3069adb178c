#include "codec/screen/decode/plane_symbols.h"

#include <algorithm>

namespace rdv::screen {

PlaneSymbolBuffer::PlaneSymbolBuffer(int tiles)
    : maps(tiles),
      changed(tiles),
      touched(tiles),
      waits(tiles),
      covered_(allocateHost(tiles * sizeof(TileMask))),
      words_(tiles),
      pool_(allocateHost(tiles * sizeof(TileWords))) {}

void PlaneSymbolBuffer::clear() {
  const auto end = changed.end();
  for (auto at = changed.begin(); (at = std::find(at, end, 1)) != end; ++at) {
    maps[at - changed.begin()].kind = TileKind::kUnchanged;
  }
  std::ranges::fill(changed, 0);
  std::ranges::fill(touched, 0);
  std::ranges::fill(waits, 0);
  if (used_.exchange(0) != 0) std::ranges::fill(words_, nullptr);
}

TileWords& PlaneSymbolBuffer::addWords(int tile) {
  if (words_[tile] == nullptr) words_[tile] = reinterpret_cast<TileWords*>(pool_.get()) + used_++;
  return *words_[tile];
}

}  // namespace rdv::screen
