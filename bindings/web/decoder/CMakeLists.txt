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
target_link_options(rdv_decoder PRIVATE -mexec-model=reactor LINKER:--wrap=calloc $<$<CONFIG:Release>:LINKER:--strip-all>)
# The codecs count on [[gnu::flatten]], which in Clang inlines only one level of calls. A higher limit does the rest.
target_link_options(rdv_decoder PRIVATE LINKER:-mllvm=-inlinehint-threshold=700)
