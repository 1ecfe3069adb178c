# A project that uses an installed rdv. install.bats builds it.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

find_package(rdv 0.1 REQUIRED)
add_executable(read_frame ${CMAKE_PREFIX_PATH}/share/doc/rdv/examples/read_frame.c)
target_link_libraries(read_frame rdv::rdv)
