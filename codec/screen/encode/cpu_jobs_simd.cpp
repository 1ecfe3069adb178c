// The stages, compiled for a vector target: the team below replaces the loops that a compiler cannot make vectors of,
// and flattening the others into a function of that target lets it.
#include <utility>

#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/stages.h"

// Each target is a copy of the whole encoder, and these gain too little for that.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/screen/encode/cpu_jobs_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rdv::screen::HWY_NAMESPACE {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || HWY_HAVE_SCALABLE

JobRunners targetJobRunners() { return scalarJobRunners(); }

#else
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, 8>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Words()));

HWY_INLINE uint64_t vectorDifferences(const uint32_t* a, const uint32_t* b) {
  std::array<uint8_t, 8> equal{};
  hn::StoreMaskBits(Words(), hn::Eq(hn::LoadU(Words(), a), hn::LoadU(Words(), b)), equal.data());
  return equal[0] ^ ((1U << kLanes) - 1);
}

// How many words agree from these on, or before them.
HWY_INLINE int runRight(const uint32_t* a, const uint32_t* b, int most) {
  int run = 0;
  for (; run + kLanes <= most; run += kLanes) {
    if (const uint64_t bits = vectorDifferences(a + run, b + run); bits != 0) return run + lowestBit(bits);
  }
  while (run < most && a[run] == b[run]) ++run;
  return run;
}

HWY_INLINE int runLeft(const uint32_t* a, const uint32_t* b, int most) {
  int run = 0;
  for (; run + kLanes <= most; run += kLanes) {
    const uint64_t bits = vectorDifferences(a - run - kLanes, b - run - kLanes);
    if (bits != 0) return run + kLanes - 1 - highestBit(bits);
  }
  while (run < most && a[-run - 1] == b[-run - 1]) ++run;
  return run;
}

struct VectorTeam : SerialTeam {
  static uint64_t differences(const uint32_t* a, const uint32_t* b, int count) {
    if (count < kLanes) return SerialTeam::differences(a, b, count);
    uint64_t bits = 0;
    if (count == kTileSide) {
      for (int i = 0; i < kTileSide; i += kLanes) bits |= vectorDifferences(a + i, b + i) << i;
      return bits;
    }
    for (int i = 0; i < count; i += kLanes) {
      const int at = min(i, count - kLanes);
      bits |= vectorDifferences(a + at, b + at) << at;
    }
    return bits;
  }

  // The gain is added up again only where the rectangle narrows.
  static Growth grow(const GrowthQuery& query) {
    Growth best{};
    int left = query.left;
    int right = query.right;
    for (int row = 0, gain = 0; row < query.rows; ++row) {
      const uint32_t* words = query.words + row * query.stride;
      const uint32_t* source = query.source + row * query.sourceStride;
      const int b = query.x + runRight(words, source, right - query.x);
      if (b == query.x) break;
      const int a = query.x - runLeft(words, source, query.x - left);
      if (a != left || b != right) {
        gain = 0;
        for (int above = 0; above < row; ++above) gain += query.open.worth(query.y + above, a, b);
      }
      gain += query.open.worth(query.y + row, left = a, right = b);
      if (gain > best.gain) best = {gain, left, right, row + 1};
    }
    return best;
  }
};

// Fetches in long rows what the first jobs of a range will read, as far as their tiles are changed and side by side.
// Returns the job after those.
template <Pass kStage>
int expectStretch(const Batch& batch, int first, int end) {
  const FramePlan& frame = batch.frames[first / batch.size.tiles];
  const int tile = first % batch.size.tiles;
  if (!frame.active || !frame.changed(tile)) return first + 1;
  const int most = std::min({end - first, kStreamedTiles, batch.size.tilesX - tile % batch.size.tilesX});
  int count = 1;
  while (count < most && frame.changed(tile + count)) ++count;
  const Area area = batch.size.tile(tile, count);
  SerialTeam::expect(frame.self().at(area.x, area.y), frame.self().stride, area.width, area.height);
  if (kStage == Pass::kNovelty && frame.rules.vectorCount > 0) {
    expectBase(SerialTeam{}, frame, area, Base::of(frame.rules.vectors[0]));
  }
  return first + count;
}

template <Pass kStage>
[[gnu::flatten]] void runJobs(const Batch& batch, int first, int end) {
  SharedScratch near;
  GlobalScratch far;
  constexpr bool kReadsTiles = kStage == Pass::kAnchors || kStage == Pass::kNovelty;
  for (int job = first, fetched = first; job < end; ++job) {
    if (kReadsTiles && job == fetched) fetched = expectStretch<kStage>(batch, job, end);
    runJob<kStage>(VectorTeam{{&near, &far}}, batch, job);
  }
}

template <int... kStage>
JobRunners runnersOf(std::integer_sequence<int, kStage...> /*stages*/) {
  return {runJobs<static_cast<Pass>(kStage)>...};
}

}  // namespace

JobRunners targetJobRunners() { return runnersOf(std::make_integer_sequence<int, kStages>()); }

#endif
}  // namespace rdv::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::screen {

HWY_EXPORT(targetJobRunners);

JobRunners simdJobRunners() { return HWY_DYNAMIC_DISPATCH(targetJobRunners)(); }

}  // namespace rdv::screen
#endif
