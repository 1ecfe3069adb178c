// Compiles the encoder's passes for each SIMD target of Highway. SimdTeam replaces the loops that a compiler cannot
// vectorise. It does vectorise the others, once they are flattened into a function of that target.
#include <utility>

#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/lane_encoder.h"
#include "codec/screen/encode/passes/dispatch.h"

// Each target adds a copy of the whole encoder, and these targets gain too little to be worth that.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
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

// Returns a bit for each of kLanes words that differ.
HWY_INLINE uint64_t simdDifferences(const uint32_t* a, const uint32_t* b) {
  std::array<uint8_t, 8> equal{};
  hn::StoreMaskBits(Words(), hn::Eq(hn::LoadU(Words(), a), hn::LoadU(Words(), b)), equal.data());
  return equal[0] ^ ((1U << kLanes) - 1);
}

// These two return how many words agree, going right from `a` and `b`, or going left from just before them.
HWY_INLINE int runRight(const uint32_t* a, const uint32_t* b, int limit) {
  int run = 0;
  for (; run + kLanes <= limit; run += kLanes) {
    if (const uint64_t bits = simdDifferences(a + run, b + run); bits != 0) return run + lowestBit(bits);
  }
  while (run < limit && a[run] == b[run]) ++run;
  return run;
}

HWY_INLINE int runLeft(const uint32_t* a, const uint32_t* b, int limit) {
  int run = 0;
  for (; run + kLanes <= limit; run += kLanes) {
    const uint64_t bits = simdDifferences(a - run - kLanes, b - run - kLanes);
    if (bits != 0) return run + kLanes - 1 - highestBit(bits);
  }
  while (run < limit && a[-run - 1] == b[-run - 1]) ++run;
  return run;
}

struct SimdTeam : SerialTeam {
  static uint64_t differences(const uint32_t* a, const uint32_t* b, int count) {
    if (count < kLanes) return SerialTeam::differences(a, b, count);
    uint64_t bits = 0;
    if (count == kTileSide) {
      for (int i = 0; i < kTileSide; i += kLanes) bits |= simdDifferences(a + i, b + i) << i;
      return bits;
    }
    for (int i = 0; i < count; i += kLanes) {
      const int at = min(i, count - kLanes);
      bits |= simdDifferences(a + at, b + at) << at;
    }
    return bits;
  }

  // Gives the same result as growByRows. It keeps a running gain, which it adds up again only where the span narrows.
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
        for (int above = 0; above < row; ++above) gain += query.open.gain(query.y + above, a, b);
      }
      gain += query.open.gain(query.y + row, left = a, right = b);
      if (gain > best.gain) best = {gain, left, right, row + 1};
    }
    return best;
  }
};

// Prefetches what the first jobs of a range will read, as far as their tiles are changed and lie side by side, since
// memory delivers long rows faster. Returns the first job that this does not cover.
template <Pass kPass>
int prefetchTileRun(const Batch& batch, int first, int end) {
  const FramePlan& frame = batch.frames[first / batch.size.tiles];
  const int tile = first % batch.size.tiles;
  if (!frame.active || !frame.changed(tile) ||
      (kPass == Pass::kSettle && frame.tiles[tile].movingTexture != Texture::kDrawing))
    return first + 1;
  const int limit = std::min({end - first, kStreamedTiles, batch.size.tilesX - tile % batch.size.tilesX});
  int count = 1;
  while (count < limit && frame.changed(tile + count)) ++count;
  const Region area = batch.size.tile(tile, count);
  SerialTeam::prefetch(frame.self().at(area.x, area.y), frame.self().stride, area.width, area.height);
  if (kPass == Pass::kSettle && frame.rules.vectorCount > 0) {
    prefetchBase(SerialTeam{}, frame, area, Base::of(frame.rules.vectors[0]));
  }
  return first + count;
}

template <Pass kPass>
[[gnu::flatten]] void runJobs(const Batch& batch, int first, int end) {
  SharedScratch shared;
  GlobalScratch global;
  TokenCounter counter;
  const SimdTeam team{{&shared, &global, &counter}};
  if constexpr (kPass == Pass::kCode) {
    if (const LaneEncoder encode = findLaneEncoder()) {
      return encode(batch, std::span(batch.segments + first, end - first),
                    [&](Segment& segment, int symbols, RansEncoder coder)
                        HWY_ATTR { finishSegment(team, batch, segment, symbols, coder); });
    }
  }
  constexpr bool kReadsTiles = kPass == Pass::kAnchors || kPass == Pass::kSettle;
  for (int job = first, fetched = first; job < end; ++job) {
    if (kReadsTiles && job == fetched) fetched = prefetchTileRun<kPass>(batch, job, end);
    runJob<kPass>(team, batch, job);
  }
}

template <int... kPass>
JobRunners makeRunners(std::integer_sequence<int, kPass...> /*stages*/) {
  return {runJobs<static_cast<Pass>(kPass)>...};
}

}  // namespace

JobRunners targetJobRunners() { return makeRunners(std::make_integer_sequence<int, kPasses>()); }

#endif
}  // namespace rdv::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::screen {

HWY_EXPORT(targetJobRunners);

JobRunners simdJobRunners() { return HWY_DYNAMIC_DISPATCH(targetJobRunners)(); }

}  // namespace rdv::screen
#endif
