#include "capture/gl/framebuffer_reader.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "media/pixel/pixel_formats.h"

namespace rdv::capture {
namespace {

GLint getInteger(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

// While it lives, the buffer is bound for packing and rows are packed tightly. Then the old state is restored.
class PackStateScope {
 public:
  explicit PackStateScope(GLuint buffer) {
    std::ranges::transform(kNames, values_.begin(), getInteger);
    for (const GLenum name : kNames) glPixelStorei(name, name == GL_PACK_ALIGNMENT ? 4 : 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  }
  PackStateScope(const PackStateScope&) = delete;
  PackStateScope& operator=(const PackStateScope&) = delete;
  ~PackStateScope() {
    for (size_t i = 0; i < kNames.size(); ++i) glPixelStorei(kNames[i], values_[i]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_);
  }

 private:
  static constexpr std::array<GLenum, 4> kNames{GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                                GL_PACK_SKIP_PIXELS};
  std::array<GLint, kNames.size()> values_{};
  GLint buffer_ = getInteger(GL_PIXEL_PACK_BUFFER_BINDING);
};

// Desktop OpenGL may swap the bytes that it packs, and its compatibility profile may scale and map colours. While this
// lives, all of that is off.
class IdentityTransferScope {
 public:
  explicit IdentityTransferScope(bool isGles) {
    if (isGles) return;
    swapsBytes_ = getInteger(GL_PACK_SWAP_BYTES) != 0;
    if (swapsBytes_) glPixelStorei(GL_PACK_SWAP_BYTES, 0);
    if ((getInteger(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) != 0) return;
    for (const GLenum name : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE}) reset(name, 1);
    for (const GLenum name : {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_MAP_COLOR}) reset(name, 0);
  }
  IdentityTransferScope(const IdentityTransferScope&) = delete;
  IdentityTransferScope& operator=(const IdentityTransferScope&) = delete;
  ~IdentityTransferScope() {
    if (swapsBytes_) glPixelStorei(GL_PACK_SWAP_BYTES, 1);
    for (const auto& [name, value] : changed_) glPixelTransferf(name, value);
  }

 private:
  void reset(GLenum name, GLfloat identity) {
    GLfloat value = identity;
    glGetFloatv(name, &value);
    if (value == identity) return;
    changed_.emplace_back(name, value);
    glPixelTransferf(name, identity);
  }

  bool swapsBytes_ = false;
  std::vector<std::pair<GLenum, GLfloat>> changed_;
};

// While it lives, the window's back buffer is the read buffer.
class BackBufferScope {
 public:
  explicit BackBufferScope(bool isGles) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    buffer_ = getInteger(GL_READ_BUFFER);
    if (isGles || getInteger(GL_DOUBLEBUFFER) != 0) glReadBuffer(GL_BACK);
  }
  BackBufferScope(const BackBufferScope&) = delete;
  BackBufferScope& operator=(const BackBufferScope&) = delete;
  ~BackBufferScope() {
    if (getInteger(GL_READ_BUFFER) != buffer_) glReadBuffer(buffer_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, read_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_);
  }

 private:
  GLint read_ = getInteger(GL_READ_FRAMEBUFFER_BINDING);
  GLint draw_ = getInteger(GL_DRAW_FRAMEBUFFER_BINDING);
  GLint buffer_ = GL_NONE;
};

GLint attachmentValue(GLenum attachment, GLenum name) {
  GLint value = 0;
  glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, attachment, name, &value);
  return value;
}

// Returns whether the read buffer has 10 bits a colour, and not 8 or fewer. Throws for any other depth.
bool hasTenBits(bool isGles) {
  GLenum attachment = getInteger(GL_READ_BUFFER);
  if (attachment == GL_NONE || glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error(ErrorKind::kFailed, "the OpenGL framebuffer has no colours to read");
  }
  if (!isGles && attachment == GL_BACK) attachment = GL_BACK_LEFT;
  if (!isGles && (attachment == GL_FRONT || attachment == GL_LEFT)) attachment = GL_FRONT_LEFT;
  if (attachmentValue(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) return false;
  const GLint bits = attachmentValue(attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
  if (bits > 8 && bits != 10)
    throw Error(ErrorKind::kFailed,
                "cannot keep an OpenGL framebuffer of " + std::to_string(bits) + " bits a colour exactly");
  return bits == 10;
}

}  // namespace

FramebufferReader::FramebufferReader() : isGles_(!epoxy_is_desktop_gl()) {
  if (epoxy_gl_version() < (isGles_ ? 30 : 32))
    throw Error(ErrorKind::kFailed, "reading a framebuffer needs OpenGL 3.2 or OpenGL ES 3");
}

FramebufferReader::~FramebufferReader() {
  cudaBuffer_.reset();
  if (!isCurrent()) return;
  deleteFence();
  glDeleteBuffers(1, &buffer_);
}

int FramebufferReader::cudaDevice() {
  // The vendor is checked first, because asking CUDA would initialise it for nothing.
  if (!std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).starts_with("NVIDIA")) {
    throw Error(ErrorKind::kFailed, "the OpenGL context is not on a GPU with CUDA");
  }
  return gpu::deviceOfGlContext();
}

void FramebufferReader::deleteFence() {
  if (fence_ != nullptr) glDeleteSync(static_cast<GLsync>(std::exchange(fence_, nullptr)));
}

const PictureFormat& FramebufferReader::start(int width, int height, bool window, bool forDevice) {
  std::optional<BackBufferScope> backBuffer;
  if (window) backBuffer.emplace(isGles_);
  const bool tenBits = hasTenBits(isGles_);
  if (!window && getInteger(GL_READ_FRAMEBUFFER_BINDING) != 0 &&
      getInteger(GL_READ_FRAMEBUFFER_BINDING) == getInteger(GL_DRAW_FRAMEBUFFER_BINDING) &&
      getInteger(GL_SAMPLE_BUFFERS) != 0) {
    throw Error(ErrorKind::kFailed, "a multisampled framebuffer object must be resolved first");
  }
  if (buffer_ == 0) glGenBuffers(1, &buffer_);
  const PackStateScope packState(buffer_);
  if (width != format_.width || height != format_.height) {
    cudaBuffer_.reset();
    glBufferData(GL_PIXEL_PACK_BUFFER, GLsizeiptr{4} * width * height, nullptr,
                 forDevice ? GL_STREAM_COPY : GL_STREAM_READ);
  }
  const char* name = tenBits ? (isGles_ ? "x2bgr10le" : "x2rgb10le") : (isGles_ ? "rgb0" : "bgr0");
  if (format_.layout.name != name) format_.layout = layoutOfPixelFormat(name);
  format_.width = width;
  format_.height = height;
  colourMask_ = tenBits ? 0x3fffffff : 0xffffff;
  const IdentityTransferScope transfer(isGles_);
  glReadPixels(0, 0, width, height, isGles_ ? GL_RGBA : GL_BGRA,
               tenBits ? GL_UNSIGNED_INT_2_10_10_10_REV : GL_UNSIGNED_BYTE, nullptr);
  deleteFence();
  if (!forDevice) fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  return format_;
}

bool FramebufferReader::waitForCopy(std::chrono::nanoseconds timeout) const {
  return fence_ == nullptr || glClientWaitSync(static_cast<GLsync>(fence_), GL_SYNC_FLUSH_COMMANDS_BIT,
                                               timeout.count()) != GL_TIMEOUT_EXPIRED;
}

void FramebufferReader::takeOnHost(const MutablePictureView& picture) const {
  const PackStateScope packState(buffer_);
  const auto* words = static_cast<const uint32_t*>(
      glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, GLsizeiptr{4} * format_.width * format_.height, GL_MAP_READ_BIT));
  if (words == nullptr) throw Error(ErrorKind::kFailed, "cannot read the OpenGL framebuffer");
  // OpenGL gives the bottom row first.
  for (int y = format_.height; y-- > 0; words += format_.width) {
    std::transform(words, words + format_.width, reinterpret_cast<uint32_t*>(picture.row(0, y)),
                   [mask = colourMask_](uint32_t word) { return word & mask; });
  }
  glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
}

void FramebufferReader::takeOnDevice(const MutablePictureView& picture) {
  if (!cudaBuffer_) cudaBuffer_ = gpu::shareGlBuffer(buffer_);
  cudaBuffer_->readUpright(
      picture.data[0],
      {static_cast<size_t>(picture.stride[0]), format_.rowBytes(0), static_cast<size_t>(format_.height)}, colourMask_);
}

}  // namespace rdv::capture
