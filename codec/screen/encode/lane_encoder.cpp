// The lanes advance by chunks of symbols, and a lane takes the next segment when its own has less than a chunk left.
// The 16-bit words that the lanes put out go into one list with the number of their lane, and are then dealt out to
// the segments. Most symbols put out nothing, so that costs less than a scatter for each would.
#include "codec/screen/encode/lane_encoder.h"

#include <algorithm>

#include "codec/common/prefetch.h"
#include "codec/screen/encode/passes/segments.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/screen/encode/lane_encoder.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/screen/format/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::screen::HWY_NAMESPACE {
#if RDV_HAVE_LANES
namespace {

// Several vectors are in flight, since each step is a long chain of instructions.
constexpr int kStreams = 64;
constexpr int kMinStreams = 4;  // With fewer, coding them in turn is faster.
constexpr int kChunk = 32;
using Lanes = LaneWords<kStreams>;

class SegmentLanes {
 public:
  SegmentLanes(const Batch& batch, std::span<Segment* const> segments, const SegmentFinisher& finish)
      : batch_(batch), waiting_(segments), finish_(finish) {
    for (int lane = 0; lane < kStreams; ++lane) tags_[lane] = static_cast<uint32_t>(lane) << 16;
  }

  void run() {
    for (replaceEndedLanes(); active_ >= kMinStreams; replaceEndedLanes()) codeChunk();
    for (int lane = 0; lane < active_; ++lane) handOver(lane);
  }

 private:
  struct Stream {
    Segment* segment;
    int symbols;  // that are still to be coded
    uint16_t* next;
  };

  void handOver(int lane) const {
    const Stream& stream = streams_[lane];
    finish_(*stream.segment, stream.symbols, RansEncoder(stream.next, states_[lane]));
  }

  void replaceEndedLanes() {
    for (int lane = active_ - 1; lane >= 0; --lane) {
      if (streams_[lane].symbols >= kChunk) continue;
      handOver(lane);
      streams_[lane] = streams_[--active_];
      states_[lane] = states_[active_];
      tables_[lane] = tables_[active_];
    }
    for (; active_ < kStreams && !waiting_.empty(); waiting_ = waiting_.subspan(1)) {
      Segment& segment = *waiting_.front();
      streams_[active_] = {&segment, static_cast<int>(segment.symbolCount), endOfCodedBytes(segment)};
      states_[active_] = 0;
      tables_[active_] = static_cast<uint32_t>(segment.frame * sizeof(Tables));
      if (streams_[active_].symbols < kChunk) {
        handOver(active_);
      } else {
        ++active_;
      }
    }
  }

  void codeChunk() {
    std::array<Lanes, kChunk> symbols;
    // An idle lane codes symbols without a token or raw bits, which changes nothing.
    for (int lane = active_; lane % kVectorLanes != 0; ++lane) {
      for (int i = 0; i < kChunk; i += 4) std::fill_n(quadOf(&symbols[i], lane), 4, Symbol::kNoEntry);
    }
    for (int lane = 0; lane < active_; ++lane) {
      Stream& stream = streams_[lane];
      stream.symbols -= kChunk;
      const Symbol* first = stream.segment->symbols + stream.symbols;
      prefetchRows(reinterpret_cast<const uint8_t*>(first) - kChunk * sizeof(Symbol), 0, kChunk * sizeof(Symbol), 1);
      for (int i = 0; i < kChunk; i += 4) copyQuad(quadOf(&symbols[i], lane), first + i);
    }
    for (int i = 0; i < kChunk; i += 4) transposeQuads(&symbols[i], active_);
    std::array<uint32_t, 2 * kChunk * kStreams + kVectorLanes> output;
    uint32_t* end = output.data();
    // The intervals do not depend on the states, so they are found first and stay out of the long chain.
    std::array<Lanes, kChunk> intervals;
    const int active = active_;
    for (int i = 0; i < kChunk; ++i) {
      for (int lane = 0; lane < active; lane += kVectorLanes)
        intervals[i].store(lane, findIntervals(symbols[i].load(lane), lane));
    }
    for (int i = kChunk - 1; i >= 0; --i) {
      for (int lane = 0; lane < active; lane += kVectorLanes)
        codeSymbols(symbols[i].load(lane), intervals[i].load(lane), lane, end);
    }
    for (const uint32_t tagged : std::span(output.data(), end)) {
      *--streams_[tagged >> 16].next = static_cast<uint16_t>(tagged);
    }
  }

  HWY_INLINE Vector writeLowHalves(Vector state, hn::Mask<Words> which, int lane, uint32_t*& end) const {
    const Vector tagged = hn::Or(hn::And(state, splat(0xFFFF)), tags_.load(lane));
    hn::StoreU(hn::Compress(tagged, which), Words(), end);
    end += hn::CountTrue(Words(), which);
    return hn::IfThenElse(which, hn::ShiftRight<16>(state), state);
  }

  // The vector version of CodingStep::of. It returns each interval's start in the low half, and its end in the high
  // one.
  [[nodiscard]] HWY_INLINE Vector findIntervals(Vector symbols, int lane) const {
    const Vector entry = hn::And(symbols, splat(Symbol::kNoEntry));
    const auto missing = hn::Eq(entry, splat(Symbol::kNoEntry));
    const auto isFirst = hn::Eq(entry, splat(0));
    // The load takes the end before the token's and its own.
    const Vector before = hn::IfThenZeroElse(hn::Or(missing, isFirst), hn::Sub(entry, splat(1)));
    const Vector ends = gatherBytes(batch_.tables, hn::Add(tables_.load(lane), hn::Add(before, before)));
    return hn::IfThenElse(missing, splat(kProbabilityOne << 16),
                          hn::IfThenElse(isFirst, hn::ShiftLeft<16>(ends), ends));
  }

  // The vector version of RansEncoder::code.
  HWY_INLINE void codeSymbols(Vector symbols, Vector ends, int lane, uint32_t*& end) {
    const hn::Rebind<float, Words> reals;
    const Vector start = hn::And(ends, splat(kProbabilityOne - 1));
    const Vector frequency = hn::Sub(hn::ShiftRight<16>(ends), start);
    const auto factor = hn::Div(hn::Set(reals, 2), hn::ConvertTo(reals, asSigned(frequency)));

    Vector state = states_.load(lane);
    const Vector rawCount = hn::And(hn::ShiftRight<14>(symbols), splat(15));
    const auto overflows = hn::Ne(hn::Shr(hn::Shl(state, rawCount), rawCount), state);
    if (!hn::AllFalse(Words(), overflows)) state = writeLowHalves(state, overflows, lane, end);
    state = hn::Or(hn::Shl(state, rawCount), hn::ShiftRight<18>(symbols));
    state = writeLowHalves(state, hn::Not(isLess(hn::ShiftRight<32 - kProbabilityBits>(state), frequency)), lane, end);
    // A real token's quotient is below 2^20, so this estimate is off by at most 1. That of a missing one is unused.
    const auto estimate = hn::Mul(hn::ConvertTo(reals, asSigned(hn::ShiftRight<1>(state))), factor);
    Vector quotient = asWords(hn::ConvertTo(Integers(), estimate));
    const Vector remainder = hn::Sub(state, hn::Mul(quotient, frequency));
    quotient = hn::Add(quotient, asWords(hn::BroadcastSignBit(asSigned(remainder))));
    quotient = hn::IfThenElse(isLess(remainder, frequency), quotient, hn::Add(quotient, splat(1)));
    states_.store(lane, hn::Add(hn::Add(state, start), hn::Mul(quotient, hn::Sub(splat(kProbabilityOne), frequency))));
  }

  Lanes states_{};
  Lanes tables_{};  // the offset of each lane's tables from Batch::tables
  Lanes tags_{};
  std::array<Stream, kStreams> streams_{};
  int active_ = 0;  // The lanes in use are the first ones.
  const Batch& batch_;
  std::span<Segment* const> waiting_;
  const SegmentFinisher& finish_;
};

// The longest segments go first, so that the lanes end at about the same time.
void encodeInLanes(const Batch& batch, std::span<Segment> segments, const SegmentFinisher& finish) {
  std::array<Segment*, kMaxLaneSegments> storage{};
  const auto order = std::span(storage).first(segments.size());
  std::ranges::transform(segments, order.begin(), [](Segment& segment) { return &segment; });
  std::ranges::sort(order, std::greater(), &Segment::symbolCount);
  SegmentLanes(batch, order, finish).run();
}

}  // namespace

LaneEncoder targetLaneEncoder() { return encodeInLanes; }
#else
LaneEncoder targetLaneEncoder() { return nullptr; }
#endif
}  // namespace rdv::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::screen {

HWY_EXPORT(targetLaneEncoder);

LaneEncoder findLaneEncoder() { return HWY_DYNAMIC_DISPATCH(targetLaneEncoder)(); }

}  // namespace rdv::screen
#endif
