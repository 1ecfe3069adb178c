rdv_shell_tests()
