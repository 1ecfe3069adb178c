rdv_folder(PRIVATE PkgConfig::Highway PkgConfig::xxHash)
