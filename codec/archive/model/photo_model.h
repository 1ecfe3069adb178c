#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "codec/archive/model/canvas.h"
#include "codec/archive/model/least_squares.h"
#include "codec/archive/model/residual_model.h"
#include "codec/archive/model/sample_mixer.h"

// Codes the words of photos, film and noise, at a small and fixed cost for each sample. A span is coded one channel
// after another. Each sample is predicted from its neighbours, its base and the channels before it, with weights that
// are fitted by least squares for each part of the picture. Only two of those inputs lie in the same row, so the others
// are weighted in SIMD lanes. The errors around a sample then pick the frequencies for its residual.
//
// A fit does badly on blocky pictures whose errors have long tails. There the median predictor takes over.
namespace rdv::archive {

// The rows that a span's prediction may read.
struct Band {
  int top = 0;
  int end = 0;
};

class PhotoModel {
 public:
  PhotoModel(const Kernels& kernels, const GroupSettings& settings, int width);
  static uint64_t maxBytesFor(int width);

  // Codes the span into the canvas's words. `source` is its row of the picture, or null in a decoder. Without
  // a mixer it is several times as fast.
  void codeSpan(RangeCoder& coder, const Canvas& canvas, const Channels& channels, Band band, const Span& span,
                const uint32_t* source, SampleMixer* mixer);

 private:
  static constexpr int kSampleRows = 8;
  static constexpr int kErrorRows = 4;
  struct Piece;
  // The running mean of the errors in one context, in 128ths.
  struct ErrorMean {
    uint32_t mean = 0;
    uint32_t updates = 0;
  };

  [[nodiscard]] int32_t* samples(int c, int row) {
    return &rows_[(c * (kSampleRows + kErrorRows) + row) * stride_ + 2];
  }
  [[nodiscard]] int32_t* errors(int c, int y) { return samples(c, kSampleRows + (y & (kErrorRows - 1))); }
  void gatherRows(const Canvas& canvas, const Channel& channel, int c, Band band, const Span& span);
  void codePiece(RangeCoder& coder, Piece& piece);
  ResidualModel& residuals(int size, int shade);
  int codeMixed(RangeCoder& coder, const Piece& piece, int folded, int x, SampleFacts facts);
  void gatherDrift(int c, const Span& span);
  void gatherHints(Piece& piece);
  void codeSamples(RangeCoder& coder, Piece& piece);

  const Kernels& kernels_;
  int width_;
  int lessonMask_;
  size_t stride_;
  std::vector<int32_t> rows_;
  std::vector<std::unique_ptr<LeastSquares>> fits_;  // Each is made when it is first needed.
  std::vector<int16_t> scores_;  // A positive one says that the median has lately beaten the fit in its context.
  std::vector<ErrorMean> means_;
  std::vector<std::optional<ResidualModel>> residuals_;
};

}  // namespace rdv::archive
