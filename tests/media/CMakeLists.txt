rdv_test(media appearance_test.cpp flac_encoder_test.cpp
  demuxer_test.cpp edit_list_test.cpp pixels_test.cpp sample_clock_test.cpp source_test.cpp
  truncation_test.cpp
  USES rdv_media PkgConfig::FFmpeg PkgConfig::Highway)
