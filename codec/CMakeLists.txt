rdv_folder(codec
  damage.cpp digest.cpp surveyor.cpp tile_runs.cpp tile_scan.cpp tiles.cpp
  rdvideo/decoder.cpp rdvideo/encoder.cpp rdvideo/tile_plain.cpp rdvideo/tile_tuned.cpp rdvideo/units.cpp
  USES rdv_core
  PRIVATE PkgConfig::Highway PkgConfig::xxHash TBB::tbb)
