set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)

add_executable(seeds seeds.cpp)
target_link_libraries(seeds PRIVATE rdv_test_codec rdv_container)
add_custom_target(fuzzers DEPENDS seeds)

# rdv_fuzzer(NAME SOURCE LIBRARIES...) makes the libFuzzer program fuzz/NAME_fuzz in the build folder.
function(rdv_fuzzer name source)
  add_executable(${name}_fuzz ${source})
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzz)
endfunction()

rdv_fuzzer(container container.cpp rdv_container)
rdv_fuzzer(codec codec.cpp rdv_test_codec rdv_test_reference)
