#pragma once

#include "codec/screen/encode/votes.h"

// What goes from frame to frame before the search: which frames change, which are key frames, and the slots.
namespace rdv::screen {

// A formula for the time to decode a frame on one core, in nanoseconds.
constexpr uint64_t workOfFrame(uint32_t changedTiles, uint32_t novelBlocks, uint64_t novelSamples) {
  return 40'000 + uint64_t{4200} * changedTiles + uint64_t{600} * novelBlocks + 28 * novelSamples;
}

// So that two cores seek within a second at 1080p. Larger pictures get as much for their area.
constexpr uint64_t mostWork(int tiles) { return uint64_t{1'100'000'000} * max(tiles, 512) / 512; }

// Until the schedule is known, a frame can refer only to the last one that changed.
template <class Team>
RDV_PORTABLE void startFrames(const Team& team, const Batch& batch) {
  team.forEach(batch.frameCount, [&](int f) {
    FramePlan& frame = batch.frames[f];
    const bool anyChange = frame.survey.changedTiles != 0;
    frame.ownChange = anyChange && batch.geometry.planes == 1;
    for (int tile = 0; tile < batch.size.tiles && anyChange && !frame.ownChange; ++tile) {
      frame.ownChange = frame.changedTiles[tile] != 0;
    }
    frame.active = frame.key || frame.ownChange || (anyChange && batch.plane == 0);
    frame.live = frame.survey.live(batch.geometry, batch.plane);
    frame.rules.size = batch.size;
    frame.rules.channels = Channels::of(batch.layout(), frame.live);
    frame.rules.references = 1U << kThisFrame | 1U << kPreviousFrame;
  });
  team.forEach(batch.frameCount, [&](int f) {
    int before = f - 1;
    while (before >= 0 && !batch.frames[before].active) --before;
    batch.frames[f].references[kPreviousFrame] = before < 0 ? batch.kept[kPreviousFrame] : batch.frames[before].self();
  });
}

// Clears one strip's share of the frame's tables, and widens its words.
template <class Team>
RDV_PORTABLE void prepareStrip(const Team& team, const Batch& batch, const FramePlan& frame, int strip) {
  const auto clear = [&](auto* entries, int count, auto value) {
    const int share = divideUp(count, batch.strips());
    auto* first = entries + min(share * strip, count);
    team.forEach(min(share, count - share * strip), [=](int i) { first[i] = value; });
  };
  if (batch.anchorCache == nullptr) clear(frame.self().index, batch.indexEntries(), kNoPlace);
  clear(frame.votes.keys, 1 << batch.voteBits, uint64_t{0});
  clear(frame.votes.counts, 1 << batch.voteBits, 0U);
  clear(frame.histogram, kEntries, 0U);
  const int wordBytes = batch.layout().wordBytes;
  for (int y = strip * kTileSide; y < min((strip + 1) * kTileSide, batch.size.height) && wordBytes < 4; ++y) {
    auto* wide = const_cast<uint32_t*>(frame.self().at(0, y));
    const uint8_t* row = frame.source + y * frame.sourceStride;
    if (wordBytes == 1) {
      team.forEach(batch.size.width, [=](int x) { wide[x] = row[x]; });
    } else {
      team.forEach(batch.size.width, [=](int x) { wide[x] = reinterpret_cast<const uint16_t*>(row)[x]; });
    }
  }
}

RDV_PORTABLE void scheduleKey(const Batch& batch, FramePlan& frame, Schedule& schedule) {
  uint64_t work = 0;
  if (batch.plane == 0) {
    frame.key = frame.key || schedule.work > mostWork(batch.size.tiles);
    // The other planes are taken to be as new as the first.
    const uint64_t samples = uint64_t{frame.novelWords} * frame.rules.channels.count * batch.geometry.bytes /
                             (uint64_t{batch.geometry.plane[0].stride} * batch.size.height);
    work = workOfFrame(frame.survey.changedTiles, frame.novelBlocks, samples);
  }
  schedule.work += work;
  frame.active = frame.key || frame.ownChange;
  if (!frame.key) return;
  const auto blocks = static_cast<uint32_t>(batch.size.tiles * kTileBlocks);
  // A key frame is all new, and is decoded before any other.
  schedule = {.references = 1U << kThisFrame, .unsavedBlocks = blocks, .work = work};
  frame.rules.vectorCount = 0;
}

// The previous frame is kept once enough that is new has piled up in it and is about to be drawn over.
RDV_PORTABLE void scheduleSlot(const Batch& batch, FramePlan& frame, Schedule& schedule) {
  frame.keptSlot = -1;
  if (frame.key) return;
  const auto enough = static_cast<uint32_t>(batch.size.tiles * kTileBlocks / batch.tuning.slotShare);
  if (batch.tuning.slots > 0 && schedule.unsavedBlocks != 0 && schedule.unsavedBlocks + frame.novelBlocks > enough) {
    frame.keptSlot = static_cast<int>(schedule.nextSlot);
    schedule.nextSlot = (schedule.nextSlot + 1) % batch.tuning.slots;
    schedule.unsavedBlocks = 0;
  }
  schedule.unsavedBlocks += frame.novelBlocks;
}

template <class Team>
RDV_PORTABLE void scheduleFrames(const Team& team, const Batch& batch) {
  team.once([&] {
    Schedule schedule = *batch.schedule;
    for (int f = 0; f < batch.frameCount; ++f) {
      FramePlan& frame = batch.frames[f];
      if (frame.active) scheduleKey(batch, frame, schedule);
      if (!frame.active) continue;
      scheduleSlot(batch, frame, schedule);
      frame.rules.references = schedule.references;
      frame.statesLive = frame.key || frame.live != schedule.live;
      schedule.live = frame.live;
      schedule.references |= 1U << kPreviousFrame | (frame.keptSlot >= 0 ? 1U << (kFirstSlot + frame.keptSlot) : 0);
    }
    batch.totals->schedule = schedule;
  });
  team.forEach(kReferences - 1, [&](int i) {
    const int reference = kPreviousFrame + i;
    Reference held = batch.kept[reference];
    for (int f = 0; f < batch.frameCount; ++f) {
      FramePlan& frame = batch.frames[f];
      if (!frame.active) continue;
      if (reference == kPreviousFrame) {
        held = frame.self();
        continue;
      }
      frame.references[reference] = held;
      if (frame.keptSlot == reference - kFirstSlot) held = frame.references[kPreviousFrame];
    }
    batch.totals->references[reference] = held;
  });
}

// Neighbours pool their tiles and each takes some of the rows, since a CPU copies long rows faster.
constexpr Area shareOfTile(const PlaneSize& size, int index) {
  const int member = index % size.tilesX % kStreamedTiles;
  const Area pool = size.tile(index - member, kStreamedTiles);
  const int members = divideUp(pool.width, kTileSide);
  const int top = pool.height * member / members;
  return {pool.x, pool.y + top, pool.width, pool.height * (member + 1) / members - top};
}

// Copies one tile's share of the references that lie in the batch's frames. Slots go first, since one may take the
// picture that is now kept as the previous.
template <class Team>
RDV_PORTABLE void keepTile(const Team& team, const Batch& batch, int index) {
  const Area part = shareOfTile(batch.size, index);
  // The table is taken as rows of a tile's width.
  const int share = divideUp(batch.indexEntries() / kTileSide, batch.size.tiles);
  const int first = min(share * index * kTileSide, batch.indexEntries());
  const int rows = min(share, (batch.indexEntries() - first) / kTileSide);
  for (int reference = kReferences - 1; reference >= kPreviousFrame; --reference) {
    const Reference& from = batch.totals->references[reference];
    const Reference& to = batch.kept[reference];
    if (from.index == to.index) continue;
    team.copyWords(to.index + first, kTileSide, from.index + first, kTileSide, kTileSide, rows);
    if (reference == kPreviousFrame && !batch.keepsPrevious) continue;
    team.copyWords(const_cast<uint32_t*>(to.at(part.x, part.y)), to.stride, from.at(part.x, part.y), from.stride,
                   part.width, part.height);
  }
  if (index == 0) team.once([&] { *batch.schedule = batch.totals->schedule; });
}

}  // namespace rdv::screen
