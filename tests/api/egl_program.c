/* An OpenGL program that knows nothing of rdv. It finds its functions by dlsym, draws with unusual state, prints what
 * it has drawn as RGB, and fails if a swap has changed that state.
 * usage: egl_program gl|es FRAMES WIDTH HEIGHT [IDLE_SECONDS]
 * With QUIET set it prints nothing, and with ORPHAN set it ends abruptly and leaves a child to idle. With
 * READ_OTHER set, its context reads from another surface while it swaps. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(readability-identifier-naming) */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const GLenum kState[] = {
    GL_PACK_ALIGNMENT,           GL_PACK_ROW_LENGTH,          GL_PACK_SKIP_ROWS, GL_PIXEL_PACK_BUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_BUFFER,    GL_SCISSOR_TEST};
enum { kStates = sizeof kState / sizeof kState[0] };

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "egl_program: %s\n", what);
  exit(1);
}

static int number(const char* text) { return (int)strtol(text, NULL, 10); }

static EGLDisplay start(int embedded, int width, int height, EGLSurface* other) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE,
                           EGL_PBUFFER_BIT,
                           EGL_RENDERABLE_TYPE,
                           embedded ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
                           EGL_BUFFER_SIZE,
                           24,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLDeviceEXT device = NULL;
  EGLConfig config = NULL;
  EGLint count = 0;
  ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  require(eglInitialize(display, NULL, NULL) && eglBindAPI(embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
              eglChooseConfig(display, wanted, &config, 1, &count) && count == 1,
          "no EGL");
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  *other = getenv("READ_OTHER") != NULL ? eglCreatePbufferSurface(display, config, size) : surface;
  require(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version)),
          "no context");
  return display;
}

static void draw(int frame, int width, int height) {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glEnable(GL_SCISSOR_TEST);
  for (int i = 0; i < 4; ++i) {
    glScissor(i * (frame % 9 + 2), i * 3, width >> i, height >> i);
    glClearColor((float)i / 3, (float)(frame % 7) / 7, 0.3F, (float)(frame % 2));
    glClear(GL_COLOR_BUFFER_BIT);
  }
}

static void print(int width, int height) {
  unsigned char* row = malloc(4 * (size_t)width);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  if (epoxy_is_desktop_gl()) glPixelTransferf(GL_RED_SCALE, 1);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  glPixelStorei(GL_PACK_SKIP_ROWS, 0);
  for (int y = height - 1; y >= 0; --y) {
    glReadPixels(0, y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
    for (int x = 0; x < width; ++x) fwrite(row + 4 * x, 1, 3, stdout);
  }
  free(row);
}

int main(int argc, char** argv) {
  require(argc >= 5, "wrong usage");
  const int width = number(argv[3]);
  const int height = number(argv[4]);
  EGLSurface other = NULL;
  EGLDisplay display = start(strcmp(argv[1], "es") == 0, width, height, &other);
  EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
  GLuint buffer = 0;
  GLuint framebuffer = 0;
  glGenBuffers(1, &buffer);
  glGenFramebuffers(1, &framebuffer);
  for (int frame = 0; frame < number(argv[2]); ++frame) {
    GLint before[kStates];
    GLint after[kStates];
    draw(frame, width, height);
    if (getenv("QUIET") == NULL) print(width, height);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (epoxy_is_desktop_gl()) glPixelTransferf(GL_RED_SCALE, 0.5F);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glPixelStorei(GL_PACK_ROW_LENGTH, 5000);
    glPixelStorei(GL_PACK_SKIP_ROWS, 2);
    for (int i = 0; i < kStates; ++i) glGetIntegerv(kState[i], &before[i]);
    if (other != surface) eglMakeCurrent(display, surface, other, eglGetCurrentContext());
    require(eglSwapBuffers(display, surface), "cannot swap");
    require(eglGetCurrentSurface(EGL_READ) == other, "the read surface has changed");
    if (other != surface) eglMakeCurrent(display, surface, surface, eglGetCurrentContext());
    for (int i = 0; i < kStates; ++i) glGetIntegerv(kState[i], &after[i]);
    require(memcmp(before, after, sizeof before) == 0 && glGetError() == GL_NO_ERROR, "the state has changed");
  }
  fflush(stdout);
  if (argc > 5 && getenv("ORPHAN") != NULL && fork() != 0) _exit(0);
  if (argc > 5) sleep(number(argv[5]));
  if (getenv("ORPHAN") != NULL) _exit(0);
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
  return 0;
}
