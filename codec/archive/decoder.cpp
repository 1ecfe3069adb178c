// The decoder of the `archive` codec, which codec/registry.h declares. It runs the models of model/ on each packet, and
// keeps the reference slots. Only the tiles that changed are copied into the picture and hashed, and only for frames
// that are wanted.

#include <algorithm>
#include <numeric>
#include <optional>

#include "codec/archive/model/frame_syntax.h"
#include "codec/common/damage.h"
#include "codec/common/digest.h"
#include "codec/registry.h"
#include "core/picture/words.h"

namespace rdv::archive {
namespace {

struct Plane {
  explicit Plane(const PlaneGeometry& geometry) : canvas(geometry), map(geometry) {}

  Canvas canvas;
  BlockMap map;
  LiveComponents live;
  std::vector<PaddedPlane> slots;  // They are made as they are needed, and outlast the group.
  int keptFrames = 0;              // in this group
  std::optional<PaddedPlane> spare;
};

// Returns the memory that a group with these settings can take.
uint64_t bytesFor(const Geometry& geometry, const GroupSettings& settings) {
  const int copies = 2 + settings.slots + (settings.slots > 0 ? 1 : 0);
  return geometry.bytes + GroupModel::bytesFor(geometry, settings.tableBits) + copies * PaddedPlane::bytesFor(geometry);
}

class ArchiveDecoder final : public Decoder {
 public:
  explicit ArchiveDecoder(const DecoderSettings& settings)
      : settings_(settings),
        geometry_(Geometry::of(settings.format)),
        staleTiles_(geometry_.tiles),
        digests_(geometry_.tiles) {
    // Only a key frame says what its group needs, so this early refusal names what is enough for any.
    if (bytesFor(geometry_, {}) > settings.maxMemory)
      throw memoryError(bytesFor(geometry_, {.tableBits = maxTableBits(geometry_), .slots = kMaxReferenceSlots}));
  }

  [[nodiscard]] size_t batchFrames() const override { return 1; }
  [[nodiscard]] std::span<const uint64_t> tileDigests() const override { return digests_; }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    try {
      for (size_t index = 0; index < packets.size(); ++index) {
        const Packet& packet = packets[index];
        if (packet.kind != FrameKind::kKey && model_ == nullptr) throw damageError(Damage::kNoKeyFrame);
        if (packet.kind != FrameKind::kRepeat) decodeFrame(packet);
        if (packet.wanted && updatePicture() != packet.digest) throw damageError(Damage::kDigest);
        sink(index, packet.wanted && settings_.delivery == Delivery::kHost ? picture_->view() : PictureView{});
      }
    } catch (...) {
      model_.reset();
      throw;
    }
  }

 private:
  void startGroup(const GroupSettings& group) {
    model_.reset();
    requireMemory(bytesFor(geometry_, group), settings_.maxMemory);
    if (!picture_) picture_.emplace(settings_.format);
    if (group.slots != slots_) planes_.clear();
    while (std::ssize(planes_) < geometry_.planes) planes_.emplace_back(geometry_.plane[planes_.size()]);
    for (Plane& plane : planes_) plane.keptFrames = 0;
    slots_ = group.slots;
    model_ = std::make_unique<GroupModel>(geometry_, group, trainedStartValues(), settings_.scalar);
    std::ranges::fill(staleTiles_, 1);
  }

  void decodeFrame(const Packet& packet) {
    const bool key = packet.kind == FrameKind::kKey;
    RangeCoder coder(packet.data);
    BandStreams streams{.unread = packet.data};
    const KeyHeader header = key ? codeKeyHeader(coder, geometry_, {}) : KeyHeader{};
    if (key) startGroup(header.settings);
    for (int p = 0; p < geometry_.planes; ++p) {
      if (header.stored) {
        planes_[p].live = codeLiveComponents(coder, geometry_.plane[p].layout, {});
        codeStoredPlane(coder, geometry_.plane[p], planes_[p].live, {}, planes_[p].canvas);
      } else {
        decodePlane(coder, p, key, streams);
      }
    }
  }

  void decodePlane(RangeCoder& coder, int p, bool key, BandStreams& streams) {
    const PlaneGeometry& geometry = geometry_.plane[p];
    Plane& plane = planes_[p];
    const PlaneHeader header = codePlaneHeader(coder, *model_, geometry.layout, key, plane.live, {});
    if (!header.changed) return;
    if (header.keepsPrevious && slots_ == 0) throw damageError(Damage::kValue);
    plane.live = header.live;
    Sources sources{.channels = Channels::of(geometry.layout, header.live)};
    if (!key) sources.offer(kPreviousFrame, plane.canvas.bases.view());
    for (int slot = 0; slot < std::min(plane.keptFrames, slots_); ++slot)
      sources.offer(kFirstSlot + slot, plane.slots[slot].view());
    // This frame may still read the slot that it fills, so the previous frame waits in a spare plane.
    if (header.keepsPrevious) {
      if (!plane.spare) plane.spare.emplace(geometry);
      plane.spare->copy({0, 0, geometry.width, geometry.height}, plane.canvas.bases);
    }
    model_->codePlane(coder, {p, plane.canvas, plane.map, sources, {}, header.banded}, streams, *tasks_);
    if (header.keepsPrevious) keepSpare(plane, geometry);
    for (int tile = 0; tile < geometry.tiles(); ++tile)
      staleTiles_[geometry.firstTile + tile] |= plane.map.changedTiles[tile];
  }

  void keepSpare(Plane& plane, const PlaneGeometry& geometry) const {
    const int slot = plane.keptFrames % slots_;
    if (slot == std::ssize(plane.slots)) plane.slots.emplace_back(geometry);
    std::swap(plane.slots[slot], *plane.spare);
    if (++plane.keptFrames == 2 * slots_) plane.keptFrames = slots_;
  }

  // Brings the picture up to date, and returns its digest.
  uint64_t updatePicture() {
    for (int index = 0; index < geometry_.tiles; ++index) {
      if (std::exchange(staleTiles_[index], 0) == 0) continue;
      const Tile tile = geometry_.tile(index);
      const auto rows = tileRows(geometry_, tile, picture_->mutableView());
      const WordSpacing spacing = WordSpacing::dense(geometry_.plane[tile.plane].layout.wordBytes);
      for (int y = 0; y < tile.height; ++y)
        storeWords({planes_[tile.plane].canvas.words.at(tile.x, tile.y + y), static_cast<size_t>(tile.width)}, spacing,
                   rows.row(y));
      digests_[index] = tileDigest(geometry_, tile, picture_->view());
    }
    return std::accumulate(digests_.begin(), digests_.end(), uint64_t{0});
  }

  DecoderSettings settings_;
  Geometry geometry_;
  std::unique_ptr<TaskGroup> tasks_ = makeTaskGroup();
  std::unique_ptr<GroupModel> model_;  // It is null while a key frame is needed.
  int slots_ = 0;
  std::vector<Plane> planes_;
  std::optional<Picture> picture_;
  std::vector<uint8_t> staleTiles_;  // those that have changed since the picture was last brought up to date
  std::vector<uint64_t> digests_;
};

}  // namespace

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  requireHostDecoder(settings);
  return std::make_unique<ArchiveDecoder>(settings);
}

}  // namespace rdv::archive
