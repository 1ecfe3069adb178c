# Builds the portable core alone, with a small program that decodes through it. The core uses fmt, xxHash and Highway as
# headers only, so a cross build needs no library for its target.
include(${CMAKE_CURRENT_LIST_DIR}/header_only.cmake)
target_compile_definitions(PkgConfig::Highway INTERFACE HWY_COMPILE_ONLY_STATIC)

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
