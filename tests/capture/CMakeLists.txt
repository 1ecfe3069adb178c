add_executable(covered_window covered_window.c)
set_target_properties(covered_window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(covered_window PRIVATE PkgConfig::X11)

rdv_shell_tests(clock_jump covered_window)
