// Shows pictures in a Wayland window without decorations, or with an argument on the whole screen.
//
// Each line of the input names the next picture: "FILE WIDTH HEIGHT SCALE X Y W H". The file holds bgr0 pixels, and the
// last four numbers are the rectangle that is reported as changed.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wayland-client.h>
#include <xdg-shell.h>

static struct wl_compositor* compositor;
static struct wl_shm* shm;
static struct xdg_wm_base* shell;
static int configured;

static void addGlobal(void* data, struct wl_registry* registry, uint32_t id, const char* name, uint32_t version) {
  (void)data, (void)version;
  if (strcmp(name, "wl_compositor") == 0) compositor = wl_registry_bind(registry, id, &wl_compositor_interface, 4);
  if (strcmp(name, "wl_shm") == 0) shm = wl_registry_bind(registry, id, &wl_shm_interface, 1);
  if (strcmp(name, "xdg_wm_base") == 0) shell = wl_registry_bind(registry, id, &xdg_wm_base_interface, 1);
}

static void removeGlobal(void* data, struct wl_registry* registry, uint32_t id) {
  (void)data, (void)registry, (void)id;
}

static void answerPing(void* data, struct xdg_wm_base* base, uint32_t serial) {
  (void)data;
  xdg_wm_base_pong(base, serial);
}

static void configure(void* surface, struct xdg_surface* window, uint32_t serial) {
  xdg_surface_ack_configure(window, serial);
  if (configured) wl_surface_commit(surface);
  configured = 1;
}

static void showNextPicture(struct wl_surface* surface) {
  char line[512];
  char path[256];
  int width, height, scale, x, y, w, h;
  if (fgets(line, sizeof line, stdin) == NULL) exit(0);
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the tests write only small numbers.
  if (sscanf(line, "%255s %d %d %d %d %d %d %d", path, &width, &height, &scale, &x, &y, &w, &h) != 8) exit(2);
  const int file = open(path, O_RDWR);
  if (file < 0) exit(1);
  struct wl_shm_pool* pool = wl_shm_create_pool(shm, file, width * height * 4);
  wl_surface_attach(surface, wl_shm_pool_create_buffer(pool, 0, width, height, width * 4, WL_SHM_FORMAT_XRGB8888), 0,
                    0);
  wl_surface_set_buffer_scale(surface, scale);
  wl_surface_damage_buffer(surface, x, y, w, h);
  wl_surface_commit(surface);
  wl_shm_pool_destroy(pool);
  close(file);
}

int main(int argc, char** argv) {
  static const struct wl_registry_listener registryListener = {addGlobal, removeGlobal};
  static const struct xdg_wm_base_listener shellListener = {answerPing};
  static const struct xdg_surface_listener windowListener = {configure};
  (void)argv;
  struct wl_display* display = wl_display_connect(NULL);
  if (display == NULL) return 1;
  wl_registry_add_listener(wl_display_get_registry(display), &registryListener, NULL);
  wl_display_roundtrip(display);
  xdg_wm_base_add_listener(shell, &shellListener, NULL);
  struct wl_surface* surface = wl_compositor_create_surface(compositor);
  struct xdg_surface* window = xdg_wm_base_get_xdg_surface(shell, surface);
  xdg_surface_add_listener(window, &windowListener, surface);
  struct xdg_toplevel* toplevel = xdg_surface_get_toplevel(window);
  xdg_toplevel_set_title(toplevel, "picture");
  if (argc > 1) xdg_toplevel_set_fullscreen(toplevel, NULL);
  wl_surface_commit(surface);

  setvbuf(stdin, NULL, _IONBF, 0);  // A line in the buffer would not wake poll.
  for (;;) {
    wl_display_flush(display);
    struct pollfd inputs[] = {{wl_display_get_fd(display), POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    poll(inputs, configured ? 2 : 1, -1);
    if (inputs[0].revents != 0 && wl_display_dispatch(display) < 0) return 1;
    if (inputs[1].revents != 0) showNextPicture(surface);
  }
}
