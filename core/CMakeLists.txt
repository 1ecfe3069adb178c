rdv_folder(PUBLIC fmt::fmt PRIVATE PkgConfig::Highway)
target_compile_definitions(rdv_core PUBLIC RDV_VERSION="${PROJECT_VERSION}")
