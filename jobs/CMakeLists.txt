rdv_folder(PRIVATE PkgConfig::xxHash)
set_source_files_properties(export/export_page.cpp PROPERTIES
                            COMPILE_DEFINITIONS RDV_DATA_FOLDER="${CMAKE_INSTALL_DATADIR}")
