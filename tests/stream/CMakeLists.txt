rdv_test(rgb rgb_converter_test.cpp USES rdv_stream rdv_media PkgConfig::FFmpeg)
