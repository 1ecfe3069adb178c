#include "codec/archive/model/frame_syntax.h"

#include <algorithm>

#include "codec/common/damage.h"

namespace rdv::archive {

int maxTableBits(const Geometry& geometry) {
  return std::min(kMinTableBits + 3 + bitWidth(geometry.tiles), kMaxTableBits);
}

KeyHeader codeKeyHeader(RangeCoder& coder, const Geometry& geometry, const KeyHeader& given) {
  const auto code = [&](int value, int bits, int min, int max) {
    value = static_cast<int>(coder.codeRaw(value, bits));
    if (value < min || value > max) throw damageError(Damage::kValue);
    return value;
  };
  KeyHeader header;
  header.settings.tableBits = code(given.settings.tableBits, 5, kMinTableBits, maxTableBits(geometry));
  header.settings.slots = code(given.settings.slots, 4, 0, kMaxReferenceSlots);
  header.settings.sureBits = code(given.settings.sureBits, 4, 1, 15);
  header.settings.lessonBits = code(given.settings.lessonBits, 2, 0, 3);
  header.stored = code(given.stored ? 1 : 0, 1, 0, 1) != 0;
  return header;
}

LiveComponents codeLiveComponents(RangeCoder& coder, const PlaneLayout& layout, LiveComponents given) {
  LiveComponents live{.set = static_cast<uint8_t>(coder.codeRaw(given.set, layout.count))};
  for (int c = 0; c < layout.count; ++c) {
    const Component& component = layout.components[c];
    if (!live.has(c)) live.constants |= coder.codeRaw(component.of(given.constants), component.bits) << component.shift;
  }
  return live;
}

PlaneHeader codePlaneHeader(RangeCoder& coder, GroupModel& model, const PlaneLayout& layout, bool key,
                            LiveComponents before, const PlaneHeader& given) {
  PlaneHeader header{.changed = key || model.codeFlag(coder, Flag::kChanged, given.changed), .live = before};
  if (!header.changed) return header;
  if (key || model.codeFlag(coder, Flag::kStatesLive, given.live != before))
    header.live = codeLiveComponents(coder, layout, given.live);
  header.keepsPrevious = !key && model.codeFlag(coder, Flag::kKeepsPrevious, given.keepsPrevious);
  header.banded = model.codeFlag(coder, Flag::kBanded, given.banded);
  return header;
}

void codeStoredPlane(RangeCoder& coder, const PlaneGeometry& plane, LiveComponents live, WordView source,
                     const Canvas& canvas) {
  const Channels channels = Channels::of(plane.layout, live);
  for (int y = 0; y < plane.height; ++y) {
    for (int x = 0; x < plane.width; ++x) {
      const uint32_t given = source.words != nullptr ? *source.at(x, y) : 0;
      *canvas.words.at(x, y) = *canvas.bases.at(x, y) = codeRawWord(coder, channels, given);
    }
  }
}

}  // namespace rdv::archive
