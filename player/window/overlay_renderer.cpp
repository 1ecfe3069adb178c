#include "player/window/overlay_renderer.h"

#include <cstddef>

namespace rdv::player {
namespace {

constexpr const char* kVertexSource = R"(
layout(location = 0) in vec2 place;
layout(location = 1) in vec2 texturePlace;
layout(location = 2) in vec4 vertexColour;
uniform vec2 window;
out vec2 inTexture;
out vec4 colour;
void main() {
  gl_Position = vec4((place / window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
  inTexture = texturePlace;
  colour = vec4(vertexColour.rgb * vertexColour.a, vertexColour.a);
}
)";

constexpr const char* kFragmentSource = R"(
uniform sampler2D image;
in vec2 inTexture;
in vec4 colour;
out vec4 result;
void main() { result = colour * texture(image, inTexture); }
)";

// ImGui fills its shapes from a white pixel in the atlas of its built-in font.
gl::Object makeAtlas() {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.Fonts->Flags |= ImFontAtlasFlags_NoBakedLines;  // Baked lines need a filtered texture.
  unsigned char* pixels = nullptr;
  Size size;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &size.width, &size.height);
  gl::Object atlas = gl::makeTexture({}, size.width, size.height, pixels);
  io.Fonts->SetTexID(OverlayRenderer::idOf(atlas));
  return atlas;
}

void describeAttribute(GLuint index, GLint count, GLenum type, size_t offset) {
  glEnableVertexAttribArray(index);
  glVertexAttribPointer(index, count, type, GL_TRUE, sizeof(ImDrawVert), reinterpret_cast<const void*>(offset));
}

}  // namespace

OverlayRenderer::OverlayRenderer()
    : context_(ImGui::CreateContext(), ImGui::DestroyContext),
      atlas_(makeAtlas()),
      program_(gl::makeProgram(kVertexSource, kFragmentSource)),
      vertexArray_(gl::makeVertexArray()),
      vertices_(gl::makeBuffer(GL_ARRAY_BUFFER)),
      indices_(gl::makeBuffer(GL_ELEMENT_ARRAY_BUFFER)) {
  describeAttribute(0, 2, GL_FLOAT, offsetof(ImDrawVert, pos));
  describeAttribute(1, 2, GL_FLOAT, offsetof(ImDrawVert, uv));
  describeAttribute(2, 4, GL_UNSIGNED_BYTE, offsetof(ImDrawVert, col));
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

ImTextureID OverlayRenderer::idOf(const gl::Object& texture) {
  return reinterpret_cast<ImTextureID>(uintptr_t{texture.get()});
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the context
ImDrawList& OverlayRenderer::begin(Size window) {
  ImGui::GetIO().DisplaySize = {static_cast<float>(window.width), static_cast<float>(window.height)};
  ImGui::NewFrame();
  return *ImGui::GetForegroundDrawList();
}

void OverlayRenderer::end() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  glViewport(0, 0, static_cast<GLsizei>(data.DisplaySize.x), static_cast<GLsizei>(data.DisplaySize.y));
  glUseProgram(program_.get());
  glUniform2f(glGetUniformLocation(program_.get(), "window"), data.DisplaySize.x, data.DisplaySize.y);
  glBindVertexArray(vertexArray_.get());
  glBindBuffer(GL_ARRAY_BUFFER, vertices_.get());
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (int i = 0; i < data.CmdListsCount; ++i) {
    const ImDrawList& list = *data.CmdLists[i];
    glBufferData(GL_ARRAY_BUFFER, list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data, GL_STREAM_DRAW);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      glBindTexture(GL_TEXTURE_2D, static_cast<GLuint>(reinterpret_cast<uintptr_t>(command.GetTexID())));
      glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                               sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                               reinterpret_cast<const void*>(command.IdxOffset * sizeof(ImDrawIdx)),
                               static_cast<GLint>(command.VtxOffset));
    }
  }
  glDisable(GL_BLEND);
  texts_.dropUnused();
}

}  // namespace rdv::player
