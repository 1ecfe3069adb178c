// Defines the two functions of Highway's library that choose the SIMD code for this CPU. The module cannot link that
// library: distributions ship it only as a shared one, and a process can load just one version of it, which other
// modules such as PyAV may need to be a newer one.

#include <hwy/targets.h>

namespace hwy {

int64_t SupportedTargets() {
  int64_t targets = HWY_STATIC_TARGET;
#if HWY_ARCH_X86_64
  // Highway's targets are the levels of the x86-64 ABI, with AES and carry-less multiplication added.
  const bool hasCrypto = __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
  if (__builtin_cpu_supports("ssse3")) targets |= HWY_SSSE3;
  if (hasCrypto && __builtin_cpu_supports("x86-64-v2")) targets |= HWY_SSE4;
  if (hasCrypto && __builtin_cpu_supports("x86-64-v3")) targets |= HWY_AVX2;
  if (hasCrypto && __builtin_cpu_supports("x86-64-v4")) targets |= HWY_AVX3;
#endif
  return targets;
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy
