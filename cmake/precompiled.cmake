# Most of the time that a small source file takes to compile goes into the standard library, fmt and GoogleTest. Their
# headers are compiled once here, and all targets reuse the result. scripts/lint works without them, so it still finds a
# missing #include.
set(standard_headers <algorithm> <array> <atomic> <chrono> <cmath> <fmt/format.h> <functional>
                     <map> <memory> <optional> <set> <span> <string> <variant> <vector>)
if(NOT RDV_CORE_ONLY)
  list(APPEND standard_headers <filesystem> <future> <mutex> <thread>)
endif()

function(rdv_precompile name)
  set(empty ${PROJECT_BINARY_DIR}/empty.cpp)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(rdv_precompiled_${name} OBJECT ${empty})
  target_precompile_headers(rdv_precompiled_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${ARGN}>")
  target_link_libraries(rdv_precompiled_${name} PRIVATE fmt::fmt)
endfunction()

function(rdv_use_precompiled_header target name)
  target_precompile_headers(${target} REUSE_FROM rdv_precompiled_${name})
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

list(TRANSFORM standard_headers REPLACE ">" "$<ANGLE-R>")
rdv_precompile(standard ${standard_headers})
if(RDV_TESTS)
  rdv_precompile(tests ${standard_headers} "<gmock/gmock.h$<ANGLE-R>")
  target_link_libraries(rdv_precompiled_tests PRIVATE GTest::gmock)
  target_compile_options(rdv_precompiled_tests PRIVATE -Og)
endif()
