rdv_test(packaging completion_test.cpp install_test.cpp manual_test.cpp USES rdv_test_workspace)
add_dependencies(packaging_test manuals rdv rdv_gl_hook)
