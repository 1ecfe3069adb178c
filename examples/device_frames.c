/* Re-encodes a recording of 8-bit RGB with another codec, without its pixels leaving the GPU.
 * usage: device_frames IN.rdv OUT.rdv */
#include <cuda_runtime_api.h>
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
  rdv_writer* writer = NULL;
  rdv_info info = RDV_INFO_INIT;
  rdv_frame frame = RDV_FRAME_INIT;
  void* pixels = NULL;
  double tick = 0; /* the unit of the frames' times, in seconds */
  char options[64];
  if (argc != 3) return 2;

  check(rdv_reader_open(&reader, argv[1], NULL));
  check(rdv_reader_info(reader, &info));
  check(rdv_reader_describe(reader, 0, &frame, &tick));
  frame.pix_fmt = "bgr0"; /* 8-bit RGB is stored like this, so it needs no repacking on the host. */
  frame.flags = RDV_ON_DEVICE;
  if (cudaMalloc(&pixels, rdv_frame_lay_out(&frame, NULL)) != cudaSuccess) {
    fprintf(stderr, "cannot allocate device memory\n");
    return 1;
  }
  rdv_frame_lay_out(&frame, pixels);

  snprintf(options, sizeof options, "codec=rdvideo rate=%f", 1 / tick);
  check(rdv_writer_open(&writer, argv[2], options));
  for (int64_t number = 0; number < info.frames; ++number) {
    check(rdv_reader_read(reader, number, &frame));
    /* Run your own kernels on the pixels here, and wait for them to finish. */
    check(rdv_writer_write(writer, &frame));
  }
  printf("%lld frames on %s\n", (long long)info.frames, rdv_writer_device(writer));
  check(rdv_writer_close(writer));
  rdv_reader_close(reader);
  cudaFree(pixels);
  return 0;
}
