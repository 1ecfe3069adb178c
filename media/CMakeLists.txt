rdv_folder(PRIVATE PkgConfig::AvUtil ${CMAKE_DL_LIBS})
target_include_directories(rdv_media SYSTEM PRIVATE ${FFmpeg_INCLUDE_DIRS})
