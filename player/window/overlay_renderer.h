// A minimal OpenGL back end for Dear ImGui, which blends the shapes and text of an Overlay over the framebuffer. Only
// ImGui's draw list and font are used, and none of its widgets.
#pragma once

#include <imgui.h>

#include <memory>

#include "player/draw/gl.h"
#include "player/draw/view.h"

namespace rdv::player {

class OverlayRenderer {
 public:
  // `density` is the factor by which the font is enlarged, as Window::density gives it.
  explicit OverlayRenderer(int density);

  [[nodiscard]] int density() const { return density_; }
  // Starts a frame, and returns the list to which to add its shapes. `end` draws them.
  ImDrawList& begin(Size window);
  void end();

 private:
  int density_;
  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
  gl::Object font_;
  gl::Object program_;
  gl::Object vertexArray_;
  gl::Object vertices_;
  gl::Object indices_;
};

}  // namespace rdv::player
