// Trains the counters and weights that a key frame of the `archive` codec starts from. docs/archive.md describes its
// use.
//
// It encodes the recordings in short groups and averages what the models have learnt at the end of each. That average
// is the start of the next round. It prints the last one in the syntax of codec/archive/model/start_values.inc.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <vector>

#include "codec/archive/encode/encoder.h"
#include "core/runtime/parallel.h"
#include "training.h"

namespace rdv::archive {
namespace {

// Short groups teach what a model needs at its start, and long ones the contexts that only full tables reach.
constexpr std::array kGroupLengths{20, 150, 50, 300};
constexpr int kRounds = 6;
constexpr uint64_t kMinUses = 32;

// The counters know nothing, and each mixer gives all its inputs the same weight.
StartValues untrainedValues() {
  StartValues values{};
  for (const auto& [family, weight] :
       {std::pair{kMapWeights, 35}, {kCandidateWeights, 14}, {kLiteralWeights, 14}, {kPhotoWeights, 16}})
    std::fill_n(&values[kCounters + family.first], family.count / kWeightSets, weight);
  return values;
}

std::string formatValues(const StartValues& values) {
  constexpr size_t kColumns = 120;
  std::string text;
  for (size_t lineStart = 0; const int8_t value : values) {
    const std::string item = fmt::format("{:d},", value);
    if (text.size() + item.size() - lineStart > kColumns) lineStart = (text += '\n').size();
    text += item;
  }
  return text + '\n';
}

int8_t toByte(double value) { return static_cast<int8_t>(std::clamp(std::lround(value), -127L, 127L)); }

class Average {
 public:
  explicit Average(const StartValues& start) : start_(start) { setToStartValues(*begun_, start); }

  // A group counts for more the more often it used a counter, but not in proportion, so that no recording dominates.
  void add(const Parameters& learnt) {
    const std::scoped_lock lock(mutex_);
    for (int i = 0; i < kCounters; ++i) {
      const uint32_t uses = learnt.counters[i].updates - begun_->counters[i].updates;
      means_[i].add(std::ldexp(learnt.counters[i].ofOne, -32), std::sqrt(uses));
      uses_[i] += uses;
    }
    for (int i = 0; i < kWeights; ++i)
      means_[kCounters + i].add(learnt.weights[i], learnt.weights[i] != begun_->weights[i] ? 1 : 0);
  }

  [[nodiscard]] StartValues values() const {
    StartValues values = start_;
    for (int i = 0; i < kCounters; ++i) {
      const double probability = std::clamp(means_[i].value(), 1e-6, 1 - 1e-6);
      const int8_t logit = toByte(256 * std::log(probability / (1 - probability)) / kStartLogitStep);
      // The value 0 marks a context that is too rare to tell.
      values[i] = uses_[i] < kMinUses ? int8_t{0} : logit != 0 ? logit : int8_t{1};
    }
    for (size_t i = kCounters; i < values.size(); ++i) {
      // Weights move slowly, so each round takes twice the step that they made.
      if (means_[i].weight != 0) values[i] = toByte(start_[i] + 2 * (means_[i].value() / kStartWeightStep - start_[i]));
    }
    return values;
  }

 private:
  struct Mean {
    double sum = 0;
    double weight = 0;

    void add(double value, double by) { sum += value * by, weight += by; }
    [[nodiscard]] double value() const { return weight != 0 ? sum / weight : 0; }
  };

  const StartValues& start_;
  std::unique_ptr<Parameters> begun_ = std::make_unique<Parameters>();
  std::mutex mutex_;
  std::vector<Mean> means_ = std::vector<Mean>(kCounters + kWeights);
  std::vector<uint64_t> uses_ = std::vector<uint64_t>(kCounters);
};

// Returns the bytes of the packets.
uint64_t encodeInGroups(const std::string& path, const StartValues& start, Average& average) {
  PictureFormat format;
  std::unique_ptr<Encoder> encoder;
  uint64_t bytes = 0;
  size_t groups = 0;
  int left = 0;
  forEachPicture(path, [&](const Frame& frame) {
    if (frame.video->format != format) {
      format = frame.video->format;
      encoder = makeTrainingEncoder({format}, start, [&](const Parameters& learnt) { average.add(learnt); });
    }
    const InputFrame input{.picture = frame.picture, .key = left-- == 0};
    if (input.key) left = kGroupLengths[groups++ % kGroupLengths.size()];
    encoder->encode({&input, 1}, [&](const Packet& packet) { bytes += packet.data.size(); });
  });
  return bytes;
}

std::string train(std::span<char*> paths) {
  StartValues values = untrainedValues();
  for (int round = 0; round < kRounds; ++round) {
    Average average(values);
    std::atomic<uint64_t> bytes = 0;
    parallelFor(paths.size(), [&](size_t i) { bytes += encodeInGroups(paths[i], values, average); });
    fmt::print(stderr, "bytes in round {}: {}\n", round + 1, bytes.load());
    values = average.values();
  }
  return formatValues(values);
}

}  // namespace
}  // namespace rdv::archive

int main(int argc, char** argv) { return rdv::runTraining("train_start_values", argc, argv, rdv::archive::train); }
