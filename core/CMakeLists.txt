rdv_folder(PUBLIC fmt::fmt)
target_compile_definitions(rdv_core PUBLIC RDV_VERSION="${PROJECT_VERSION}")
