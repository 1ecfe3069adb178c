rdv_test(player decoding_test.cpp recordings.cpp sound_test.cpp transport_test.cpp view_test.cpp USES rdv_player)
rdv_test(drawing drawing_test.cpp recordings.cpp USES rdv_player PkgConfig::FFmpeg)
target_compile_definitions(drawing_test PRIVATE RDV_SOURCES="${PROJECT_SOURCE_DIR}")
