#pragma once

#include "codec/screen/encode/backend.h"
#include "codec/screen/encode/passes/colours.h"
#include "codec/screen/encode/passes/copy_search.h"
#include "codec/screen/encode/passes/detail.h"
#include "codec/screen/encode/passes/schedule.h"
#include "codec/screen/encode/passes/segments.h"
#include "codec/screen/encode/passes/table_choice.h"

// Says how many jobs each of the encoder's passes has, and which function runs one. The CPU and GPU backends both
// compile all passes through runJob, each with its own team.
namespace rdv::screen {

// Returns the jobs that a pass has for each frame, or 0 if it is not divided by frames.
constexpr int jobsPerFrame(Pass pass, const Batch& batch) {
  switch (pass) {
    case Pass::kPrepare:
      return batch.strips();
    case Pass::kIndex:
      return batch.anchorCache != nullptr ? 1 : 0;
    case Pass::kAnchors:
    case Pass::kVote:
    case Pass::kSettle:
    case Pass::kNovelty:
    case Pass::kVoteSlots:
    case Pass::kBases:
    case Pass::kDetail:
      return batch.size.tiles;
    case Pass::kCountVotes:
    case Pass::kCountSlotVotes:
    case Pass::kPlan:
      return 1;
    case Pass::kCopies:
      return batch.searchAreas();
    default:
      return 0;
  }
}

// Returns a bound on the jobs of a pass, which the host can compute without reading the device's memory.
constexpr int maxJobs(Pass pass, const Batch& batch) {
  if (const int each = jobsPerFrame(pass, batch); each != 0) return each * batch.frameCount;
  switch (pass) {
    case Pass::kIndex:
      return 0;
    case Pass::kActivity:
      return batch.strips();
    case Pass::kKeep:
      return batch.size.tiles;
    case Pass::kSymbols:
    case Pass::kCode:
      return batch.frameCount * batch.maxSegments();
    case Pass::kTables:
      return kContexts;
    default:
      return 1;
  }
}

// Returns the exact number of jobs, from what earlier passes left in the device's memory. After an overflow, the passes
// that change lasting state have none.
constexpr int jobCount(Pass pass, const Batch& batch) {
  if (pass >= Pass::kKeep && batch.overflows(*batch.totals)) return 0;
  return pass == Pass::kSymbols || pass == Pass::kCode ? static_cast<int>(batch.totals->segments)
                                                       : maxJobs(pass, batch);
}

// Lists the zero vector into each reference slot, and then the winners of the vote. Old content usually comes back in
// its old place, as when a window closes.
template <class Team>
RDV_PORTABLE void listSlotVectors(const Team& team, const Batch& batch, FramePlan& frame) {
  team.single([&] {
    for (int slot = kFirstSlot; slot < kReferences; ++slot) {
      if (frame.rules.has(slot)) frame.rules.vectors[frame.rules.vectorCount++] = MotionVector::of(slot, 0, 0);
    }
  });
  countVotes(team, batch, frame);
}

template <Pass kPass, class Team>
RDV_PORTABLE void runFrameJob(const Team& team, const Batch& batch, int f, int part) {
  FramePlan& frame = batch.frames[f];
  if (!frame.active) return;
  if constexpr (kPass == Pass::kPrepare) {
    prepareStrip(team, batch, frame, part);
  } else if constexpr (kPass == Pass::kAnchors) {
    findAnchors(team, batch, frame, part);
  } else if constexpr (kPass == Pass::kIndex) {
    indexFrame(team, batch, f);
  } else if constexpr (kPass == Pass::kVote) {
    if (!frame.key && frame.changed(part)) vote(team, batch, frame, part, kPreviousFrame, 2);
  } else if constexpr (kPass == Pass::kCountVotes) {
    countVotes(team, batch, frame);
  } else if constexpr (kPass == Pass::kSettle) {
    if (frame.changed(part)) settleTile(team, frame, part);
  } else if constexpr (kPass == Pass::kNovelty) {
    if (!frame.key && frame.changed(part) && !frame.tiles[part].settled) measureNovelty(team, batch, frame, part);
  } else if constexpr (kPass == Pass::kVoteSlots) {
    const bool votes = frame.changed(part) && frame.tiles[part].novel;
    for (int slot = kFirstSlot; votes && frame.rules.has(slot); ++slot) vote(team, batch, frame, part, slot, 1);
  } else if constexpr (kPass == Pass::kCountSlotVotes) {
    listSlotVectors(team, batch, frame);
  } else if constexpr (kPass == Pass::kBases) {
    chooseBases(team, batch, frame, part);
  } else if constexpr (kPass == Pass::kCopies) {
    const CopyList list = CopySearch<Team>(team, batch, frame, part).run();
    team.single([&] { frame.foundCopies[part] = list; });
  } else if constexpr (kPass == Pass::kDetail) {
    TileDescriber<Team>(team, batch, frame, part).run();
  } else if constexpr (kPass == Pass::kPlan) {
    planSegments(team, batch, f);
  }
}

template <Pass kPass, class Team>
RDV_PORTABLE void runJob(const Team& team, const Batch& batch, int job) {
  if constexpr (kPass == Pass::kStart) {
    startFrames(team, batch);
  } else if constexpr (kPass == Pass::kActivity) {
    trackActivity(team, batch, job);
  } else if constexpr (kPass == Pass::kSchedule) {
    scheduleFrames(team, batch);
  } else if constexpr (kPass == Pass::kColours) {
    ColourPass<Team>(team, batch).run();
  } else if constexpr (kPass == Pass::kSymbols) {
    listSymbols(team, batch, batch.segments[job]);
  } else if constexpr (kPass == Pass::kTables) {
    TableChooser<Team>(team, batch, job).run();
  } else if constexpr (kPass == Pass::kCode) {
    codeSegment(team, batch, batch.segments[job]);
  } else if constexpr (kPass == Pass::kKeep) {
    keepTile(team, batch, job);
    team.single([&] { batch.activity[job] = batch.frames[batch.frameCount - 1].tiles[job].activity; });
    if (batch.anchorCache != nullptr) keepAnchors(team, batch, job);
  } else if (const int each = jobsPerFrame(kPass, batch); each != 0) {
    runFrameJob<kPass>(team, batch, job / each, job % each);
  }
}

}  // namespace rdv::screen
