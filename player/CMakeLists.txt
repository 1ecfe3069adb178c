rdv_folder(PUBLIC PkgConfig::Epoxy PRIVATE PkgConfig::SDL2 PkgConfig::ImGui PkgConfig::Pango PkgConfig::X11)
