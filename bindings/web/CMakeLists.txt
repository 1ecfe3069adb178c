# Builds the browser's player into share/rdv/web, where rdvdec looks for it. It is left out if a tool is missing.
set(folder ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/rdv/web)

if(RDV_WEB)
  find_program(RDV_ESBUILD esbuild)
  find_program(RDV_WASM_ARCHIVER llvm-ar-19)
  # Linking a small program shows whether the compiler, the linker and the libraries of cmake/wasm32.cmake are present.
  file(CONFIGURE OUTPUT probe.cpp CONTENT "#include <new>\nint main() {}\n")
  execute_process(COMMAND clang++-19 --target=wasm32-wasi probe.cpp -o probe.wasm RESULT_VARIABLE failure
                  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} ERROR_QUIET)
endif()
if(NOT RDV_WEB OR NOT RDV_ESBUILD OR NOT RDV_WASM_ARCHIVER OR failure)
  message(STATUS "The browser's player is left out")
  file(REMOVE_RECURSE ${folder})
  return()
endif()

# The decoder needs another compiler, and thus a build of its own.
include(ExternalProject)
set(decoder ${CMAKE_CURRENT_BINARY_DIR}/wasm/bin/rdv_decoder.wasm)
ExternalProject_Add(rdv_web_decoder SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/wasm
                    CMAKE_ARGS --toolchain ${PROJECT_SOURCE_DIR}/cmake/wasm32.cmake --log-level=WARNING
                               -DCMAKE_BUILD_TYPE=Release -DRDV_CORE_ONLY=ON -DRDV_TESTS=OFF -DRDV_WERROR=${RDV_WERROR}
                    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target rdv_decoder
                    BUILD_ALWAYS ON BUILD_BYPRODUCTS ${decoder} INSTALL_COMMAND "")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT ${folder}/rdv.html ${folder}/rdv-player.js
                   DEPENDS bundle README.md rdv-player.d.ts ${sources} ${decoder}
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle ${decoder} ${CMAKE_CURRENT_BINARY_DIR} ${folder})
add_custom_target(rdv_web ALL DEPENDS ${folder}/rdv.html)
add_dependencies(rdv_web rdv_web_decoder)

# The folder is an npm package of its own, without what only this checkout needs.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ package.json package)
string(JSON package REMOVE "${package}" scripts)
string(JSON package REMOVE "${package}" devDependencies)
string(JSON package SET "${package}" version \"${PROJECT_VERSION}\")
file(CONFIGURE OUTPUT ${folder}/package.json CONTENT "${package}\n")
install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_DATADIR}/rdv)
