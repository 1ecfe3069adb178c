rdv_test(packaging install_test.cpp manual_test.cpp USES rdv_test_workspace)
add_dependencies(packaging_test manuals rdv_gl_hook)
