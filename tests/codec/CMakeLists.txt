# The contract of all codecs, which the GPU tests instantiate too.
rdv_library(test_codec contract.cpp USES rdv_test_support)
target_compile_options(rdv_test_codec PRIVATE -O1)
add_library(rdv_contract INTERFACE)
target_link_libraries(rdv_contract INTERFACE rdv_test_codec $<TARGET_OBJECTS:rdv_test_codec>)

add_subdirectory(../reference reference)
rdv_library(test_streams golden.cpp streams.cpp USES rdv_test_support PRIVATE rdv_container rdv_test_reference PkgConfig::xxHash)
target_compile_options(rdv_test_streams PRIVATE -O1)

rdv_test(codec archive_test.cpp diff_index_test.cpp digest_test.cpp dpcm_gr_test.cpp rdvideo_test.cpp rle_test.cpp
  screen_film_test.cpp screen_test.cpp tiled_test.cpp USES rdv_contract PkgConfig::Highway PkgConfig::xxHash)
rdv_test(reference archive_reference_test.cpp reference_test.cpp USES rdv_test_reference rdv_test_streams)
rdv_test(golden golden_test.cpp USES rdv_test_streams)
