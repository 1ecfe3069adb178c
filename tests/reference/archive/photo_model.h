#pragma once

#include <map>

#include "tests/reference/archive/arithmetic.h"

// The model of a band. It follows "Bands", "Tokens" and "Lessons" in docs/format/archive-photos.md.
namespace rdv::reference::archive {

inline constexpr int kMaxTaps = 27;

// A sample's taps, features or weights. Features have one more value than there are taps.
using Taps = std::array<int, kMaxTaps + 1>;

inline int tapCount(int c) { return c == 0 ? 15 : c == 1 ? 23 : kMaxTaps; }
inline int expected(int size) { return size < 8 ? size : (4 + (size & 3)) << ((size >> 2) - 1); }

class Histogram {
 public:
  Histogram(int size, int shade);

  int readNumber(ArithmeticDecoder& in, int channelBits);

 private:
  void rebuild();

  int k_ = 0;
  std::array<uint64_t, 32> counts_{};
  Starts starts_{};
  int interval_ = 4;
  int due_ = 0;
};

class Fit {
 public:
  explicit Fit(int c);

  [[nodiscard]] const Taps& weights() const { return weights_; }
  // Takes the features of each of the fit's samples in a piece.
  void learn(const std::vector<Taps>& samples);

 private:
  // The matrix is symmetric, so only its lower half is kept.
  int64_t& s(int i, int j) { return i >= j ? sums_[i][j] : sums_[j][i]; }

  int taps_;
  Taps prior_{};
  Taps weights_{};
  std::array<std::array<int64_t, kMaxTaps + 1>, kMaxTaps + 1> sums_{};
};

struct Mean {
  int64_t value = 0;
  int count = 0;
};

// Each part is made when it is first used.
class PhotoModel {
 public:
  explicit PhotoModel(int width) : width_(width) {}

  // Returns a pointer to column 0 of the errors of a channel in a row.
  int* errors(int c, int y) { return &errors_.try_emplace(4 * c + (y & 3), width_ + 4).first->second[2]; }
  Fit& fit(int c, int x, int y) { return fits_.try_emplace((x / 128 * 4 + c) * 4 + parity(x, y), c).first->second; }
  Mean& mean(int c, int x, int y, int sampleCase, int level, int cue) {
    return means_[(((level * 8 + cue) * 3 + sampleCase) * 4 + c) * 4 + parity(x, y)];
  }
  int& score(int c, int x, int y, int spread, int gap) {
    return scores_[((len(spread) * 32 + len(gap)) * 4 + c) * 4 + parity(x, y)];
  }
  Histogram& histogram(int size, int shade) {
    return histograms_.try_emplace(5 * size + shade, size, shade).first->second;
  }

  static int parity(int x, int y) { return 2 * (y & 1) + (x & 1); }

 private:
  int width_;
  std::map<int, std::vector<int>> errors_;
  std::map<int, Fit> fits_;
  std::unordered_map<int, int> scores_;
  std::unordered_map<int, Mean> means_;
  std::unordered_map<int, Histogram> histograms_;
};

}  // namespace rdv::reference::archive
