rdv_test(bench gpu_command_test.cpp ffmpeg_peer_test.cpp measure_test.cpp transfers_test.cpp
  USES rdv_bench rdv_test_workspace nlohmann_json::nlohmann_json)
add_dependencies(bench_test rdvbench train_start_tables train_start_values)
rdv_shell_tests(rdv rdvbench)
