if(RDV_HAVE_CUDA)
  set(left_out ^gpu/absent)
  set(cuda CUDA::cudart_static)
else()
  set(left_out "^gpu/(probes|slice_encoder)")
endif()
rdv_folder(EXCEPT ^nvcomp/ ^train/ "^(flags|rdvbench).cpp" ${left_out}
           PRIVATE nlohmann_json::nlohmann_json PkgConfig::AvUtil ${cuda})
target_include_directories(rdv_bench SYSTEM PRIVATE ${FFmpeg_INCLUDE_DIRS})
set_source_files_properties(report/json.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(nvcomp)
rdv_program(rdvbench flags.cpp rdvbench.cpp USES rdv_bench rdv_nvcomp)
# nvCOMP often lies outside the loader's folders, and an installed rdvbench must still find it.
set_target_properties(rdvbench PROPERTIES INSTALL_RPATH_USE_LINK_PATH ${RDV_HAVE_NVCOMP})

# This is a tool for developers of the format, and is not installed.
rdv_program(train_start_tables train/train_start_tables.cpp USES rdv_stream rdv_platform)
rdv_program(train_start_values train/train_start_values.cpp USES rdv_stream rdv_platform)
