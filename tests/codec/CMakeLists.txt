# The contract of all codecs, which the GPU tests instantiate too.
rdv_folder(test_codec contract.cpp USES rdv_test_support TBB::tbb)
target_compile_options(rdv_test_codec PRIVATE -O1)
add_library(rdv_contract INTERFACE)
target_link_libraries(rdv_contract INTERFACE rdv_test_codec $<TARGET_OBJECTS:rdv_test_codec>)

rdv_test(codec digest_test.cpp rdvideo_test.cpp USES rdv_contract PkgConfig::Highway PkgConfig::xxHash)
