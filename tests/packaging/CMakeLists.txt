rdv_shell_tests(manuals rdv)
