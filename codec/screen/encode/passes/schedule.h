#pragma once

#include "codec/screen/encode/passes/votes.h"

// The passes that manage references. They find the frames that change the plane, place key frames, decide when the
// previous frame is kept in a reference slot, and save the references for the next batch.
//
// Key frames follow the estimated time to decode since the last one and not the clock, which bounds the time of a seek
// and costs an idle screen nothing. Reference slots are filled in rotation, whenever enough new content has appeared.
namespace rdv::screen {

// Estimates the time to decode a frame on one core, in nanoseconds.
constexpr uint64_t estimateWork(uint32_t changedTiles, uint32_t novelBlocks, uint64_t novelSamples) {
  return 40'000 + uint64_t{4200} * changedTiles + uint64_t{600} * novelBlocks + 28 * novelSamples;
}

// Returns the work after which a key frame is due by default. It lets two cores seek within a second at 1080p, which
// has about 512 tiles. Larger pictures get more in proportion to their area.
constexpr uint64_t defaultMaxWork(int tiles) { return uint64_t{1'100'000'000} * max(tiles, 512) / 512; }

// A seek takes about half of the estimated work, since the frames on its way are neither hashed nor copied out.
constexpr uint64_t workForSeekTime(Nanoseconds time) { return 2 * static_cast<uint64_t>(time); }

// Runs Pass::kStart. Until the schedule is known, a frame's only other reference is the last frame that changed. The
// first plane stays active whenever any plane changes, since it decides on the key frames for all.
template <class Team>
RDV_PORTABLE void startFrames(const Team& team, const Batch& batch) {
  team.forEach(batch.frameCount, [&](int f) {
    FramePlan& frame = batch.frames[f];
    const bool anyChange = frame.stats.changedTiles != 0;
    frame.ownChange = anyChange && batch.geometry.planes == 1;
    for (int tile = 0; tile < batch.size.tiles && anyChange && !frame.ownChange; ++tile) {
      frame.ownChange = frame.changedTiles[tile] != 0;
    }
    frame.active = frame.key || frame.ownChange || (anyChange && batch.plane == 0);
    frame.live = frame.stats.live(batch.geometry, batch.plane);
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

// Clears one strip's share of the frame's tables, and widens the strip's words to 32 bits.
template <class Team>
RDV_PORTABLE void prepareStrip(const Team& team, const Batch& batch, const FramePlan& frame, int strip) {
  const auto clear = [&](auto* entries, int count, auto value) {
    const int share = divideUp(count, batch.strips());
    auto* first = entries + min(share * strip, count);
    team.forEach(min(share, count - share * strip), [=](int i) { first[i] = value; });
  };
  if (batch.anchorCache == nullptr) clear(frame.self().index, batch.indexEntries(), kEmptyEntry);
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
    frame.key = frame.key || schedule.work > batch.tuning.maxWork;
    // The other planes are assumed to be as novel as the first.
    const uint64_t samples = (uint64_t{frame.novelWords} + frame.filmWords / 4) * frame.rules.channels.count *
                             batch.geometry.bytes / (uint64_t{batch.geometry.plane[0].stride} * batch.size.height);
    work = estimateWork(frame.stats.changedTiles, frame.novelBlocks, samples);
  }
  schedule.work += work;
  frame.active = frame.key || frame.ownChange;
  if (!frame.key) return;
  const auto blocks = static_cast<uint32_t>(batch.size.tiles * kTileBlocks);
  // All blocks of a key frame count as novel, and every seek into its group has to decode it.
  schedule = {.references = 1U << kThisFrame, .unsavedBlocks = blocks, .work = work};
  frame.rules.vectorCount = 0;
}

// Keeps the previous frame once enough novel content has piled up in it and is about to be drawn over.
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

// Runs Pass::kSchedule. One lane makes the decisions in order. Then a lane for each reference follows it through the
// batch, and tells each frame which picture it holds.
template <class Team>
RDV_PORTABLE void scheduleFrames(const Team& team, const Batch& batch) {
  team.single([&] {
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

// Returns the area that a tile's job copies. Neighbouring tiles pool their areas and each takes some of the rows, since
// a CPU copies long rows faster.
constexpr Region areaToKeep(const PlaneSize& size, int index) {
  const int member = index % size.tilesX % kStreamedTiles;
  const Region pool = size.tile(index - member, kStreamedTiles);
  const int members = divideUp(pool.width, kTileSide);
  const int top = pool.height * member / members;
  return {pool.x, pool.y + top, pool.width, pool.height * (member + 1) / members - top};
}

// Saves one tile's share of the references that lie in the batch's frames. The reference slots go first, since one of
// them may take the picture that is saved as the previous frame.
template <class Team>
RDV_PORTABLE void keepTile(const Team& team, const Batch& batch, int index) {
  const Region part = areaToKeep(batch.size, index);
  // The hash table is copied as if it were a picture one tile wide.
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
  if (index == 0) team.single([&] { *batch.schedule = batch.totals->schedule; });
}

}  // namespace rdv::screen
