# The WebAssembly half of the browser's player. Only cmake/core_only.cmake adds this folder, in a cross build.

# The compiler first calls the personality function when it generates code, which is too late for link-time
# optimisation to know that the function is needed.
add_library(rdv_wasm_exceptions OBJECT exceptions.cpp)
target_compile_options(rdv_wasm_exceptions PRIVATE -fno-lto)
# The linker generates the code of all other files. Clang does not tell it of -fwasm-exceptions, and without these options
# it silently drops every catch clause.
target_link_options(rdv_wasm_exceptions INTERFACE "LINKER:-mllvm=-wasm-enable-eh,-mllvm=-exception-model=wasm")

rdv_sources(sources ^calloc ^exceptions ^exports)
rdv_library(web ${sources} USES rdv_stream)
rdv_program(rdv_decoder calloc.cpp exports.cpp USES rdv_web rdv_wasm_exceptions)
set_target_properties(rdv_decoder PROPERTIES SUFFIX .wasm)
target_link_options(rdv_decoder PRIVATE -mexec-model=reactor LINKER:--wrap=calloc
                                        "$<$<CONFIG:Release>:LINKER:--strip-all,--compress-relocations>")
# The codecs count on [[gnu::flatten]], which in Clang inlines only one level of calls. A higher limit does the rest.
target_link_options(rdv_decoder PRIVATE LINKER:-mllvm=-inlinehint-threshold=700)

# Every HTML export holds the decoder, so only the files that work on every pixel, symbol or byte are compiled for
# speed, and all others for size. The precompiled header does not fit those.
set(fast_files "^codec/(screen|archive)/" "^codec/common/(digest|tile)" "^codec/tiled/.*_simd" "^stream/rgb"
               "^core/picture/(interleave|picture|samples)" "^container/.*/chunk")
list(JOIN fast_files | fast_files)
foreach(target rdv_core rdv_container rdv_codec rdv_stream rdv_web rdv_decoder)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder}/${source})
    if(NOT path MATCHES "${fast_files}")
      set_source_files_properties(${folder}/${source} TARGET_DIRECTORY ${target}
                                  PROPERTIES COMPILE_OPTIONS -Oz SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endforeach()
