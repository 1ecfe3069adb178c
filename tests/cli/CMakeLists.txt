rdv_test(cli awkward_test.cpp batch_test.cpp conversion_test.cpp damage_test.cpp decode_test.cpp encode_test.cpp
  export_test.cpp files_test.cpp golden_test.cpp limits_test.cpp play_test.cpp recording_test.cpp timing_test.cpp
  values_test.cpp window_test.cpp workspace.cpp
  USES rdv_cli)
target_compile_definitions(cli_test PRIVATE RDV_PROGRAMS="$<TARGET_FILE_DIR:rdvenc>"
  RDV_SOURCES="${PROJECT_SOURCE_DIR}")
add_dependencies(cli_test rdvenc rdvdec rdvplay)
