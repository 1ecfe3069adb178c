add_executable(covered_window covered_window.c)
set_target_properties(covered_window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(covered_window PRIVATE PkgConfig::X11)

if(Wayland_FOUND)
  rdv_wayland_protocols(xdg_shell ${RDV_WAYLAND_PROTOCOLS}/stable/xdg-shell/xdg-shell.xml)
  add_executable(wayland_picture wayland_picture.c)
  set_target_properties(wayland_picture PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(wayland_picture PRIVATE xdg_shell)
  rdv_tests_need(folder wayland_picture)
endif()

rdv_shell_tests(clock_jump covered_window)
