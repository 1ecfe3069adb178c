rdv_folder(capture
  command.cpp gl_channel.cpp gl_context.cpp gl_reader.cpp microphones.cpp program_search.cpp
  x11/connection.cpp x11/cursor.cpp x11/listing.cpp x11/pixel_reader.cpp x11/screen.cpp x11/selection.cpp x11/target.cpp
  USES rdv_gpu rdv_media
  PRIVATE PkgConfig::XCB PkgConfig::Epoxy Threads::Threads)
target_compile_definitions(rdv_capture PRIVATE RDV_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
