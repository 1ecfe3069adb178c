rdv_folder(PRIVATE PkgConfig::xxHash)
