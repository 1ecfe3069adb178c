rdv_folder(core error.cpp layout.cpp picture.cpp time.cpp USES fmt::fmt)
target_compile_definitions(rdv_core PUBLIC RDV_VERSION="${PROJECT_VERSION}")
