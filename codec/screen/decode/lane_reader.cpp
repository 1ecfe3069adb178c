// The lanes advance by quads, which are the four words of one row of a flagged cell. Each lane goes through its own
// tile and takes the next tile when that ends, so no lane spends time on words that are not coded. Where a tile also
// has blocks without a photo mode, its lane hands the coder back to scalar code for each row of such a block.
//
// For each quad, scalar code adds up the neighbours' sizes that are already known. Vector code then reads the quads of
// all lanes, token by token. Only the search for a token goes lane by lane, comparing a whole table at once. Gathering
// tokens from a table of all positions was measured to be far slower, since that table outgrows the first-level cache.
#include "codec/screen/decode/lane_reader.h"

#include <algorithm>
#include <utility>

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/screen/decode/lane_reader.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "codec/screen/format/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rdv::screen::HWY_NAMESPACE {
#if RDV_HAVE_LANES
namespace {

// Several vectors are in flight, since each token is a long chain of instructions.
constexpr int kStreams = 64;
using Lanes = LaneWords<kStreams>;

// Lists the quads of one tile, a row of cells at a time, and keeps the sizes of its last eight rows.
class QuadCursor {
 public:
  void start(TileSegmentReader& reader, int height) {
    reader_ = &reader;
    values_ = reader.detail().values.data();
    height_ = height;
    cellRow_ = -1;
    next_ = count_ = quadsRead_ = 0;
    lastScalarRow_ = -2;
  }

  // Moves to the next quad, or row of a block without a photo mode. It returns false at the end of the tile.
  HWY_INLINE bool advance() { return ++next_ < count_ || listNextCellRow(); }

  [[nodiscard]] TileSegmentReader& reader() const { return *reader_; }
  [[nodiscard]] int wordsRead() const { return quadsRead_ * kCellSide; }
  [[nodiscard]] bool overBase() const { return quads_[next_].overBase; }
  [[nodiscard]] bool isPhoto() const { return quads_[next_].isPhoto; }

  void readBlockRow() {
    const Quad quad = quads_[next_];
    reader_->readBlockRow(quad.x, quad.y, std::exchange(lastScalarRow_, quad.y), scalarRows_);
  }

  // The sizes of the quad's own words are still 0, and the vector code adds them as it reads them.
  HWY_INLINE void sumKnownSizes(uint32_t* sums) const {
    const Quad quad = quads_[next_];
    const uint32_t* row = &sizes_[quad.y % kRows][kMargin + quad.x];
    const uint32_t* above = &sizes_[(quad.y + kRows - 1) % kRows][kMargin + quad.x];
    const uint32_t* twoAbove = &sizes_[(quad.y + kRows - 2) % kRows][kMargin + quad.x];
    RDV_VECTORISE
    for (int x = 0; x < kCellSide; ++x) sums[x] = sumNeighbourSizes(row, above, twoAbove, x);
  }

  HWY_INLINE void storeQuad(const uint32_t* residuals, const uint32_t* sizes) {
    const Quad quad = quads_[next_];
    copyQuad(&values_[quad.y * kTileSide + quad.x], residuals);
    copyQuad(&sizes_[quad.y % kRows][kMargin + quad.x], sizes);
  }

 private:
  static constexpr int kRows = 2 * kCellSide;
  static constexpr int kMargin = 4;
  static constexpr int kCellsInBlockRow = kBlockSide / kCellSide;

  struct alignas(4) Quad {
    uint8_t x;
    uint8_t y;
    bool overBase;
    bool isPhoto;  // If it is false, this stands for the whole row of the block at x.
  };

  bool listNextCellRow() {
    const TileMap& map = reader_->map();
    const int before = cellRow_;
    do {
      if (++cellRow_ == kCellsAcross) return false;
    } while (map.cells[cellRow_] == 0);
    const int top = cellRow_ * kCellSide;
    if (before < 0 || before + 1 != cellRow_) {
      sizes_ = {};
    } else {
      std::fill_n(&sizes_[top % kRows], kCellSide, SizeRow{});
    }
    int across = 0;
    const int rows = std::min(kCellSide, height_ - top);
    for (uint32_t cells = map.cells[cellRow_]; cells != 0;) {
      const int mode = map.modeAt(lowestBit(cells) * kCellSide, top);
      const bool isPhoto = mode >= kPhoto;
      const int first = isPhoto ? lowestBit(cells) : lowestBit(cells) / kCellsInBlockRow * kCellsInBlockRow;
      cells &= ~0U << (first + (isPhoto ? 1 : kCellsInBlockRow));
      quads_[across++] = {static_cast<uint8_t>(first * kCellSide), static_cast<uint8_t>(top), isOverBase(mode),
                          isPhoto};
      quadsRead_ += isPhoto ? rows : 0;
    }
    next_ = 0;
    count_ = across * rows;
    for (int i = across; i < count_; ++i) {
      quads_[i] = quads_[i - across];
      ++quads_[i].y;
    }
    return true;
  }

  using SizeRow = std::array<uint32_t, kTileSide + 2 * kMargin>;

  TileSegmentReader* reader_;
  uint32_t* values_;
  int height_;
  int cellRow_;
  int next_;
  int count_;
  int quadsRead_;
  int lastScalarRow_;
  std::array<Quad, size_t{kCellsAcross} * kCellSide> quads_;
  alignas(16) std::array<SizeRow, kRows> sizes_;
  ContextRows scalarRows_;
};

// The cumulative frequencies of the photo contexts. The entry before a table's first is the end of another table, which
// is kProbabilityOne, or else the 0 of the padding.
struct alignas(64) PaddedTables {
  explicit PaddedTables(const Tables& tables) { std::copy_n(tables.ends.begin(), kPhotoEntries, &ends[kMaxTokens]); }

  // Returns the token whose interval holds a position, and puts its start and end into the halves of `interval`. Both
  // halves of `limit` must be 1 more than the position.
  HWY_INLINE uint32_t search(size_t firstEntry, const uint32_t& limit, uint32_t& interval) const {
    const hn::Repartition<int16_t, Words> halves;
    const uint16_t* table = &ends[kMaxTokens + firstEntry];
    const auto limits = hn::BitCast(halves, splat(limit));
    size_t token = 0;
    for (size_t i = 0; i < kMaxTokens; i += hn::Lanes(halves)) {
      token += hn::CountTrue(halves, hn::Gt(limits, hn::Load(halves, reinterpret_cast<const int16_t*>(table + i))));
    }
    std::memcpy(&interval, table + token - 1, sizeof interval);
    return static_cast<uint32_t>(token);
  }

  static constexpr int kPhotoEntries = kPhotoFamily.entry(kPhotoFamily.contexts);
  std::array<uint16_t, kMaxTokens + kPhotoEntries> ends{};
};

// The rANS decoders of one vector of lanes. It does what SegmentReader does. Offsets count from the packet's start.
struct LaneDecoder {
  const uint8_t* packet;
  Vector state;
  Vector next;
  Vector end;
  Vector ahead;     // the bytes from `next` on
  Vector aheadEnd;  // the offset at which those run out

  // Takes the interval of the token that holds the state's position.
  HWY_INLINE void consume(Vector interval) {
    const Vector start = hn::And(interval, splat(kProbabilityOne - 1));
    const Vector frequency = hn::Sub(hn::ShiftRight<16>(interval), start);
    const Vector position = hn::And(state, splat(kProbabilityOne - 1));
    state = hn::Add(hn::Mul(frequency, hn::ShiftRight<kProbabilityBits>(state)), hn::Sub(position, start));
    refill(isLess(next, end));
  }

  // Lanes whose count is 0 are left as they are.
  HWY_INLINE Vector rawBits(Vector count) {
    const Vector rest = hn::Shr(state, count);
    const Vector value = hn::Xor(state, hn::Shl(rest, count));
    state = rest;
    refill(hn::And(isLess(next, end), isLess(splat(0), count)));
    return value;
  }

  // Reads the raw bits that follow a token, as codeNumber does.
  HWY_INLINE Vector number(Vector token, uint32_t direct) {
    const auto isDirect = isLess(token, splat(direct));
    if (hn::AllTrue(Words(), isDirect)) return token;
    const auto isEscape = hn::Eq(token, splat(kMaxTokens - 1));
    const Vector beyond = hn::Sub(token, splat(direct));
    const Vector count = hn::IfThenZeroElse(isDirect, hn::Add(hn::ShiftRight<1>(beyond), splat(1)));
    const Vector first = hn::Add(hn::Shl(hn::Or(hn::And(beyond, splat(1)), splat(2)), count), splat(direct - 4));
    const Vector raw = rawBits(hn::IfThenElse(isEscape, splat(8), count));
    const Vector number = hn::IfThenElse(isDirect, token, hn::Add(first, raw));
    if (hn::AllFalse(Words(), isEscape)) return number;
    const Vector high = rawBits(hn::IfThenElseZero(isEscape, splat(8)));
    return hn::IfThenElse(isEscape, hn::Or(raw, hn::ShiftLeft<8>(high)), number);
  }

  // Loads each lane's next four bytes. Near the end of a segment the load starts earlier, so that it stays inside.
  HWY_INLINE void fetch() {
    aheadEnd = hn::Add(next, splat(4));
    const Vector last = hn::Min(aheadEnd, end);
    const Vector missingBits = hn::And(hn::ShiftLeft<3>(hn::Sub(aheadEnd, last)), splat(31));
    ahead = hn::Shr(gatherBytes(packet, hn::Sub(last, splat(4))), missingBits);
  }

  HWY_INLINE void refill(hn::Mask<Words> allowed) {
    const auto needed = hn::And(allowed, hn::Eq(hn::ShiftRight<16>(state), splat(0)));
    if (!hn::AllFalse(Words(), hn::And(needed, hn::Eq(next, aheadEnd)))) fetch();
    state = hn::IfThenElse(needed, hn::Or(hn::ShiftLeft<16>(state), hn::And(ahead, splat(0xFFFF))), state);
    ahead = hn::IfThenElse(needed, hn::ShiftRight<16>(ahead), ahead);
    next = hn::IfThenElse(needed, hn::Add(next, splat(2)), next);
  }
};

// The vector version of photoContext and photoGroup. `overBase` is 0 or kActivityLevels.
HWY_INLINE Vector photoContexts(int c, Vector sizeBefore, Vector overBase, Vector sum) {
  const auto halfOctaves = [](Vector value) HWY_ATTR {
    return hn::Sub(hn::ShiftRight<22>(asSigned(hn::ConvertTo(hn::Rebind<float, Words>(), asSigned(value)))),
                   hn::Set(Integers(), 2 * 127));
  };
  const Vector activity = asWords(hn::Max(halfOctaves(sum), asSigned(hn::Min(sum, splat(1)))));
  if (c == 0) return hn::Add(overBase, activity);
  const Vector step = hn::Min(hn::ShiftRight<1>(asWords(halfOctaves(hn::Add(sizeBefore, splat(1))))), splat(3));
  const Vector group = hn::Add(step, splat(photoGroup(c, 0)));
  return hn::Add(hn::ShiftLeft<5>(group), hn::Add(overBase, activity));
}

class PhotoLanes {
 public:
  PhotoLanes(std::span<TileSegmentReader* const> readers, const FrameRules& rules, const Tables& tables,
             const uint8_t* packet)
      : tables_(tables), waiting_(readers), rules_(rules), packet_(packet) {
    for (int lane = 0; lane < kStreams; ++lane) cursors_[lane] = &cursorStorage_[lane];
    // An idle lane reads nonsense from a segment that has no bytes left.
    next_.fill(offsetOf(readers.front()->coder().end()));
    end_ = next_;
    while (active_ < kStreams && startTile(active_)) ++active_;
  }

  void run() {
    while (active_ > 0) {
      for (int lane = 0; lane < active_; ++lane) {
        cursors_[lane]->sumKnownSizes(quadOf(sums_.data(), lane));
        overBase_[lane] = cursors_[lane]->overBase() ? kActivityLevels : 0;
      }
      transposeQuads(sums_.data(), active_);
      readQuads();
      transposeQuads(residuals_.data(), active_);
      transposeQuads(sizes_.data(), active_);
      // It goes downwards, since a lane that ends is replaced by the last one.
      for (int lane = active_ - 1; lane >= 0; --lane) {
        cursors_[lane]->storeQuad(quadOf(residuals_.data(), lane), quadOf(sizes_.data(), lane));
        if (!advance(lane)) endTile(lane);
      }
    }
  }

 private:
  [[nodiscard]] uint32_t offsetOf(const uint8_t* byte) const { return static_cast<uint32_t>(byte - packet_); }

  bool startTile(int lane) {
    if (waiting_.empty()) return false;
    TileSegmentReader& reader = *waiting_.front();
    waiting_ = waiting_.subspan(1);
    cursors_[lane]->start(reader, rules_.size.tile(reader.tile()).height);
    state_[lane] = reader.coder().state();
    next_[lane] = offsetOf(reader.coder().next());
    end_[lane] = offsetOf(reader.coder().end());
    excess_[lane] = 0;
    return advance(lane);
  }

  // Moves a lane to its next quad of photo words, and returns false at the end of its tile.
  HWY_INLINE bool advance(int lane) {
    while (cursors_[lane]->advance()) {
      if (HWY_LIKELY(cursors_[lane]->isPhoto())) return true;
      readBlockRow(lane);
    }
    return false;
  }

  HWY_NOINLINE void readBlockRow(int lane) {
    SegmentReader& coder = cursors_[lane]->reader().coder();
    coder.resume(state_[lane], packet_ + next_[lane], 0);
    cursors_[lane]->readBlockRow();
    state_[lane] = coder.state();
    next_[lane] = offsetOf(coder.next());
  }

  HWY_NOINLINE void endTile(int lane) {
    SegmentReader& coder = cursors_[lane]->reader().coder();
    coder.resume(state_[lane], packet_ + next_[lane], cursors_[lane]->wordsRead() * rules_.channels.count);
    coder.require(excess_[lane] == 0);
    if (startTile(lane)) return;
    --active_;
    std::swap(cursors_[lane], cursors_[active_]);
    for (Lanes* field : {&state_, &next_, &end_, &excess_}) (*field)[lane] = (*field)[active_];
  }

  HWY_INLINE void readQuads() {
    for (int x = 0; x < kCellSide; ++x) {
      for (int lane = 0; lane < active_; lane += kVectorLanes) {
        Vector sums = sums_[x].load(lane);
        if (x >= 1) sums = hn::Add(sums, hn::ShiftLeft<1>(sizes_[x - 1].load(lane)));
        if (x >= 2) sums = hn::Add(sums, sizes_[x - 2].load(lane));
        sums_[x].store(lane, sums);
        sizes_[x].store(lane, splat(0));
        residuals_[x].store(lane, splat(0));
      }
      for (int c = 0; c < rules_.channels.count; ++c) {
        for (int lane = 0; lane < active_; lane += kVectorLanes) findContexts(x, c, lane);
        for (ptrdiff_t lane = 0, active = active_; lane < active; lane += 8) {
#pragma GCC unroll 8
          for (int i = 0; i < 8; ++i) {
            tokens_[lane + i] = tables_.search(entries_[lane + i], limits_[lane + i], intervals_[lane + i]);
          }
        }
        for (int lane = 0; lane < active_; lane += kVectorLanes) readResiduals(x, c, lane);
      }
    }
  }

  // These two work on channel c of word x of the quads, in one vector of lanes.
  HWY_INLINE void findContexts(int x, int c, int lane) {
    const Vector context =
        photoContexts(c, hn::ShiftRightSame(sizes_[x].load(lane), 8 * max(c - 1, 0)), overBase_.load(lane),
                      hn::And(hn::ShiftRightSame(sums_[x].load(lane), 8 * c), splat(0xFF)));
    entries_.store(lane, hn::ShiftLeft<5>(context));
    const Vector limit = hn::Add(hn::And(state_.load(lane), splat(kProbabilityOne - 1)), splat(1));
    limits_.store(lane, hn::Or(limit, hn::ShiftLeft<16>(limit)));
  }

  HWY_INLINE void readResiduals(int x, int c, int lane) {
    const Channel channel = rules_.channels.channel[c];
    const Vector sizes = sizes_[x].load(lane);
    LaneDecoder decoder{packet_,         state_.load(lane), next_.load(lane),
                        end_.load(lane), ahead_.load(lane), aheadEnd_.load(lane)};
    if (c == 0 && x % 2 == 0) decoder.fetch();
    decoder.consume(intervals_.load(lane));
    const Vector folded = decoder.number(tokens_.load(lane), directTokens(channel));
    state_.store(lane, decoder.state);
    next_.store(lane, decoder.next);
    ahead_.store(lane, decoder.ahead);
    aheadEnd_.store(lane, decoder.aheadEnd);
    const Vector mask = splat(channel.mask);
    excess_.store(lane, hn::Or(excess_.load(lane), hn::AndNot(mask, folded)));
    const Vector size = hn::ShiftRightSame(hn::Add(folded, splat(1)), 1 + sizeShift(channel));
    sizes_[x].store(lane, hn::Or(sizes, hn::ShiftLeftSame(hn::Min(size, splat(kMaxResidualSize)), 8 * c)));
    const Vector residual = hn::Xor(hn::ShiftRight<1>(folded), hn::Sub(splat(0), hn::And(folded, splat(1))));
    residuals_[x].store(lane, hn::Or(residuals_[x].load(lane),
                                     hn::ShiftLeftSame(hn::And(residual, mask), static_cast<int>(channel.shift))));
  }

  PaddedTables tables_;
  Lanes state_{};
  Lanes next_{};
  Lanes end_{};
  Lanes excess_{};  // the bits of all residuals so far that do not fit their channels
  Lanes ahead_{};
  Lanes aheadEnd_{};
  Lanes overBase_{};
  Lanes entries_{};  // These four are the arguments and the results of PaddedTables::search.
  Lanes limits_{};
  Lanes tokens_{};
  Lanes intervals_{};
  std::array<Lanes, kCellSide> sums_{};
  std::array<Lanes, kCellSide> sizes_{};
  std::array<Lanes, kCellSide> residuals_{};
  std::span<TileSegmentReader* const> waiting_;
  const FrameRules& rules_;
  const uint8_t* packet_;
  int active_ = 0;  // The lanes in use are the first ones.
  std::array<QuadCursor*, kStreams> cursors_{};
  std::array<QuadCursor, kStreams> cursorStorage_;
};

void readInLanes(std::span<TileSegmentReader* const> readers, const FrameRules& rules, const Tables& tables,
                 const uint8_t* packet) {
  PhotoLanes(readers, rules, tables, packet).run();
}

}  // namespace

LaneReader targetLaneReader() { return readInLanes; }
#else
LaneReader targetLaneReader() { return nullptr; }
#endif
}  // namespace rdv::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rdv::screen {

HWY_EXPORT(targetLaneReader);

LaneReader findLaneReader() { return HWY_DYNAMIC_DISPATCH(targetLaneReader)(); }

namespace {

// Returns the number of photo words in the tile, or 0 if a cell of them is partly covered or outside the plane.
int countWholePhotoWords(const TileSegmentReader& reader, const PlaneSize& size) {
  const TileMap& map = reader.map();
  const Region tile = size.tile(reader.tile());
  int count = 0;
  for (int top = 0; top < tile.height; top += kBlockSide) {
    uint64_t photoColumns = 0;
    for (int x = 0; x < kTileSide; x += kBlockSide) {
      photoColumns |= map.modeAt(x, top) >= kPhoto ? bitRange(x, x + kBlockSide) : 0;
    }
    for (int y = top; photoColumns != 0 && y < std::min(top + kBlockSide, tile.height); ++y) {
      const uint64_t words = map.flagged(y) & photoColumns;
      if ((words & closedWords(tile, reader.covered(), y)) != 0) return 0;
      count += countBits(words);
    }
  }
  return count;
}

}  // namespace

// The gathers need four bytes before a segment's next two, and offsets below 2^31.
bool suitsLanes(TileSegmentReader& reader, const PlaneSize& size, const uint8_t* packet) {
  constexpr int kMinWords = 256;
  return reader.coder().valid() && countWholePhotoWords(reader, size) >= kMinWords &&
         reader.coder().next() - packet >= 4 && reader.coder().end() - packet < INT32_MAX - 2;
}

}  // namespace rdv::screen
#endif
