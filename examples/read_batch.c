/* Prints the mean brightness of the frames that show at the given times.
 * usage: read_batch FILE.rdv SECONDS... */
#include <rdv.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_FRAMES 64

static void check(rdv_status status) {
  if (status == RDV_OK) return;
  fprintf(stderr, "%s\n", rdv_last_error());
  exit(1);
}

int main(int argc, char** argv) {
  const int count = argc - 2;
  if (count < 1 || count > MAX_FRAMES) return 2;
  rdv_reader* reader = NULL;
  check(rdv_reader_open(&reader, argv[1], NULL));
  rdv_info info = RDV_INFO_INIT;
  check(rdv_reader_info(reader, &info));
  printf("%lld frames and %d other tracks\n", (long long)info.frames, (int)info.tracks);

  int64_t numbers[MAX_FRAMES];
  rdv_frame frames[MAX_FRAMES];
  for (int i = 0; i < count; ++i) {
    const rdv_frame blank = RDV_FRAME_INIT;
    frames[i] = blank;
    check(rdv_reader_frame_at(reader, strtod(argv[i + 2], NULL), &numbers[i]));
    /* The size may change within a recording. RDV_CONVERT gives RGB whatever pixel format is stored. */
    check(rdv_reader_describe(reader, numbers[i], &frames[i], NULL));
    frames[i].pix_fmt = "rgb24";
    frames[i].flags = RDV_CONVERT;
    rdv_frame_lay_out(&frames[i], malloc(rdv_frame_lay_out(&frames[i], NULL)));
  }
  check(rdv_reader_read_frames(reader, numbers, frames, (size_t)count));

  for (int i = 0; i < count; ++i) {
    const unsigned char* samples = frames[i].planes[0];
    const size_t size = rdv_frame_lay_out(&frames[i], NULL);
    double sum = 0;
    for (size_t at = 0; at < size; ++at) sum += samples[at];
    printf("frame %lld: %.0f\n", (long long)numbers[i], sum / (double)size);
    free(frames[i].planes[0]);
  }
  rdv_reader_close(reader);
  return 0;
}
