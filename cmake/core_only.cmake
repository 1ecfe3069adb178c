# Builds the portable core alone, with a small program that decodes through it. The core uses fmt, xxHash and Highway as
# headers only, so a cross build needs no library for its target.
include(${CMAKE_CURRENT_LIST_DIR}/header_only.cmake)
target_compile_definitions(PkgConfig::Highway INTERFACE HWY_COMPILE_ONLY_STATIC)
# Without these, fmt links all of the C++ library's locales, and its code for types that no message holds. The first is
# for fmt 9 and 10, and the second for later versions.
target_compile_definitions(fmt::fmt INTERFACE "FMT_STATIC_THOUSANDS_SEPARATOR=','" FMT_USE_LOCALE=0 FMT_USE_FLOAT=0
                                              FMT_USE_LONG_DOUBLE=0 FMT_USE_INT128=0)

include(${CMAKE_CURRENT_LIST_DIR}/precompiled.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
foreach(folder IN LISTS RDV_CORE_FOLDERS)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(tests/portable)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  add_subdirectory(bindings/web/decoder)
  target_link_libraries(list_frames PRIVATE rdv_wasm_exceptions)
endif()
