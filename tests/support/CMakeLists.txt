rdv_library(test_support coding.cpp layouts.cpp screens.cpp USES rdv_gpu GTest::gtest)
add_library(rdv_test_main STATIC main.cpp)
target_link_libraries(rdv_test_main PRIVATE rdv_platform GTest::gmock)

# Runs the built programs, which it finds beside the folder of the test's own program.
add_library(rdv_test_workspace STATIC workspace.cpp)
target_link_libraries(rdv_test_workspace PUBLIC rdv_test_support GTest::gmock)
rdv_use_precompiled_header(rdv_test_workspace tests)
target_compile_options(rdv_test_workspace PRIVATE -Og)

add_library(clock_jump MODULE clock_jump.c)
set_target_properties(clock_jump PROPERTIES PREFIX "" LINK_OPTIONS "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(annotate annotate.cpp)
target_link_libraries(annotate PRIVATE rdv_stream rdv_platform)
set_target_properties(annotate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
