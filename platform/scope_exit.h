// A scope guard, for cleanup that no object owns: it calls a function when the scope ends, by return or by exception.
#pragma once

#include <utility>

namespace rdv {

template <class Function>
class [[nodiscard]] ScopeExit {
 public:
  // The function runs in a destructor, so it must not throw.
  explicit ScopeExit(Function function) : function_(std::move(function)) {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { function_(); }

 private:
  Function function_;
};

}  // namespace rdv
