rdv_folder(bench
  clip.cpp coded.cpp json.cpp limits.cpp measure.cpp memory.cpp run.cpp stage.cpp table.cpp tables.cpp timing.cpp
  transfer_picture.cpp transfers.cpp
  USES rdv_pipeline
  PRIVATE TBB::tbb nlohmann_json::nlohmann_json)
set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(rdvbench flags.cpp rdvbench.cpp)
target_link_libraries(rdvbench PRIVATE rdv_bench rdv_cli rdv_nvcomp)
# nvCOMP often lies outside the loader's folders, and an installed rdvbench must still find it.
set_target_properties(rdvbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ${RDV_HAVE_NVCOMP})
