# Sets the language level, the warnings and the output folders.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder is laid out as an installation is, so the programs find their parts in the same way in both.
include(GNUInstallDirs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})

# The folders' static libraries also go into librdv, so they need -fPIC and must hide every symbol but those of rdv.h.
# The programs get the same flags as the libraries, so that both can use one precompiled header.
if(NOT RDV_CORE_ONLY)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fPIC;-pthread>" $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fPIC>)
  add_link_options(LINKER:--as-needed)
endif()
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

find_program(RDV_CCACHE ccache)
if(RDV_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, checkouts in different places share the cache. The sloppiness allows precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_SLOPPINESS=pch_defines,time_macros
                                  ${RDV_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
             -Winvalid-pch)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # RDV_VECTORISE is a hint, which Clang cannot follow with a sanitizer or for a target without SIMD.
  list(APPEND warnings -Wno-pass-failed)
endif()
if(RDV_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>" $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>)

if(RDV_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${RDV_SANITIZE};-fno-sanitize-recover=all;-g1>")
  add_link_options(-fsanitize=${RDV_SANITIZE})
  add_compile_definitions(RDV_SANITIZED="${RDV_SANITIZE}")
endif()

if(RDV_FUZZ AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "RDV_FUZZ needs Clang")
endif()
