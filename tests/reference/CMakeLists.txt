# A second decoder of the screen codec, and a generator of streams. They must not use the product's libraries.
rdv_folder(test_reference
  decoder.cpp header.cpp paint.cpp rectangles.cpp symbols.cpp tables.cpp tiles.cpp words.cpp
  generate/chooser.cpp generate/generator.cpp generate/pick_header.cpp generate/pick_rectangles.cpp generate/writer.cpp
  PRIVATE PkgConfig::xxHash)
target_compile_options(rdv_test_reference PRIVATE -O2)
