// Lazy binding through dlopen and dlsym. av_functions.h uses it to load FFmpeg's libraries only when they are needed.

#pragma once

#include <atomic>

namespace rdv {

// Loads the library, which then stays loaded, and returns the function's address. Throws ErrorKind::kFailed if either
// is missing.
void* loadFunction(const char* library, const char* name);

// Stands for a function of a shared library, and loads that library at the first call.
template <class Result, class... Parameters>
class LazyFunction {
 public:
  constexpr LazyFunction(const char* library, const char* name) noexcept : library_(library), name_(name) {}

  Result operator()(Parameters... arguments) {
    // Threads that race on the first call all store the same address, so no lock is needed.
    if (address_ == nullptr) address_ = loadFunction(library_, name_);
    return reinterpret_cast<Result (*)(Parameters...)>(address_.load())(arguments...);
  }

 private:
  const char* library_;
  const char* name_;
  std::atomic<void*> address_ = nullptr;
};

// Deduces the LazyFunction for a C function, and is only used in decltype. The deduction drops the attributes of the
// function's type, which a template argument must not have.
template <class Result, class... Parameters>
LazyFunction<Result, Parameters...> lazyTypeOf(Result (*)(Parameters...)) noexcept;

}  // namespace rdv
