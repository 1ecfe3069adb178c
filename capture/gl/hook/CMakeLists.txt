# The hook is preloaded into programs that may bring a C++ library of their own, so it needs only the C library. Its
# dlsym must end in a tail call, so it is always optimised and never sanitized.
set_directory_properties(PROPERTIES LINK_OPTIONS "LINKER:--as-needed;LINKER:-Bsymbolic-functions")
add_library(rdv_gl_hook MODULE hooks.cpp recorder.cpp)
# It links none of our libraries. It loads librdv when the program first draws, and calls it as any user of rdv.h does.
target_include_directories(rdv_gl_hook PRIVATE $<TARGET_PROPERTY:rdv_capture,INTERFACE_INCLUDE_DIRECTORIES>
                                               $<TARGET_PROPERTY:rdv,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(rdv_gl_hook PRIVATE -O2 -fno-exceptions -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
target_link_libraries(rdv_gl_hook PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(rdv_gl_hook PROPERTIES PREFIX "" OUTPUT_NAME gl-hook
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rdv)
add_dependencies(rdv_gl_hook rdv)
