include(CMakePackageConfigHelpers)

set(tools rdvenc rdvdec rdvplay rdvrec rdvbench)
install(TARGETS ${tools})
install(TARGETS rdv EXPORT rdv)
install(FILES ${PROJECT_SOURCE_DIR}/api/rdv.h TYPE INCLUDE)
install(TARGETS rdv_gl_hook DESTINATION ${CMAKE_INSTALL_LIBDIR}/rdv)

# Each tool writes its own man page and completion from its flags.
foreach(tool IN LISTS tools)
  add_custom_command(OUTPUT ${tool}.1 ${tool}.bash DEPENDS ${tool}
                     COMMAND ${tool} --help-man > ${tool}.1
                     COMMAND ${tool} --help-bash > ${tool}.bash)
  list(APPEND generated ${tool}.1 ${tool}.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${tool}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${tool}.bash
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${tool})
endforeach()
add_custom_target(manuals ALL DEPENDS ${generated})

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rdv)
install(EXPORT rdv NAMESPACE rdv:: FILE rdvConfig.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(rdvConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rdvConfigVersion.cmake DESTINATION ${cmake_folder})

# Its paths start from its own place, so that any prefix works.
file(RELATIVE_PATH prefix_from_pc /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(rdv.pc.in rdv.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rdv.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES rdvplay.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
rdv_program(rdv-thumbnailer thumbnailer.cpp USES rdv_stream rdv_platform)
install(TARGETS rdv-thumbnailer)
install(FILES rdv.thumbnailer DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)
install(FILES rdv.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_PACKAGE_CONTACT "The rdv developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "lossless video tools for screen recordings")
set(CPACK_PACKAGE_DESCRIPTION "Records, encodes, plays, checks and exports .rdv files, on a CPU or an NVIDIA GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are loaded by name.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libopengl0, libpulse0")
foreach(library IN LISTS RDV_LOADED_FFMPEG)
  string(REGEX MATCH "^[0-9]+" major "${FFmpeg_${library}_VERSION}")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${library}${major}")
endforeach()
if(GStreamer_FOUND)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gstreamer1.0-plugins-base, gstreamer1.0-plugins-good, gstreamer1.0-libav")
endif()
if(Wayland_FOUND AND PipeWire_FOUND AND SdBus_FOUND)
  # libpipewire loads these modules to speak to the server. Every desktop with a portal has them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libpipewire-0.3-modules)
endif()
include(CPack)
