/* Shows a green window without a background under a red one, and prints the green one's ID. It takes that many
 * milliseconds to repaint.
 * usage: covered_window MILLISECONDS */
#include <X11/Xlib.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  Display* display = XOpenDisplay(NULL);
  if (argc != 2 || display == NULL) return 1;
  const Window root = DefaultRootWindow(display);
  const Window green = XCreateWindow(display, root, 0, 0, 16, 8, 0, CopyFromParent, InputOutput, NULL, 0, NULL);
  XSelectInput(display, green, ExposureMask);
  XMapWindow(display, green);
  XMapRaised(display, XCreateSimpleWindow(display, root, 8, 0, 40, 40, 0, 0, 0xff0000));
  XGCValues values = {.foreground = 0x00ff00};
  GC brush = XCreateGC(display, green, GCForeground, &values);
  for (int first = 1;; first = 0) {
    XEvent event;
    XNextEvent(display, &event);
    if (!first) poll(NULL, 0, (int)strtol(argv[1], NULL, 10));
    XFillRectangle(display, green, brush, 0, 0, 100, 100);
    XSync(display, False);
    if (first) printf("%lu\n", green);
    fflush(stdout);
  }
}
