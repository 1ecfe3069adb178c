rdv_shell_tests(annotate clock_jump)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
rdv_test(cli ${sources} USES rdv_cli rdv_test_workspace)
add_dependencies(cli_test rdvenc rdvdec rdvplay rdvrec)
