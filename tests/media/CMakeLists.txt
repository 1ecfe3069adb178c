rdv_test(media pixels_test.cpp sample_clock_test.cpp source_test.cpp USES rdv_media PkgConfig::FFmpeg PkgConfig::Highway)
