#pragma once

#include <atomic>

namespace rdv {

// Loads the library, for good. Throws ErrorKind::kFailed if it or the function is missing.
void* findFunction(const char* library, const char* name);

// A function of a shared library that is loaded at the first call.
template <class Result, class... Parameters>
class LazyFunction {
 public:
  constexpr LazyFunction(const char* library, const char* name) noexcept : library_(library), name_(name) {}

  Result operator()(Parameters... arguments) {
    // Threads that come first together all find the same address, so none need wait.
    if (address_ == nullptr) address_ = findFunction(library_, name_);
    return reinterpret_cast<Result (*)(Parameters...)>(address_.load())(arguments...);
  }

 private:
  const char* library_;
  const char* name_;
  std::atomic<void*> address_ = nullptr;
};

// For decltype only. It drops the attributes of the function's type, which a template's argument must not have.
template <class Result, class... Parameters>
LazyFunction<Result, Parameters...> lazyTypeOf(Result (*)(Parameters...)) noexcept;

}  // namespace rdv
