#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "pipeline/report.h"

// The closing line of a batch with several files, which the Console prints.
namespace rdv::cli {

// Adds up the reports of a batch. Its clock starts when it is made.
class Totals {
 public:
  void add(const Report& report);
  [[nodiscard]] size_t files() const { return files_; }
  [[nodiscard]] size_t passedOver() const { return passedOver_; }
  // Returns the line, without a newline.
  [[nodiscard]] std::string text() const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  size_t files_ = 0;
  size_t passedOver_ = 0;
  std::map<std::string_view, size_t> statuses_;  // the number of jobs with each Report::status
  // These two count only the jobs whose status is "ok".
  int64_t frames_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace rdv::cli
