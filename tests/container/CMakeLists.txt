rdv_test(container damage_test.cpp format_test.cpp io_test.cpp recording.cpp round_trip_test.cpp seek_test.cpp
         USES rdv_container Threads::Threads)

if(RDV_FUZZ)
  add_executable(container_fuzz fuzz.cpp)
  set_target_properties(container_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(container_fuzz PRIVATE rdv_container)
  target_link_options(container_fuzz PRIVATE -fsanitize=fuzzer)
endif()
