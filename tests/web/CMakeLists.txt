# The .bats files test the export as a command. Each .test.ts file drives Chromium, and is one test of CTest.
if(NOT TARGET rdv_web)
  return()
endif()
rdv_program(spoil_digest spoil_digest.cpp USES rdv_container rdv_platform)
rdv_program(add_events add_events.cpp USES rdv_stream rdv_platform)
set_target_properties(add_events spoil_digest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
rdv_shell_tests(rdv_web list_frames add_events spoil_digest)
add_dependencies(packaging_tests rdv_web)
add_dependencies(web_tests packaging_tests)  # One test installs everything.

add_test(NAME "web: tools" COMMAND ${PROJECT_SOURCE_DIR}/scripts/install-web-tools)
set_tests_properties("web: tools" PROPERTIES LABELS web FIXTURES_SETUP web_tools)
file(GLOB files CONFIGURE_DEPENDS *.test.ts)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME "web: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${file})
  set_tests_properties("web: ${name}" PROPERTIES LABELS web FIXTURES_REQUIRED web_tools PROCESSORS 2
                                                 ENVIRONMENT RDV_BUILD=${PROJECT_BINARY_DIR})
endforeach()
