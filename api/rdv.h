/* librdv writes and reads the frames of .rdv files: lossless recordings of screens.
 *
 * A handle may be used from any thread, but from one at a time. Every call leaves the thread's CUDA context and device
 * as they were. A program built against this header keeps working with every later librdv.so.0: structures grow only at
 * their ends, and options only in number. */
#ifndef RDV_H
#define RDV_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum rdv_status {
  RDV_OK = 0,
  RDV_FAILED = 1,  /* could not read, write or run */
  RDV_INVALID = 2, /* the call makes no sense; nothing has changed */
  RDV_DAMAGED = 3  /* the data is damaged or cut short */
} rdv_status;

/* The cause of this thread's last failure, in one line. It lasts until the thread's next failure. */
const char* rdv_last_error(void);
/* Such as "0.1.0". */
const char* rdv_version(void);

enum rdv_frame_flags {
  RDV_ON_DEVICE = 1, /* the planes are in CUDA device memory */
  RDV_TIMED = 2,     /* `time` is set; without this, a frame starts where the one before ends */
  RDV_KEY = 4,       /* a key frame, from which decoding can start */
  RDV_GL_SWAP = 8    /* for rdv_writer_write_gl: read the window's back buffer, whatever is bound */
};

/* Start with `rdv_frame frame = RDV_FRAME_INIT;`. */
typedef struct rdv_frame {
  size_t struct_size;
  uint32_t flags;
  int32_t width;
  int32_t height;
  const char* pix_fmt; /* as FFmpeg names and arranges it: "bgr0", "rgba", "rgb24", "yuv420p"... */
  void* planes[4];
  ptrdiff_t strides[4]; /* bytes from one row to the next; in host memory they may be negative */
  int64_t time;         /* in ticks */
  int64_t duration;     /* in ticks; a writer takes 0 for 1 */
} rdv_frame;

/* clang-format off */
#define RDV_FRAME_INIT {sizeof(rdv_frame), 0, 0, 0, NULL, {NULL, NULL, NULL, NULL}, {0, 0, 0, 0}, 0, 0}
/* clang-format on */

/* Returns the bytes that a frame of this size and pixel format takes without gaps, or 0 for a failure. If `block` is
 * not NULL, it also points the planes and strides into it. */
size_t rdv_frame_lay_out(rdv_frame* frame, void* block);

/* Writing ------------------------------------------------------------------------------------------------------------
 *
 * `options` is NULL, or words such as "codec=rle rate=60" with spaces between:
 *
 *   codec=screen|rdvideo|dpcm-gr|diff-index|rle
 *   effort=fast|default|max
 *   rate=30                    ticks a second, such as 60, 30000/1001 or 1000
 *   keyint=TIME                a key frame at least this often; by default every ten minutes if the picture changes
 *   device=auto|cpu|cuda[:N]   auto encodes where the first frame is
 *   threads=N
 *   overwrite=0|1
 *
 * Frames are copied before a call returns, and encoded on other threads; a call waits if those are behind. So a failure
 * may come out of a later call. The file is handed to the system twice a second, so a crash loses little. A writer
 * that is still open when the program exits is finished then. */
typedef struct rdv_writer rdv_writer;

/* The file is made with the first frame, and a new one has mode 0600. With overwrite=1 an existing file stays as it is
 * until that frame is on the disk, and passes its owner and permissions on. One that is being recorded is refused. */
rdv_status rdv_writer_open(rdv_writer** writer, const char* path, const char* options);
/* To a file, a pipe or a socket. The caller keeps the descriptor, and may close it at once. */
rdv_status rdv_writer_open_fd(rdv_writer** writer, int fd, const char* options);

/* The size and the pixel format may change from frame to frame. Work on device memory must be complete. */
rdv_status rdv_writer_write(rdv_writer* writer, const rdv_frame* frame);
/* The last picture again, at almost no cost. Only the flags and the times of `frame` count; it may be NULL. */
rdv_status rdv_writer_repeat(rdv_writer* writer, const rdv_frame* frame);

/* Writes the lower left `width` by `height` pixels of the current OpenGL context's read framebuffer, upright and
 * without alpha, and leaves the context's state as it was. On an NVIDIA GPU the pixels never visit the host. Elsewhere
 * they are read back while the program goes on, and collected by the next call that writes or closes. */
rdv_status rdv_writer_write_gl(rdv_writer* writer, const rdv_frame* frame);
/* Collects them now, if they arrive within that many nanoseconds; -1 waits. Call it before another context is made
 * current, or the frame is lost. */
rdv_status rdv_writer_collect_gl(rdv_writer* writer, int64_t patience);
/* Also gives up the writer's OpenGL objects. Call it before a context that was written from is destroyed. */
rdv_status rdv_writer_release_gl(rdv_writer* writer);

/* "cpu" or "cuda:N", or "" before the first frame. It lasts as long as the writer. */
const char* rdv_writer_device(const rdv_writer* writer);
/* Finishes and syncs the file and frees the writer, whatever the result. Without a frame it fails, and no file has
 * been made or changed. NULL is allowed. */
rdv_status rdv_writer_close(rdv_writer* writer);

/* Reading ------------------------------------------------------------------------------------------------------------
 *
 *   device=auto|cpu|cuda[:N]   auto decodes where the frame is wanted
 *   threads=N
 *   max-memory=4G              the most that a decoder may allocate */
typedef struct rdv_reader rdv_reader;

/* Start with `rdv_info info = RDV_INFO_INIT;`. */
typedef struct rdv_info {
  size_t struct_size;
  int64_t frames;
  double seconds;
  int32_t finished; /* 0 if the end of the file is missing or damaged */
} rdv_info;

/* clang-format off */
#define RDV_INFO_INIT {sizeof(rdv_info), 0, 0, 0}
/* clang-format on */

/* An unfinished or damaged file opens too, and gives the frames that are whole. */
rdv_status rdv_reader_open(rdv_reader** reader, const char* path, const char* options);
rdv_status rdv_reader_info(const rdv_reader* reader, rdv_info* info);
/* Sets the width, the height and the pixel format of a frame, counted from 0, without decoding. The name lasts as long
 * as the reader. `tick`, unless NULL, gets the seconds of that frame's ticks. */
rdv_status rdv_reader_describe(const rdv_reader* reader, int64_t number, rdv_frame* frame, double* tick);
/* Decodes a frame into the planes, checks its digest, and sets its times and RDV_KEY. The size must be the frame's own.
 * The pixel format may be any that holds its pixels exactly. Reading in order is fastest. */
rdv_status rdv_reader_read(rdv_reader* reader, int64_t number, rdv_frame* frame);
/* NULL is allowed. */
void rdv_reader_close(rdv_reader* reader);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
