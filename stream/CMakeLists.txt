rdv_folder(PRIVATE PkgConfig::Highway)
