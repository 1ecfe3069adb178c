rdv_test(pipeline device_chooser_test.cpp encoder_thread_test.cpp formats_test.cpp parallel_decoder_test.cpp
         parallel_encoder_test.cpp read_ahead_test.cpp selection_test.cpp ../stream/recording.cpp USES rdv_jobs PkgConfig::FFmpeg)
