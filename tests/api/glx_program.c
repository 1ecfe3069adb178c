/* Draws green in one window while its context reads from another, which is red. It fails if a swap changes that. */
#include <epoxy/gl.h>
#include <epoxy/glx.h>

static void fill(float red, float green) {
  glClearColor(red, green, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

static Window showWindow(Display* display, const XVisualInfo* visual, int left) {
  const Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
  const Window window = XCreateWindow(display, root, left, 0, 16, 16, 0, visual->depth, InputOutput, visual->visual,
                                      CWColormap, &attributes);
  XMapWindow(display, window);
  return window;
}

int main(void) {
  Display* display = XOpenDisplay(NULL);
  int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, None};
  XVisualInfo* visual = display == NULL ? NULL : glXChooseVisual(display, DefaultScreen(display), wanted);
  if (visual == NULL) return 1;
  const Window drawn = showWindow(display, visual, 0);
  const Window other = showWindow(display, visual, 16);
  GLXContext context = glXCreateContext(display, visual, NULL, True);
  glXMakeCurrent(display, other, context);
  fill(1, 0);
  glXMakeContextCurrent(display, drawn, other, context);
  for (int frame = 0; frame < 3; ++frame) {
    fill(0, 1);
    glXSwapBuffers(display, drawn);
    if (glXGetCurrentReadDrawable() != other) return 1;
  }
  glXDestroyContext(display, context);
  return 0;
}
