// Thin helpers that create and own OpenGL objects, for the player's drawing code. An object's context must be current
// for as long as it lives.
#pragma once

#include <epoxy/gl.h>

#include <string>
#include <utility>

namespace rdv::player::gl {

class Object {
 public:
  Object() = default;
  Object(GLuint name, void (*release)(GLuint)) : name_(name), release_(release) {}
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)), release_(other.release_) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(release_, other.release_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) release_(name_);
  }

  [[nodiscard]] GLuint get() const { return name_; }
  explicit operator bool() const { return name_ != 0; }

 private:
  GLuint name_ = 0;
  void (*release_)(GLuint) = nullptr;
};

struct TextureFormat {
  GLint internal = GL_RGBA8;
  GLenum format = GL_RGBA;
  GLenum type = GL_UNSIGNED_BYTE;
};

// These leave the new object bound, and throw ErrorKind::kFailed if OpenGL refuses. A texture is not filtered.
Object makeTexture(TextureFormat format, int width, int height, const void* pixels = nullptr);
Object makeFramebuffer(const Object& texture);
Object makeBuffer(GLenum target);
Object makeVertexArray();
// The sources are GLSL 3.30, without the #version line.
Object makeProgram(const std::string& vertex, const std::string& fragment);

// Returns the value of glGetString, or an empty string.
std::string text(GLenum name);

}  // namespace rdv::player::gl
