# The examples, and an OpenGL program that knows nothing of rdv, in plain C.
function(rdv_c_program name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN})
  if(RDV_SANITIZE)
    # A sanitized librdv needs the C++ part of the sanitizers' runtime.
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  add_dependencies(api_test ${name})
endfunction()

rdv_test(api api_test.cpp gl_test.cpp gl_writer_test.cpp fork_test.cpp reader_test.cpp
  USES rdv rdv_test_workspace PkgConfig::AvUtil PkgConfig::Epoxy ${CMAKE_DL_LIBS})
add_dependencies(api_test rdvenc rdvdec rdvplay rdvrec)
rdv_shell_tests(clock_jump)

set(examples ${PROJECT_SOURCE_DIR}/examples)
rdv_c_program(write_frames ${examples}/write_frames.c rdv)
rdv_c_program(read_frame ${examples}/read_frame.c rdv)
rdv_c_program(read_batch ${examples}/read_batch.c rdv)
rdv_c_program(write_gl ${examples}/write_gl.c rdv PkgConfig::Epoxy)
rdv_c_program(egl_program egl_program.c PkgConfig::Epoxy)
rdv_c_program(glx_program glx_program.c PkgConfig::Epoxy PkgConfig::X11)
if(RDV_HAVE_CUDA)
  rdv_c_program(device_frames ${examples}/device_frames.c rdv CUDA::cudart_static)
endif()
