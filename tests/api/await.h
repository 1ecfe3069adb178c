#pragma once

#include <chrono>
#include <thread>

namespace rdv::test {

// Tests the condition again and again for at most 30 seconds, and returns whether it came true.
template <class Condition>
[[nodiscard]] bool await(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (std::chrono::steady_clock::now() < deadline) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

}  // namespace rdv::test
