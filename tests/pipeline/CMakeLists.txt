rdv_test(pipeline feed_test.cpp formats_test.cpp output_test.cpp queue_test.cpp selection_test.cpp
  USES rdv_pipeline PkgConfig::FFmpeg)
