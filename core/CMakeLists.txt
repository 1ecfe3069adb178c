rdv_folder(core
  crew.cpp error.cpp layout.cpp parallel.cpp picture.cpp stream.cpp temporary_file.cpp text.cpp time.cpp time_base.cpp
  USES fmt::fmt
  PRIVATE TBB::tbb)
target_compile_definitions(rdv_core PUBLIC RDV_VERSION="${PROJECT_VERSION}")
