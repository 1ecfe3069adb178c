rdv_folder(bench clip.cpp json.cpp measure.cpp run.cpp stage.cpp tables.cpp timing.cpp
  USES rdv_pipeline
  PRIVATE TBB::tbb nlohmann_json::nlohmann_json)
set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(rdvbench rdvbench.cpp)
target_link_libraries(rdvbench PRIVATE rdv_bench rdv_cli)
