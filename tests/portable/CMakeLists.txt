# It uses only the portable core, and scripts/test-wasm runs it both natively and as WebAssembly.
rdv_program(list_frames list_frames.cpp USES rdv_stream PkgConfig::xxHash)
set_target_properties(list_frames PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
