rdv_folder(container bodies.cpp chunk.cpp chunk_input.cpp closing.cpp corrector.cpp description.cpp extras.cpp fields.cpp
           index.cpp io.cpp parser.cpp reader.cpp sync_rebuilder.cpp times.cpp writer.cpp
           USES rdv_core PRIVATE PkgConfig::xxHash)
