#pragma once

#include <imgui.h>

#include <memory>

#include "player/draw/gl.h"
#include "player/draw/view.h"

namespace rdv::player {

// Dear ImGui's shapes and text, drawn over what the framebuffer holds.
class OverlayRenderer {
 public:
  explicit OverlayRenderer(int density);

  [[nodiscard]] int density() const { return density_; }
  ImDrawList& begin(Size window);
  void end();

 private:
  int density_;
  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
  gl::Object font_;
  gl::Object program_;
  gl::Object layout_;
  gl::Object vertices_;
  gl::Object indices_;
};

}  // namespace rdv::player
