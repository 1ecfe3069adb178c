rdv_shell_tests(manuals rdv rdv-thumbnailer egl_program)
if(GStreamer_FOUND)
  add_dependencies(packaging_tests gstrdv)
endif()
