/* Draws a growing bar with OpenGL, without a window, and writes each frame from the framebuffer.
 * usage: write_gl OUT.rdv */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <rdv.h>
#include <stdio.h>
#include <stdlib.h>

enum { kWidth = 320, kHeight = 240 };

static void check(rdv_status status) {
  if (status == RDV_OK) return;
  fprintf(stderr, "%s\n", rdv_last_error());
  exit((int)status);
}

/* Makes an EGL context without a window current, and binds a framebuffer to draw into. Returns 0 if that fails. */
static int startGl(void) {
  const PFNEGLQUERYDEVICESEXTPROC queryDevices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  EGLDeviceEXT device = NULL;
  EGLint count = 0;
  GLuint framebuffer = 0;
  GLuint colours = 0;
  if (queryDevices == NULL || !queryDevices(1, &device, &count) || count == 0) return 0;
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
  if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return 0;
  glGenRenderbuffers(1, &colours);
  glBindRenderbuffer(GL_RENDERBUFFER, colours);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, kWidth, kHeight);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours);
  return 1;
}

int main(int argc, char** argv) {
  rdv_writer* writer = NULL;
  rdv_frame frame = RDV_FRAME_INIT;
  if (argc != 2) return 2;
  if (!startGl()) {
    fprintf(stderr, "cannot start OpenGL\n");
    return 1;
  }
  frame.width = kWidth;
  frame.height = kHeight;

  check(rdv_writer_open(&writer, argv[1], "rate=60"));
  glClearColor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST);
  glClearColor(1, 1, 0, 1);
  for (int number = 0; number < 60; ++number) {
    glScissor(0, 0, 5 * number, 20);
    glClear(GL_COLOR_BUFFER_BIT);
    check(rdv_writer_write_gl(writer, &frame));
  }
  printf("encoded on %s\n", rdv_writer_device(writer));
  check(rdv_writer_close(writer)); /* The context must still be current. */
  return 0;
}
