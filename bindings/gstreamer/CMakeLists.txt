rdv_sources(sources ^plugin.cpp)
rdv_library(gstreamer ${sources} USES rdv_stream rdv_platform PkgConfig::GStreamer)

add_library(gstrdv MODULE plugin.cpp)
target_link_libraries(gstrdv PRIVATE rdv_gstreamer)
target_compile_definitions(gstrdv PRIVATE RDV_VERSION="${PROJECT_VERSION}")
target_link_options(gstrdv PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin.map)
# GStreamer loads libunwind, which has the same symbols as GCC's unwinder. Depending on what a program loaded first, the
# plugin would get one and libstdc++ the other, and the first exception would abort. So the plugin has its own of both.
target_link_options(gstrdv PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(gstrdv PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/gstreamer)

# The plugin's folder lies under our prefix as GStreamer's own does under its prefix.
pkg_get_variable(gstreamer_prefix gstreamer-1.0 prefix)
pkg_get_variable(gstreamer_plugins gstreamer-1.0 pluginsdir)
file(RELATIVE_PATH plugin_folder ${gstreamer_prefix} ${gstreamer_plugins})
install(TARGETS gstrdv DESTINATION ${plugin_folder})
configure_file(link_plugin.cmake.in link_plugin.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/link_plugin.cmake)
