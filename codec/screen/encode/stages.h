#pragma once

#include "codec/screen/encode/backend.h"
#include "codec/screen/encode/colours.h"
#include "codec/screen/encode/detail.h"
#include "codec/screen/encode/rect_search.h"
#include "codec/screen/encode/schedule.h"
#include "codec/screen/encode/segments.h"
#include "codec/screen/encode/table_choice.h"

// The jobs of each stage.
namespace rdv::screen {

// How many jobs a stage has for each frame; 0 for one that goes through the frames itself.
constexpr int jobsPerFrame(Pass stage, const Batch& batch) {
  switch (stage) {
    case Pass::kPrepare:
      return batch.strips();
    case Pass::kIndex:
      return batch.anchorCache != nullptr ? 1 : 0;
    case Pass::kAnchors:
    case Pass::kVote:
    case Pass::kNovelty:
    case Pass::kVoteSlots:
    case Pass::kBases:
    case Pass::kDetail:
      return batch.size.tiles;
    case Pass::kCountVotes:
    case Pass::kCountSlotVotes:
    case Pass::kPlan:
      return 1;
    case Pass::kRects:
      return batch.regions();
    default:
      return 0;
  }
}

// As far as the host can know.
constexpr int mostJobs(Pass stage, const Batch& batch) {
  if (const int each = jobsPerFrame(stage, batch); each != 0) return each * batch.frameCount;
  switch (stage) {
    case Pass::kIndex:
      return 0;
    case Pass::kKeep:
      return batch.size.tiles;
    case Pass::kSymbols:
    case Pass::kCode:
      return batch.frameCount * batch.mostSegments();
    case Pass::kTables:
      return kContexts;
    default:
      return 1;
  }
}

// Reads what earlier stages left in the device's memory.
constexpr int jobCount(Pass stage, const Batch& batch) {
  if (stage >= Pass::kKeep && batch.overflows(*batch.totals)) return 0;
  return stage == Pass::kSymbols || stage == Pass::kCode ? static_cast<int>(batch.totals->segments)
                                                         : mostJobs(stage, batch);
}

// Slots are mostly of use where they are, as when a window closes.
template <class Team>
RDV_PORTABLE void listSlotVectors(const Team& team, const Batch& batch, FramePlan& frame) {
  team.once([&] {
    for (int slot = kFirstSlot; slot < kReferences; ++slot) {
      if (frame.rules.has(slot)) frame.rules.vectors[frame.rules.vectorCount++] = Vector::of(slot, 0, 0);
    }
  });
  countVotes(team, batch, frame);
}

template <Pass kStage, class Team>
RDV_PORTABLE void runFrameJob(const Team& team, const Batch& batch, int f, int part) {
  FramePlan& frame = batch.frames[f];
  if (!frame.active) return;
  if constexpr (kStage == Pass::kPrepare) {
    prepareStrip(team, batch, frame, part);
  } else if constexpr (kStage == Pass::kAnchors) {
    findAnchors(team, batch, frame, part);
  } else if constexpr (kStage == Pass::kIndex) {
    indexFrame(team, batch, f);
  } else if constexpr (kStage == Pass::kVote) {
    if (!frame.key && frame.changed(part)) vote(team, batch, frame, part, kPreviousFrame, 2);
  } else if constexpr (kStage == Pass::kCountVotes) {
    countVotes(team, batch, frame);
  } else if constexpr (kStage == Pass::kNovelty) {
    if (!frame.key && frame.changed(part)) measureNovelty(team, frame, part);
  } else if constexpr (kStage == Pass::kVoteSlots) {
    for (int slot = kFirstSlot; frame.rules.has(slot) && frame.changed(part) && frame.tiles[part].novel; ++slot) {
      vote(team, batch, frame, part, slot, 1);
    }
  } else if constexpr (kStage == Pass::kCountSlotVotes) {
    listSlotVectors(team, batch, frame);
  } else if constexpr (kStage == Pass::kBases) {
    chooseBases(team, frame, part);
  } else if constexpr (kStage == Pass::kRects) {
    const RectList list = RectSearch<Team>(team, batch, frame, part).run();
    team.once([&] { frame.regions[part] = list; });
  } else if constexpr (kStage == Pass::kDetail) {
    TileDescriber<Team>(team, batch, frame, part).run();
  } else if constexpr (kStage == Pass::kPlan) {
    planSegments(team, batch, f);
  }
}

template <Pass kStage, class Team>
RDV_PORTABLE void runJob(const Team& team, const Batch& batch, int job) {
  if constexpr (kStage == Pass::kStart) {
    startFrames(team, batch);
  } else if constexpr (kStage == Pass::kSchedule) {
    scheduleFrames(team, batch);
  } else if constexpr (kStage == Pass::kColours) {
    ColourPass<Team>(team, batch).run();
  } else if constexpr (kStage == Pass::kSymbols) {
    listSymbols(team, batch, batch.segments[job]);
  } else if constexpr (kStage == Pass::kTables) {
    TableChooser<Team>(team, batch, job).run();
  } else if constexpr (kStage == Pass::kCode) {
    codeSegment(team, batch, batch.segments[job]);
  } else if constexpr (kStage == Pass::kKeep) {
    keepTile(team, batch, job);
    if (batch.anchorCache != nullptr) keepAnchors(team, batch, job);
  } else if (const int each = jobsPerFrame(kStage, batch); each != 0) {
    runFrameJob<kStage>(team, batch, job / each, job % each);
  }
}

}  // namespace rdv::screen
