rdv_test(player annotations_test.cpp decoding_test.cpp recordings.cpp spooled_source_test.cpp sound_test.cpp
         transport_test.cpp view_test.cpp USES rdv_player)
rdv_test(drawing drawing_test.cpp recordings.cpp USES rdv_player PkgConfig::FFmpeg)
if(RDV_SANITIZE)
  target_sources(rdvplay PRIVATE no_leak_check.cpp)
  target_sources(drawing_test PRIVATE no_leak_check.cpp)
endif()
