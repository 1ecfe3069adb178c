#pragma once

#include <array>
#include <cstdint>

#include "codec/archive/model/neighbours.h"
#include "codec/archive/model/parameters.h"

// Predicts the channels of one literal as numbers, in several ways. Four predictors follow the neighbours and the base.
// Two know that an antialiased word is a blend of the background and the ink. The last two are adaptive linear filters
// over all channels of the neighbours, which learn the patterns of subpixel antialiasing.
namespace rdv::archive {

// An earlier word whose surroundings had the same shape, perhaps in other colours.
struct alignas(16) ShapeSample {
  uint32_t shape;
  uint32_t colour;
  uint32_t background;
  uint32_t ink;
};

// Returns the neighbour that differs most from the background.
uint32_t findInk(const Surroundings& around);

struct Prediction {
  static constexpr int kNone = -1;

  int value = kNone;
  int doubt = 0;  // the size of the error to expect
};

class LiteralPredictors {
 public:
  // These number the predictions.
  enum Kind : uint8_t { kAbove, kGradient, kDiagonal, kBase, kBlend, kRecoloured, kFilter, kSecondFilter, kCount };
  static_assert(kCount == kLiteralPredictors);

  // `guess` is the first candidate that was refused, and `sample` is null if the shape is new.
  LiteralPredictors(const Kernels& kernels, Parameters& parameters, const Surroundings& around, uint32_t guess,
                    const ShapeSample* sample)
      : kernels_(kernels),
        parameters_(parameters),
        around_(around),
        guess_(guess),
        ink_(findInk(around)),
        sample_(sample) {}

  [[nodiscard]] uint32_t ink() const { return ink_; }
  [[nodiscard]] const Prediction& operator[](int kind) const { return predictions_[kind]; }

  // These two are called in turn for each channel. `known` holds the channels before c.
  void predict(int c, uint32_t known);
  void learn(int c, int value);

 private:
  struct Filter {
    alignas(64) std::array<int32_t, kFilterInputs> inputs;
    WeightSets sets;
    int origin;  // The inputs and the sum are differences from this, in 1024ths of the channel's range.
    int sum;
    int energy;  // the sum of the squares of the inputs
  };

  void offer(Kind kind, int c, int value, int firstDoubt);
  void followNeighbours(int c);
  void blend(int c, uint32_t known);
  void filter(int c, uint32_t known, int which);

  const Kernels& kernels_;
  Parameters& parameters_;
  const Surroundings& around_;
  uint32_t guess_;
  uint32_t ink_;
  const ShapeSample* sample_;
  std::array<Prediction, kCount> predictions_{};
  std::array<int, kBlend> corrections_{};  // what the first four missed in the channel before
  std::array<Filter, 2> filters_;
};

}  // namespace rdv::archive
