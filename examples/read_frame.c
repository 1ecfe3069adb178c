/* Prints one frame as a PPM image.
 * usage: read_frame IN.rdv NUMBER >frame.ppm */
#include <rdv.h>
#include <stdio.h>
#include <stdlib.h>

static void check(rdv_status status) {
  if (status == RDV_OK) return;
  fprintf(stderr, "%s\n", rdv_last_error());
  exit((int)status);
}

int main(int argc, char** argv) {
  rdv_reader* reader = NULL;
  rdv_frame frame = RDV_FRAME_INIT;
  if (argc != 3) return 2;
  const int64_t number = strtoll(argv[2], NULL, 10);

  check(rdv_reader_open(&reader, argv[1], NULL));
  check(rdv_reader_describe(reader, number, &frame, NULL));
  frame.pix_fmt = "rgb24"; /* This format holds any 8-bit RGB without alpha. */
  /* The first call only gives the size. The second points the frame into the memory. */
  const size_t bytes = rdv_frame_lay_out(&frame, NULL);
  void* pixels = malloc(bytes);
  rdv_frame_lay_out(&frame, pixels);
  check(rdv_reader_read(reader, number, &frame));

  printf("P6\n%d %d\n255\n", frame.width, frame.height);
  fwrite(pixels, 1, bytes, stdout);
  free(pixels);
  rdv_reader_close(reader);
  return 0;
}
