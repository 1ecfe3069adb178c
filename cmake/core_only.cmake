# Builds the portable core alone, with a small program that decodes through it. The core uses fmt, xxHash and Highway as
# headers only, so a cross build needs no library for its target.
set(headers ${PROJECT_BINARY_DIR}/include/third_party)
file(MAKE_DIRECTORY ${headers})
# These headers lie beside those of the host's C library, which a cross build must not see. So the include path gets a
# folder with a symbolic link to each.
foreach(name fmt hwy xxhash.h)
  find_file(RDV_HEADER_${name} ${name} PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${RDV_HEADER_${name}} ${headers}/${name} SYMBOLIC)
endforeach()

function(rdv_header_only target definition)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
  target_compile_definitions(${target} INTERFACE ${definition})
endfunction()
rdv_header_only(fmt::fmt FMT_HEADER_ONLY)
rdv_header_only(PkgConfig::xxHash XXH_INLINE_ALL=)
rdv_header_only(PkgConfig::Highway HWY_COMPILE_ONLY_STATIC)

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
