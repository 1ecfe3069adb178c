#pragma once

// Lets librdv use a GPU without disturbing the CUDA state of the program that calls it.
namespace rdv::gpu {

// Gives the calling thread back the CUDA context that it had when this was made, or leaves it without one if it had
// none. That also restores its current device. It neither loads nor starts the CUDA driver.
class ContextGuard {
 public:
  ContextGuard() noexcept;
  ContextGuard(const ContextGuard&) = delete;
  ContextGuard& operator=(const ContextGuard&) = delete;
  ~ContextGuard();

 private:
  void* context_;
};

}  // namespace rdv::gpu
