/* Writes three seconds of a moving square from host memory.
 * usage: write_frames OUT.rdv */
#include <rdv.h>
#include <stdio.h>
#include <string.h>

enum { kWidth = 320, kHeight = 240, kSide = 40 };

int main(int argc, char** argv) {
  static unsigned char pixels[kHeight][kWidth][3];
  rdv_writer* writer = NULL;
  rdv_frame frame = RDV_FRAME_INIT;
  if (argc != 2) return 2;

  frame.width = kWidth;
  frame.height = kHeight;
  frame.pix_fmt = "rgb24";
  rdv_frame_lay_out(&frame, pixels);

  rdv_status status = rdv_writer_open(&writer, argv[1], "rate=30");
  for (int number = 0; number < 90 && status == RDV_OK; ++number) {
    memset(pixels, 255, sizeof pixels);
    for (int y = 100; y < 100 + kSide; ++y) memset(pixels[y][3 * number], 0, kSide * sizeof pixels[0][0]);
    status = rdv_writer_write(writer, &frame);
  }
  if (status != RDV_OK) fprintf(stderr, "%s\n", rdv_last_error());
  /* The writer is closed after a failure too. Closing finishes the file, so it can fail as well. */
  if (rdv_writer_close(writer) != RDV_OK && status == RDV_OK) {
    fprintf(stderr, "%s\n", rdv_last_error());
    return 1;
  }
  return (int)status;
}
