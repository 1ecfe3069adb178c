rdv_test(cli awkward_test.cpp batch_test.cpp conversion_test.cpp damage_test.cpp decode_test.cpp encode_test.cpp
  export_test.cpp files_test.cpp golden_test.cpp limits_test.cpp loading_test.cpp mistakes_test.cpp play_test.cpp
  permissions_test.cpp recording_test.cpp safety_test.cpp summary_test.cpp timing_test.cpp values_test.cpp window_test.cpp
  folder_test.cpp picture_size_test.cpp playlist_test.cpp salvage_test.cpp
  beep_test.cpp beeps.cpp join_test.cpp keeping_test.cpp sound_test.cpp verify_test.cpp
  USES rdv_cli rdv_test_workspace)
add_dependencies(cli_test rdvenc rdvdec rdvplay rdvrec)
