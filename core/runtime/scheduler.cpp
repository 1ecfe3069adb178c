#include "core/runtime/scheduler.h"

#include <map>
#include <utility>

namespace rdv {
namespace {

class SerialGroup final : public TaskGroup {
 public:
  [[nodiscard]] size_t threads() const override { return 1; }

  void forEach(size_t count, const LoopBody& body) override {
    for (size_t index = 0; index < count; ++index) body(index);
  }

  void post(uint64_t order, Task task) override { tasks_.emplace(order, std::move(task)); }

  void runUntil(const std::function<bool()>& done) override {
    while (!done() && !tasks_.empty()) tasks_.extract(tasks_.begin()).mapped()();
  }

  void cancel() noexcept override { tasks_.clear(); }

 private:
  std::multimap<uint64_t, Task> tasks_;
};

class SerialScheduler final : public Scheduler {
 public:
  [[nodiscard]] size_t threads() const override { return 1; }
  std::unique_ptr<TaskGroup> makeGroup() override { return std::make_unique<SerialGroup>(); }
};

}  // namespace

Scheduler& serialScheduler() {
  static auto* const kScheduler = new SerialScheduler;  // It is never destroyed, since exit handlers may use it.
  return *kScheduler;
}

}  // namespace rdv
