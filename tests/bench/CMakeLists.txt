rdv_test(bench command_test.cpp measure_test.cpp transfers_test.cpp USES rdv_bench nlohmann_json::nlohmann_json)
add_dependencies(bench_test rdvbench rdvenc)
target_compile_definitions(bench_test PRIVATE RDV_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
