// librdv's OpenGL calls, in a context that the test makes itself.

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <rdv.h>

#include <array>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

class GlWriter : public Workspace {
 protected:
  void SetUp() override {
#ifdef RDV_SANITIZED
    GTEST_SKIP() << "Mesa keeps memory that the leak check would report";
#endif
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    const std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                       EGL_NONE};
    const std::array<EGLint, 5> size{EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE};
    EGLConfig config = nullptr;
    ASSERT_TRUE(eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API) &&
                eglChooseConfig(display_, wanted.data(), &config, 1, &count));
    EGLSurface surface = eglCreatePbufferSurface(display_, config, size.data());
    ASSERT_TRUE(eglMakeCurrent(display_, surface, surface, eglCreateContext(display_, config, nullptr, nullptr)));
  }

  void TearDown() override {
    if (display_ == nullptr) return;
    eglMakeCurrent(display_, nullptr, nullptr, nullptr);
    eglTerminate(display_);
  }

 private:
  EGLDisplay display_ = nullptr;
};

TEST_F(GlWriter, TheFileIsFinishedEvenIfTheLastFrameCannotBeCollected) {
  rdv_writer* writer = nullptr;
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "device=cpu"), RDV_OK);
  rdv_frame frame = RDV_FRAME_INIT;
  frame.width = frame.height = 8;
  for (int i = 0; i < 3; ++i) ASSERT_EQ(rdv_writer_write_gl(writer, &frame), RDV_OK) << rdv_last_error();
  // The writer's buffer is the context's first. It cannot be mapped while we have it mapped.
  glBindBuffer(GL_COPY_READ_BUFFER, 1);
  ASSERT_NE(glMapBufferRange(GL_COPY_READ_BUFFER, 0, 1, GL_MAP_READ_BIT), nullptr);
  EXPECT_EQ(rdv_writer_close(writer), RDV_FAILED);
  EXPECT_THAT(rdv_last_error(), testing::HasSubstr("cannot read the OpenGL framebuffer"));
  EXPECT_EQ(valueIn(ok("rdvdec --verify --json a.rdv"), "frames"), "2");
}

}  // namespace
}  // namespace rdv::test
