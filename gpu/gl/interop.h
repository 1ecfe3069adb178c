#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

// Moves pixels between CUDA and OpenGL without visiting the host. All of it needs the GL context to be current, and
// throws ErrorKind::kFailed with the cause.
namespace rdv::gpu {

// The index of the CUDA device on which the context draws.
int deviceOfGlContext();

// Rows in device memory.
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
  // Copies rows of 32-bit words that run from the bottom up, after the GL commands given so far, and keeps only the
  // bits of `mask`. Returns when they have arrived.
  virtual void readUpright(uint8_t* to, RowShape shape, uint32_t mask) = 0;
};

// Likewise for a buffer object.
std::unique_ptr<GlBuffer> shareGlBuffer(uint32_t name);

}  // namespace rdv::gpu
