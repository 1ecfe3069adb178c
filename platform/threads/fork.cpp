#include "platform/threads/fork.h"

#include <pthread.h>

#include <atomic>

namespace rdv {
namespace {

std::atomic<uint32_t> generation = 0;

[[gnu::constructor]] void watchForks() {
  pthread_atfork(nullptr, nullptr, [] { ++generation; });
}

}  // namespace

uint32_t forkGeneration() { return generation.load(std::memory_order_relaxed); }

}  // namespace rdv
