rdv_test(stream events_test.cpp picture_pool_test.cpp stream_decoder_test.cpp stream_encoder_test.cpp recording.cpp
         USES rdv_stream)
rdv_test(rgb rgb_converter_test.cpp USES rdv_stream rdv_media PkgConfig::FFmpeg PkgConfig::Highway)
