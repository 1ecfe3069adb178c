rdv_folder(player
  headless_stage.cpp keys.cpp playback.cpp player.cpp still.cpp
  play/activity.cpp play/catalog.cpp play/prefetcher.cpp play/reel.cpp play/scanner.cpp play/shelf.cpp play/shot.cpp
  play/transport.cpp
  sound/sound.cpp sound/sound_feed.cpp sound/sound_track.cpp sound/speaker.cpp
  draw/canvas.cpp draw/colour_shader.cpp draw/gl.cpp draw/headless.cpp draw/painter.cpp draw/pixel_shader.cpp
  draw/planes.cpp draw/view.cpp
  window/captions.cpp window/controls.cpp window/ink.cpp window/overlay.cpp window/window.cpp window/window_stage.cpp
  window/x11_density.cpp
  USES rdv_pipeline PkgConfig::Epoxy
  PRIVATE PkgConfig::SDL2 PkgConfig::ImGui PkgConfig::X11)
