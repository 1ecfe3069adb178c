# Reference decoders written from docs/format/, and stream generators. They must not use the product's libraries.
rdv_library(test_reference
  block_copies.cpp decoder.cpp digest.cpp header.cpp paint.cpp symbols.cpp tables.cpp tiles.cpp words.cpp
  archive/decoder.cpp archive/drawings.cpp archive/literals.cpp archive/map.cpp archive/mixing.cpp
  archive/photo_model.cpp archive/photos.cpp
  generate/chooser.cpp generate/generator.cpp generate/pick_block_copies.cpp generate/pick_header.cpp
  generate/writer.cpp
  tiled/decoder.cpp tiled/diff_index.cpp tiled/dpcm_gr.cpp tiled/rdvideo.cpp tiled/rle.cpp
  tiled/generator.cpp tiled/pick_tile.cpp
  PRIVATE PkgConfig::xxHash)
target_compile_options(rdv_test_reference PRIVATE -O2)
