rdv_folder(EXCEPT ^gl/hook/ PRIVATE PkgConfig::XCB PkgConfig::XInput PkgConfig::Epoxy)
target_include_directories(rdv_capture SYSTEM PRIVATE ${Pulse_INCLUDE_DIRS})
target_compile_definitions(rdv_capture PRIVATE RDV_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")

add_subdirectory(gl/hook)
