#include "player/draw/gl.h"

#include <fmt/core.h>

#include <array>

#include "core/error.h"

namespace rdv::player::gl {
namespace {

using Log = std::array<char, 1024>;

void attach(GLuint program, GLenum kind, const std::string& source) {
  const Object shader(glCreateShader(kind), [](GLuint name) { glDeleteShader(name); });
  const std::array<const char*, 2> parts{"#version 330 core\n", source.c_str()};
  glShaderSource(shader.get(), parts.size(), parts.data(), nullptr);
  glCompileShader(shader.get());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.get(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    Log log{};
    glGetShaderInfoLog(shader.get(), log.size(), nullptr, log.data());
    throw Error(ErrorKind::kFailed, fmt::format("cannot compile a shader: {}", log.data()));
  }
  glAttachShader(program, shader.get());
}

}  // namespace

Object makeTexture(TextureFormat format, int width, int height, const void* pixels) {
  GLuint name = 0;
  glGenTextures(1, &name);
  Object texture(name, [](GLuint owned) { glDeleteTextures(1, &owned); });
  glBindTexture(GL_TEXTURE_2D, name);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glGetError();  // Clears any earlier error.
  glTexImage2D(GL_TEXTURE_2D, 0, format.internal, width, height, 0, format.format, format.type, pixels);
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw Error(ErrorKind::kFailed,
                fmt::format("cannot make a texture of {}x{}: {}", width, height,
                            error == GL_OUT_OF_MEMORY ? "out of memory" : "too large for this OpenGL"));
  }
  return texture;
}

Object makeFramebuffer(const Object& texture) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  Object framebuffer(name, [](GLuint owned) { glDeleteFramebuffers(1, &owned); });
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.get(), 0);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(ErrorKind::kFailed, "this OpenGL cannot draw a picture of that size");
  }
  return framebuffer;
}

Object makeBuffer(GLenum target) {
  GLuint name = 0;
  glGenBuffers(1, &name);
  glBindBuffer(target, name);
  return {name, [](GLuint owned) { glDeleteBuffers(1, &owned); }};
}

Object makeVertexArray() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  return {name, [](GLuint owned) { glDeleteVertexArrays(1, &owned); }};
}

Object makeProgram(const std::string& vertex, const std::string& fragment) {
  Object program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  attach(program.get(), GL_VERTEX_SHADER, vertex);
  attach(program.get(), GL_FRAGMENT_SHADER, fragment);
  glLinkProgram(program.get());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    Log log{};
    glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
    throw Error(ErrorKind::kFailed, fmt::format("cannot link a shader: {}", log.data()));
  }
  glUseProgram(program.get());
  return program;
}

std::string text(GLenum name) {
  const GLubyte* value = glGetString(name);
  return value == nullptr ? "" : reinterpret_cast<const char*>(value);
}

}  // namespace rdv::player::gl
