#include "tests/reference/words.h"

#include <cstdlib>

namespace rdv::reference {
namespace {

using enum Family;

constexpr int kSkipped = 2;

Word wordAt(const Tile& tile, int x, int y) { return tile.words.has(x, y) ? tile.words(x, y) : Word{}; }

int stateM(const Tile& tile, int x, int y) {
  const WordKind kind = wordAt(tile, x, y).kind;
  return kind == WordKind::kCached ? 1 : kind == WordKind::kColour ? 2 : kind == WordKind::kFresh ? 3 : 0;
}

int residualClass(int residual) {
  const int magnitude = std::abs(residual);
  if (magnitude == 0) return 0;
  return (magnitude < 8 ? 1 : magnitude < 32 ? 3 : 5) + (residual < 0);
}

}  // namespace

void WordReader::readCellsAndWords(Tile& tile) {
  const Grid<int> cells = readCells(tile);
  tile.words = {kTileSide, kTileSide};
  Area{0, 0, kTileSide, kTileSide}.forEach([&](int x, int y) {
    if (cells(x / kCellSide, y / kCellSide) != 1 || closed(tile, x, y)) return;
    const Block& block = tile.blocks(x / kBlockSide, y / kBlockSide);
    if (block.mode == Mode::kClasses) tile.words(x, y) = readClassWord(tile, x, y);
    if (block.mode == Mode::kRaw) tile.words(x, y) = {WordKind::kRaw, readRawWord()};
    if (block.mode == Mode::kPhoto) tile.words(x, y) = readPhotoWord(tile, x, y, block.overBase);
  });
}

uint32_t WordReader::readBaseColour() {
  const int t = in_.token(kLiteral, 64);
  in_.require(t != 0, Rule::kColourToken);
  if (t == 1 || t == 2) return colour(t == 2, readIndex(t == 2, 7 + t));
  return readRawWord();
}

Grid<int> WordReader::readCells(const Tile& tile) {
  Grid<int> cells(16, 16, kSkipped);
  Area{0, 0, 16, 16}.forEach([&](int column, int row) {
    const Block& block = tile.blocks(column / 4, row / 4);
    if (block.mode == Mode::kExact) return;
    int closedWords = 0;
    Area{column * kCellSide, row * kCellSide, kCellSide, kCellSide}.forEach(
        [&](int x, int y) { closedWords += closed(tile, x, y); });
    if (closedWords == 16) return;
    const int way = block.mode == Mode::kClasses ? 0 : block.overBase ? 1 : 2;
    const int l = column > 0 ? cells(column - 1, row) : kSkipped;
    const int a = row > 0 ? cells(column, row - 1) : kSkipped;
    cells(column, row) = in_.token(kCell, ((2 * way + (closedWords > 0)) * 3 + l) * 3 + a);
  });
  return cells;
}

Word WordReader::readClassWord(const Tile& tile, int x, int y) {
  const auto k = [&](int dx, int dy) { return stateK(tile, x + dx, y + dy); };
  switch (in_.token(kClass, ((5 * k(-1, -1) + k(1, -1)) * 5 + k(0, -1)) * 5 + k(-1, 0))) {
    case 0:
      return {WordKind::kBase};
    case 1:
      return {WordKind::kLeft};
    case 2:
      return {WordKind::kAbove};
    default:
      return readLiteral(tile, x, y);
  }
}

Word WordReader::readLiteral(const Tile& tile, int x, int y) {
  lastLiteral_ = in_.token(kLiteral, (4 * stateM(tile, x - 1, y) + stateM(tile, x, y - 1)) * 4 + lastLiteral_);
  if (lastLiteral_ == 0) return {WordKind::kCached};
  if (lastLiteral_ == 3) return readFreshWord();
  const bool isNew = lastLiteral_ == 2;
  const int index = readIndex(isNew, 2 * lastIndex_ + isNew);
  lastIndex_ = index < 16 ? 0 : index < 128 ? 1 : index < 1024 ? 2 : 3;
  return {WordKind::kColour, colour(isNew, index)};
}

Word WordReader::readFreshWord() {
  Word word{WordKind::kFresh};
  for (int c = 0; c < state_.channels.count(); ++c) {
    const int context = c == 0 ? 0 : 1 + 7 * (c - 1) + residualClass(word.residuals[c - 1]);
    word.residuals[c] = readResidual(kFresh, context, c);
  }
  return word;
}

Word WordReader::readPhotoWord(const Tile& tile, int x, int y, bool overBase) {
  Word word{WordKind::kPhoto};
  for (int c = 0; c < state_.channels.count(); ++c) {
    const auto s = [&](int dx, int dy) { return size(wordAt(tile, x + dx, y + dy), c); };
    const int n = 2 * (s(-1, 0) + s(0, -1)) + s(-1, -1) + s(1, -1) + s(-2, 0) + s(0, -2);
    const int activity = n < 4 ? n : 2 * len(n) - 2 + (n >> (len(n) - 2)) % 2;
    const int group = c == 0 ? 0 : (c == 1 ? 1 : 5) + std::min(len(size(word, c - 1) + 1) - 1, 3);
    word.residuals[c] = readResidual(kPhoto, (2 * group + overBase) * 16 + activity, c);
  }
  return word;
}

uint32_t WordReader::readRawWord() {
  PerChannel values{};
  for (int c = 0; c < state_.channels.count(); ++c) values[c] = in_.raw(state_.channels.bits(c));
  return state_.channels.rawWord(values);
}

int WordReader::readIndex(bool isNew, int context) {
  const int colours = isNew ? frame_.newColours : frame_.oldColours;
  const int index = in_.number(kIndex, context, 4, colours);
  in_.require(index < colours, Rule::kColourIndex);
  return index;
}

int WordReader::readResidual(Family family, int context, int channel) {
  const int bits = state_.channels.bits(channel);
  const int n = in_.number(family, context, bits > 8 ? 4 : 16, 1 << bits);
  in_.require(n < 1 << bits, Rule::kResidual);
  return unfold(n);
}

uint32_t WordReader::colour(bool isNew, int index) const {
  const size_t entry = (isNew ? frame_.oldColours : 0) + index;
  // Only the generator reads on after an index that is too large.
  return entry < state_.palette.size() ? state_.palette[entry] : 0;
}

bool WordReader::closed(const Tile& tile, int x, int y) const {
  return frame_.closed(tile.area.x + x, tile.area.y + y);
}

int WordReader::stateK(const Tile& tile, int x, int y) const {
  if (!tile.words.has(x, y)) return 0;
  if (closed(tile, x, y)) return 4;
  const Word& word = tile.words(x, y);
  return word.literal() ? 3 : word.kind == WordKind::kAbove ? 2 : word.kind == WordKind::kLeft ? 1 : 0;
}

int WordReader::size(const Word& word, int channel) const {
  if (word.kind != WordKind::kPhoto) return 0;
  return std::min(std::abs(word.residuals[channel]) >> std::max(state_.channels.bits(channel) - 10, 0), 31);
}

}  // namespace rdv::reference
