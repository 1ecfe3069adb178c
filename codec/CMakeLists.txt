rdv_folder(codec
  damage.cpp digest.cpp surveyor.cpp tile_runs.cpp tile_scan.cpp tiles.cpp
  tiled/decoder.cpp tiled/encoder.cpp
  diff_index/tile_plain.cpp diff_index/tile_tuned.cpp dpcm_gr/tile_plain.cpp dpcm_gr/tile_tuned.cpp
  rle/tile_plain.cpp rle/tile_tuned.cpp
  rdvideo/tile_plain.cpp rdvideo/tile_tuned.cpp rdvideo/units.cpp
  screen/header.cpp screen/tables.cpp
  screen/decode/cpu_decoder.cpp screen/decode/parser.cpp screen/decode/plane_store.cpp screen/decode/rect_links.cpp
  screen/decode/symbol_step.cpp screen/decode/tile_painter.cpp
  screen/encode/cpu_encoder.cpp screen/encode/cpu_jobs_plain.cpp screen/encode/cpu_jobs_tuned.cpp
  screen/encode/picture_encoder.cpp screen/encode/plane_encoder.cpp
  USES rdv_core
  PRIVATE PkgConfig::Highway PkgConfig::xxHash)
