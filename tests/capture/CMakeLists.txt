rdv_test(capture audio_test.cpp command_test.cpp screen_test.cpp serve_test.cpp wayland_test.cpp
  USES rdv_test_workspace)
add_dependencies(capture_test rdvenc rdvdec rdvplay rdvrec clock_jump)
