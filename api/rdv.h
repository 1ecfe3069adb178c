/* librdv writes and reads the frames of .rdv files: lossless recordings of screens.
 *
 * A handle may be used from any thread, but from one at a time. Every call leaves the thread's CUDA context and device
 * as they were. A program built against this header keeps working with every later librdv.so.0: structures grow only at
 * their ends, and options are only ever added.
 *
 * A child of fork() may open handles of its own, and may go on with a reader that no thread was using at the fork().
 * A writer stays with the process that opened it, and its calls give RDV_INVALID in a child. */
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
  RDV_FAILED = 1,  /* Something could not be read, written or run. */
  RDV_INVALID = 2, /* The call makes no sense, and has changed nothing. */
  RDV_DAMAGED = 3, /* The data is damaged or cut short. */
  RDV_END = 4      /* There are no more packets. Only rdv_reader_read_packet returns this. */
} rdv_status;

/* Returns the cause of this thread's last failure, in one line. The text lasts until the thread's next failure. */
const char* rdv_last_error(void);
/* Returns the version of the library, such as "0.1.0". */
const char* rdv_version(void);

enum rdv_frame_flags {
  RDV_ON_DEVICE = 1, /* The planes are in CUDA device memory. */
  RDV_TIMED = 2,     /* `time` is set. Without this flag, a frame starts where the one before ends. */
  RDV_KEY = 4,       /* This is a key frame, from which decoding can start. */
  RDV_GL_SWAP = 8,   /* rdv_writer_write_gl reads the window's back buffer, whatever is bound. */
  RDV_CONVERT = 16   /* A reader converts to 8-bit RGB even if that is not exact. Writers ignore this flag. */
};

/* Describes one frame, whose pixels the caller owns. Start with `rdv_frame frame = RDV_FRAME_INIT;`. */
typedef struct rdv_frame {
  size_t struct_size;
  uint32_t flags;
  int32_t width;
  int32_t height;
  const char* pix_fmt; /* as FFmpeg names and arranges it: "bgr0", "rgba", "rgb24", "yuv420p"... */
  void* planes[4];
  ptrdiff_t strides[4]; /* bytes from one row to the next; in host memory they may be negative */
  int64_t time;         /* in ticks */
  int64_t duration;     /* in ticks; a writer treats 0 as 1 */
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
 *   codec=screen|rdvideo|dpcm-gr|diff-index|rle|archive
 *   effort=fast|default|max
 *   rate=30                    ticks a second, such as 60, 30000/1001 or 1000
 *   keyint=TIME                a key frame at least this often, such as 10 (seconds), 500ms or 2m; by default every
 *                              ten minutes if the picture changes
 *   seek-time=TIME             one core gets from a key frame to any frame of its group in about this time
 *   device=auto|cpu|cuda[:N]   auto encodes where the first frame is; archive runs only on the CPU, and refuses cuda
 *   threads=N
 *   overwrite=0|1
 *
 * Frames are copied before a call returns, and encoded on other threads; a call waits if those are behind. So a failure
 * may come out of a later call. The file is handed to the system twice a second, so a crash loses little. A writer
 * that is still open when the program exits is finished then. */
typedef struct rdv_writer rdv_writer;

/* Opens a writer for a path. The file is created with the first frame, and a new file has mode 0600. With overwrite=1,
 * an existing file stays as it is until that frame is on the disk, and the new file takes over its owner and
 * permissions. A file that is being recorded is refused. */
rdv_status rdv_writer_open(rdv_writer** writer, const char* path, const char* options);
/* Opens a writer for a file, a pipe or a socket. It duplicates the descriptor, so the caller may close it at once. */
rdv_status rdv_writer_open_fd(rdv_writer** writer, int fd, const char* options);

/* Adds a frame. The size and the pixel format may change from frame to frame. If the planes are in device memory, all
 * GPU work that writes to them must have ended. */
rdv_status rdv_writer_write(rdv_writer* writer, const rdv_frame* frame);
/* Adds the last picture again, at almost no cost. Only the flags and the times of `frame` count. It may be NULL. */
rdv_status rdv_writer_repeat(rdv_writer* writer, const rdv_frame* frame);

/* Writes the lower left `width` by `height` pixels of the current OpenGL context's read framebuffer, upright and
 * without alpha, and leaves the context's state as it was. On an NVIDIA GPU the pixels never visit the host. Elsewhere
 * they are read back while the program goes on, and collected by the next call that writes or closes. */
rdv_status rdv_writer_write_gl(rdv_writer* writer, const rdv_frame* frame);
/* Collects the pixels of the last rdv_writer_write_gl, if they arrive within `timeout` nanoseconds. With -1 it waits
 * for them. Call it before another context is made current, or the frame is lost. */
rdv_status rdv_writer_collect_gl(rdv_writer* writer, int64_t timeout);
/* Collects those pixels, and frees the writer's OpenGL objects. Call it before you destroy a context from which frames
 * were written. */
rdv_status rdv_writer_release_gl(rdv_writer* writer);

/* Returns the device that encodes, as "cpu" or "cuda:N", or "" before the first frame. The text lasts as long as the
 * writer. */
const char* rdv_writer_device(const rdv_writer* writer);
/* Returns why device=auto or rdv_writer_write_gl fell back from a GPU to the CPU, or "" if neither did. The text lasts
 * until the next call on the writer. */
const char* rdv_writer_gpu_fallback(const rdv_writer* writer);

/* Finishes and syncs the file and frees the writer, whatever the result. It fails if no frame was written, and no
 * file has then been created or changed. The writer may be NULL. In a forked child it does nothing, and fails. */
rdv_status rdv_writer_close(rdv_writer* writer);

/* Reading ------------------------------------------------------------------------------------------------------------
 *
 * `options` has the same form as for writing:
 *
 *   device=auto|cpu|cuda[:N]   auto decodes where the frame is wanted; archive runs only on the CPU, and refuses cuda
 *   threads=N
 *   max-memory=4G              the most that a decoder may allocate */
typedef struct rdv_reader rdv_reader;

/* An entry of a list of tags. The list ends with an entry whose name is NULL. */
typedef struct rdv_tag {
  const char* name;
  const char* value;
} rdv_tag;

/* Describes a file as a whole. Start with `rdv_info info = RDV_INFO_INIT;`. */
typedef struct rdv_info {
  size_t struct_size;
  int64_t frames;
  double seconds;
  int32_t finished;          /* 0 if the end of the file is missing or damaged */
  const rdv_tag* tags;       /* the file's tags, such as "title"; both lists last as long as the reader */
  const rdv_tag* video_tags; /* the video stream's tags */
  int32_t tracks;            /* how many streams there are beside the video */
} rdv_info;

/* clang-format off */
#define RDV_INFO_INIT {sizeof(rdv_info), 0, 0, 0, NULL, NULL, 0}
/* clang-format on */

/* Opens a file for reading. An unfinished or damaged file opens too, and its intact frames can be read. */
rdv_status rdv_reader_open(rdv_reader** reader, const char* path, const char* options);
/* Reads a file that lies in memory. The bytes are not copied, and must stay as they are until the reader is closed. */
rdv_status rdv_reader_open_memory(rdv_reader** reader, const void* bytes, size_t size, const char* options);

/* Copies up to `size` bytes from that offset of a file into `buffer`. It returns how many it has copied, which is 0
 * only at the end of the file, or -1 for a failure. It runs only within calls of the reader, on the caller's thread. */
typedef int64_t (*rdv_read_callback)(void* user, int64_t offset, void* buffer, size_t size);

/* Reads a file of `size` bytes through the callback, which gets `user` with every call. */
rdv_status rdv_reader_open_callback(rdv_reader** reader, rdv_read_callback read, void* user, int64_t size,
                                    const char* options);

/* Fills `info`, as far as its struct_size reaches. */
rdv_status rdv_reader_info(const rdv_reader* reader, rdv_info* info);
/* Sets the width, the height and the pixel format of a frame, counted from 0, without decoding. The format's name lasts
 * as long as the reader. Unless `tick` is NULL, it gets the length of one of that frame's ticks, in seconds. */
rdv_status rdv_reader_describe(const rdv_reader* reader, int64_t number, rdv_frame* frame, double* tick);
/* Decodes a frame into the planes, checks its digest, and sets its times and RDV_KEY. The size must be the frame's own.
 * The pixel format may be any that holds its pixels exactly. With RDV_CONVERT it may also be "rgb24", "bgr24", "rgba",
 * "bgra", "rgb0" or "bgr0", whatever is stored. Reading in order is fastest. */
rdv_status rdv_reader_read(rdv_reader* reader, int64_t number, rdv_frame* frame);
/* Does the same for `count` frames, so that frames[i] gets frame numbers[i]. The numbers may come in any order and more
 * than once, and the frames since each key frame are still decoded only once. The planes must all lie in host memory,
 * or all on one device. After a failure, any of the frames may have been filled. */
rdv_status rdv_reader_read_frames(rdv_reader* reader, const int64_t* numbers, rdv_frame* frames, size_t count);
/* Does the same across files, so that frames[i] gets frame numbers[i] of readers[i]. A reader may come more than once.
 * Both calls decode the frames of different key frames side by side, on the threads of the first reader or on the GPU.
 * The decoders that do so are kept until all those readers are closed. */
rdv_status rdv_read_frames(rdv_reader* const* readers, const int64_t* numbers, rdv_frame* frames, size_t count);

/* Finds the frame that shows at that time, without decoding. The time counts from the first frame, and must be less
 * than the `seconds` of rdv_info. A frame shows until the next one starts. */
rdv_status rdv_reader_frame_at(rdv_reader* reader, double seconds, int64_t* number);

/* Tracks --------------------------------------------------------------------------------------------------------------
 *
 * The streams beside the video are kept as their codecs made them, and librdv does not decode them. A time in a track's
 * ticks and a time in a frame's ticks are on the same clock. */

enum rdv_track_kind { RDV_AUDIO = 1, RDV_SUBTITLE = 2, RDV_VIDEO = 3, RDV_DATA = 4, RDV_ATTACHMENT = 5 };

/* Describes a track. Start with `rdv_track track = RDV_TRACK_INIT;`. What it points to lasts as long as the reader. */
typedef struct rdv_track {
  size_t struct_size;
  int32_t kind;      /* an rdv_track_kind, or a higher number in a file from a later version */
  const char* codec; /* as FFmpeg names it: "flac", "aac", "subrip"... */
  double tick;       /* in seconds */
  const void* setup; /* the codec's global header, or the attached file */
  size_t setup_size;
  const rdv_tag* parameters; /* such as "sample_rate" */
  const rdv_tag* tags;       /* such as "language" */
} rdv_track;

/* clang-format off */
#define RDV_TRACK_INIT {sizeof(rdv_track), 0, NULL, 0, NULL, 0, NULL, NULL}
/* clang-format on */

/* Fills `track` with the description of a track. Tracks are counted from 0. */
rdv_status rdv_reader_track(const rdv_reader* reader, int32_t number, rdv_track* track);

/* This stands for a time that a packet does not have. */
#define RDV_NO_TIME INT64_MIN

enum rdv_packet_flags {
  RDV_PACKET_KEY = 1,    /* Decoding can start at this packet. */
  RDV_PACKET_DISCARD = 2 /* The decoder needs this packet, but its output is not played. */
};

/* An entry of a packet's side data, such as the samples to skip. The list ends with an entry whose name is NULL. */
typedef struct rdv_side_data {
  const char* name;
  const void* data;
  size_t size;
} rdv_side_data;

/* Holds one packet of a track. Start with `rdv_packet packet = RDV_PACKET_INIT;`. What it points to lasts
 * until the next packet is read. */
typedef struct rdv_packet {
  size_t struct_size;
  int32_t track;
  uint32_t flags;
  int64_t time; /* in the track's ticks, as are the next two */
  int64_t decode_time;
  int64_t duration;
  const void* data;
  size_t size;
  const rdv_side_data* side_data;
} rdv_packet;

/* clang-format off */
#define RDV_PACKET_INIT {sizeof(rdv_packet), 0, 0, 0, 0, 0, NULL, 0, NULL}
/* clang-format on */

/* Reads the next packet of any track in the order stored, or returns RDV_END. Packets have their own read position,
 * which reading frames does not move. Where packets may have been lost, it returns RDV_DAMAGED once, and the next call
 * goes on after the damage. */
rdv_status rdv_reader_read_packet(rdv_reader* reader, rdv_packet* packet);

/* Moves the read position of packets to the last key frame at or before `frame`. Frame 0 stands for the start of the
 * file. Sound is often stored a second or two ahead of its picture, so name a frame that much earlier than the first
 * that you need. */
rdv_status rdv_reader_seek_packets(rdv_reader* reader, int64_t frame);

/* Frees the reader, which may be NULL. */
void rdv_reader_close(rdv_reader* reader);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
