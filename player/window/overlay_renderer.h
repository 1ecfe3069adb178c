// A minimal OpenGL back end for Dear ImGui, which blends the shapes and text of a Pen over the framebuffer. Only
// ImGui's draw list is used. It gets no text, which comes as images from a TextCache.
#pragma once

#include <imgui.h>

#include <memory>

#include "player/draw/gl.h"
#include "player/draw/view.h"
#include "player/window/text_cache.h"

namespace rdv::player {

class OverlayRenderer {
 public:
  OverlayRenderer();

  // Returns the value by which a draw list names a texture with premultiplied alpha.
  static ImTextureID idOf(const gl::Object& texture);

  [[nodiscard]] TextCache& texts() { return texts_; }
  // Starts a frame, and returns the list to which to add its shapes. `end` draws them.
  ImDrawList& begin(Size window);
  void end();

 private:
  TextCache texts_;
  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
  gl::Object atlas_;
  gl::Object program_;
  gl::Object vertexArray_;
  gl::Object vertices_;
  gl::Object indices_;
};

}  // namespace rdv::player
