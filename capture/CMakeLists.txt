set(has_wlroots 0)
set(has_portal 0)
set(left_out ^wayland/)
if(Wayland_FOUND)
  set(has_wlroots 1)
  set(left_out ^wayland/portal/)
  rdv_wayland_protocols(rdv_capture_protocols ${CMAKE_CURRENT_SOURCE_DIR}/wayland/wlroots/screen-copy.xml
                        ${RDV_WAYLAND_PROTOCOLS}/unstable/xdg-output/xdg-output-unstable-v1.xml)
  set(wayland_libraries rdv_capture_protocols)
  if(PipeWire_FOUND AND SdBus_FOUND)
    set(has_portal 1)
    set(left_out)
    list(APPEND wayland_libraries PkgConfig::PipeWire PkgConfig::SdBus)
  endif()
endif()

# Only rdvrec calls the back ends, so --as-needed keeps their libraries out of the other programs and librdv.
rdv_folder(EXCEPT ^gl/hook/ ${left_out} PRIVATE PkgConfig::XCB PkgConfig::XInput PkgConfig::Epoxy
           ${wayland_libraries})
target_include_directories(rdv_capture SYSTEM PRIVATE ${Pulse_INCLUDE_DIRS})
target_compile_definitions(rdv_capture PRIVATE RDV_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}"
                           RDV_HAS_PORTAL=${has_portal} RDV_HAS_WLROOTS=${has_wlroots})

add_subdirectory(gl/hook)
