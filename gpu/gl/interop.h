#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

// Moves pixels between CUDA and OpenGL without a copy through the host. The player fills textures with it, and OpenGL
// capture reads buffers. All of it needs the GL context to be current, and throws ErrorKind::kFailed with the cause.
//
// texture.cpp implements GlTexture and deviceOfGlContext, and buffer.cu implements GlBuffer, which needs a kernel. A
// build without CUDA has gpu/runtime/absent.cpp instead.
namespace rdv::gpu {

// Returns the index of the CUDA device on which the context draws.
int deviceOfGlContext();

// The arrangement of a picture's rows in device memory.
struct RowShape {
  size_t stride = 0;
  size_t rowBytes = 0;
  size_t rows = 0;
};

class GlTexture {
 public:
  virtual ~GlTexture() = default;

  // Fills the texture, after the GL commands given so far. `from` is free again when this returns.
  virtual void write(const uint8_t* from, RowShape shape) = 0;
};

// Registers a GL_TEXTURE_2D with the current device. The texture must outlive the result.
std::unique_ptr<GlTexture> shareGlTexture(uint32_t name);

class GlBuffer {
 public:
  virtual ~GlBuffer() = default;
  // Copies the buffer's rows of 32-bit words, after the GL commands given so far. It reverses their order, since
  // OpenGL's rows run from the bottom up, and keeps only the bits of `mask`. It returns when they have arrived.
  virtual void readUpright(uint8_t* to, RowShape shape, uint32_t mask) = 0;
};

// Registers a buffer object with the current device. The buffer must outlive the result.
std::unique_ptr<GlBuffer> shareGlBuffer(uint32_t name);

}  // namespace rdv::gpu
