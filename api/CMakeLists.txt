rdv_folder(EXCEPT ^rdv.cpp)

add_library(rdv SHARED rdv.cpp)
target_link_libraries(rdv PRIVATE rdv_api)
target_include_directories(rdv INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(rdv PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/rdv.map LINKER:-z,nodelete)
set_target_properties(rdv PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
