pkg_get_variable(RDV_WAYLAND_SCANNER wayland-scanner wayland_scanner)
pkg_get_variable(RDV_WAYLAND_PROTOCOLS wayland-protocols pkgdatadir)

# rdv_wayland_protocols(TARGET XML_FILES...)
#
# Makes a library of the C bindings of Wayland protocols, in which NAME.xml has the header NAME.h. They are written
# while configuring, since scripts/lint needs them and builds nothing.
function(rdv_wayland_protocols target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target})
  file(MAKE_DIRECTORY ${folder})
  add_library(${target} STATIC)
  foreach(description IN LISTS ARGN)
    get_filename_component(name ${description} NAME_WE)
    if(${description} IS_NEWER_THAN ${folder}/${name}.c)
      execute_process(COMMAND ${RDV_WAYLAND_SCANNER} client-header ${description} ${folder}/${name}.h
                      COMMAND_ERROR_IS_FATAL ANY)
      execute_process(COMMAND ${RDV_WAYLAND_SCANNER} private-code ${description} ${folder}/${name}.c
                      COMMAND_ERROR_IS_FATAL ANY)
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${description})
    target_sources(${target} PRIVATE ${folder}/${name}.c)
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC ${folder})
  target_link_libraries(${target} PUBLIC PkgConfig::Wayland)
endfunction()
