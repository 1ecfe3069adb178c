rdv_test(capture audio_test.cpp command_test.cpp screen_test.cpp serve_test.cpp target_test.cpp wayland_test.cpp
  USES rdv_test_workspace)
add_dependencies(capture_test rdvenc rdvdec rdvplay rdvrec clock_jump)

add_executable(covered_window covered_window.c)
set_target_properties(covered_window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(covered_window PRIVATE PkgConfig::X11)
add_dependencies(capture_test covered_window)
