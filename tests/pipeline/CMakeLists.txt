rdv_test(pipeline formats_test.cpp read_ahead_test.cpp selection_test.cpp USES rdv_jobs PkgConfig::FFmpeg)
