cmake_minimum_required(VERSION 3.22)
project(rdv VERSION 0.1.0 LANGUAGES C CXX)

option(RDV_CUDA "Build the GPU code if a CUDA Toolkit is present" ON)
option(RDV_ALL_GPUS "Compile for every GPU generation, as a release does" OFF)
option(RDV_TESTS "Build the tests" ON)
option(RDV_WERROR "Treat compiler warnings as errors" OFF)
option(RDV_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
set(RDV_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

include(cmake/toolchain.cmake)
include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

if(RDV_TESTS)
  enable_testing()
endif()

# In dependency order: a folder may use only those before it.
set(RDV_FOLDERS core container codec gpu media capture net pipeline api player cli bench)
foreach(folder IN LISTS RDV_FOLDERS)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(packaging)
if(RDV_TESTS)
  add_subdirectory(tests)
endif()
