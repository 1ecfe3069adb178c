rdv_test(cli decode_test.cpp encode_test.cpp export_test.cpp files_test.cpp golden_test.cpp recording_test.cpp
  timing_test.cpp values_test.cpp workspace.cpp USES rdv_cli)
target_compile_definitions(cli_test PRIVATE RDV_PROGRAMS="$<TARGET_FILE_DIR:rdvenc>")
add_dependencies(cli_test rdvenc rdvdec)
