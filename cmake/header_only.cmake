# Supplies fmt, xxHash and Highway as headers only, for the builds that link no library for them.
set(headers ${PROJECT_BINARY_DIR}/include/third_party)
file(MAKE_DIRECTORY ${headers})

# The headers lie beside those of the host's C library, which a cross build must not see. So the include path gets a
# folder with a symbolic link to each.
function(rdv_header_only target name definition)
  find_file(RDV_HEADER_${name} ${name} PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
  if(NOT RDV_HEADER_${name})
    message(FATAL_ERROR "${name} is missing. On Debian or Ubuntu, install libfmt-dev, libhwy-dev and libxxhash-dev.")
  endif()
  file(CREATE_LINK ${RDV_HEADER_${name}} ${headers}/${name} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
  target_compile_definitions(${target} INTERFACE ${definition})
endfunction()
rdv_header_only(fmt::fmt fmt FMT_HEADER_ONLY)
rdv_header_only(PkgConfig::xxHash xxhash.h XXH_INLINE_ALL=)
rdv_header_only(PkgConfig::Highway hwy HWY_STATIC_DEFINE)
