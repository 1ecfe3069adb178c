# Lists the C++ and CUDA sources of the current folder and its subfolders, except those whose path matches a pattern.
function(rdv_sources result)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp *.cu)
  foreach(pattern IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# rdv_library(NAME SOURCES... [USES targets...] [PRIVATE targets...])
#
# Makes the library rdv_NAME. Its include path holds only a link to the current folder, so `#include "FOLDER/file.h"`
# compiles only in the targets that use it. That is how the compiler enforces the table in cmake/layers.cmake.
function(rdv_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  get_filename_component(parent ${root}/${path} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${path} SYMBOLIC)
  add_library(rdv_${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(rdv_${name} PUBLIC ${root})
  target_link_libraries(rdv_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  rdv_use_precompiled_header(rdv_${name} standard)
endfunction()

# rdv_folder([EXCEPT patterns...] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library of a top-level folder from all of its sources. The arguments name only other people's libraries:
# which of our own folders it uses is said in cmake/layers.cmake alone.
function(rdv_folder)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "EXCEPT;PUBLIC;PRIVATE")
  get_filename_component(name ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  rdv_sources(sources ${arg_EXCEPT})
  list(TRANSFORM RDV_USES_${name} PREPEND rdv_ OUTPUT_VARIABLE uses)
  rdv_library(${name} ${sources} USES ${uses} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  # The fuzzers are guided only by the code that they aim at, so the other tests of the same build stay quick.
  # This is the coverage of -fsanitize=fuzzer-no-link, which would need a precompiled header of its own.
  if(RDV_FUZZ AND name IN_LIST RDV_CORE_FOLDERS)
    target_compile_options(rdv_${name} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endif()
endfunction()

# rdv_program(NAME SOURCES... [USES targets...])
function(rdv_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  rdv_use_precompiled_header(${name} standard)
endfunction()

# Makes the target FOLDER_tests of the current folder of tests/ depend on these targets. It returns the folder's name,
# which is also the label of its tests.
function(rdv_tests_need result)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  if(NOT TARGET ${folder}_tests)
    add_custom_target(${folder}_tests)
  endif()
  add_dependencies(${folder}_tests ${ARGN})
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# rdv_test(NAME SOURCES... [USES targets...])
#
# Makes the GoogleTest program tests/NAME_test in the build folder and registers its cases with CTest.
function(rdv_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
  add_executable(${name}_test ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE rdv_test_main rdv_test_support GTest::gmock ${arg_USES})
  # Test bodies gain nothing from the optimiser and take twice as long to compile with it.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
  rdv_use_precompiled_header(${name}_test tests)
  rdv_tests_need(folder ${name}_test)
  gtest_discover_tests(${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS ${folder})
endfunction()

# rdv_shell_tests([TARGETS...])
#
# Registers each test of the current folder's .bats files with CTest, as "FOLDER/FILE: NAME". The arguments are the
# targets that they need beside the four tools.
function(rdv_shell_tests)
  rdv_tests_need(folder rdvenc rdvdec rdvplay rdvrec ${ARGN})
  file(GLOB files CONFIGURE_DEPENDS *.bats)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(RELATIVE_PATH suite ${PROJECT_SOURCE_DIR}/tests ${file})
    string(REPLACE ".bats" "" suite ${suite})
    file(STRINGS ${file} lines REGEX "^@test ")
    foreach(line IN LISTS lines)
      if(NOT line MATCHES "^@test \"([-A-Za-z0-9 ,.'/]+)\" {$")
        message(FATAL_ERROR "${file}: a test's name may hold only letters, digits, spaces and -,.'/ but is: ${line}")
      endif()
      set(name "${suite}: ${CMAKE_MATCH_1}")
      add_test(NAME ${name} COMMAND ${RDV_BATS} --tap --print-output-on-failure --filter "^${CMAKE_MATCH_1}$" ${file})
      set_tests_properties(${name} PROPERTIES
                           ENVIRONMENT "RDV_BUILD=${PROJECT_BINARY_DIR};RDV_SANITIZE=${RDV_SANITIZE}"
                           LABELS ${folder} TIMEOUT 180
                           SKIP_REGULAR_EXPRESSION "ok 1 [^\n]* # skip" FAIL_REGULAR_EXPRESSION "^1\\.\\.0")
    endforeach()
  endforeach()
endfunction()
