find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

rdv_library(python_cpu_targets native/cpu_targets.cpp PRIVATE PkgConfig::Highway)
target_link_libraries(rdv_core PRIVATE rdv_python_cpu_targets)

rdv_sources(sources cpu_targets)
nanobind_add_module(_native STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN rdv ${sources})
target_link_libraries(_native PRIVATE rdv_embed rdv_python_cpu_targets)
# With a C++ library of its own, the module does not depend on which one another module has loaded first.
target_link_options(_native PRIVATE -static-libstdc++ LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/module.map)
# nanobind's own sources are not held to our warnings.
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    target_compile_options(${library} PRIVATE -w)
  endif()
endforeach()
install(TARGETS _native LIBRARY DESTINATION rdv)
