#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "pipeline/report.h"

namespace rdv::cli {

// What the jobs of a batch add up to. Its clock starts when it is made.
class Totals {
 public:
  void add(const Report& report);
  [[nodiscard]] size_t files() const { return files_; }
  [[nodiscard]] size_t passedOver() const { return passedOver_; }
  // Without a newline.
  [[nodiscard]] std::string text() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  size_t files_ = 0;
  size_t passedOver_ = 0;
  std::map<std::string_view, size_t> statuses_;
  // Of the jobs that were "ok".
  int64_t frames_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace rdv::cli
