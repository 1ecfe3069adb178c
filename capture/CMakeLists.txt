rdv_folder(capture
  command.cpp gl_channel.cpp gl_context.cpp gl_reader.cpp program_search.cpp stop_detector.cpp
  audio/audio_source.cpp audio/microphones.cpp audio/sound_server.cpp
  x11/connection.cpp x11/covered_area.cpp x11/cursor.cpp x11/listing.cpp x11/pixel_reader.cpp x11/screen.cpp
  x11/selection.cpp x11/target.cpp
  USES rdv_gpu rdv_media
  PRIVATE PkgConfig::XCB PkgConfig::Epoxy Threads::Threads)
target_include_directories(rdv_capture SYSTEM PRIVATE ${Pulse_INCLUDE_DIRS})
target_compile_definitions(rdv_capture PRIVATE RDV_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
