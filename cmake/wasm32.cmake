# The toolchain for WebAssembly with WASI and SIMD, from Debian's or Ubuntu's packages of Clang 19.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# This C++ library cannot unwind the stack. `throw` still compiles, and calls a __cxa_throw that the program defines.
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fignore-exceptions")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576")
