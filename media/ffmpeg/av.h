// Thin wrappers around FFmpeg's C interface, for the code in media/: owning pointers, conversion of its errors to
// exceptions, and conversions between its types and ours.
//
// The wrappers also hide the differences between FFmpeg 5.1 and 7 that several files meet. A difference that concerns
// one place, such as a bug of one muxer or a function that only some versions have, is tested in that place. Search
// media/ for "_VERSION" to find them all.

#pragma once

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/stream.h"
#include "media/ffmpeg/av_functions.h"

namespace rdv::av {

// Frees each kind of handle with FFmpeg's function for it.
struct Free {
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
  void operator()(AVBufferRef* buffer) const { av_buffer_unref(&buffer); }
  void operator()(AVBufferPool* pool) const { av_buffer_pool_uninit(&pool); }
  void operator()(AVIOContext* io) const;
  void operator()(AVFormatContext* container) const;
};
template <class Handle>
using Owned = std::unique_ptr<Handle, Free>;

// These take the result of one of FFmpeg's allocators, and throw std::bad_alloc if it is null.
template <class Handle>
Handle* checkAllocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}
template <class Handle>
Owned<Handle> own(Handle* handle) {
  return Owned<Handle>(checkAllocated(handle));
}

// Owns the AVDictionary of options that a call such as avformat_open_input consumes.
class Options {
 public:
  explicit Options(const Tags& values = {});
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { av_dict_free(&dictionary_); }

  AVDictionary** get() { return &dictionary_; }

 private:
  AVDictionary* dictionary_ = nullptr;
};

std::string errorText(int code);
// Returns `result` unless it is negative. Then it throws ErrorKind::kFailed, "cannot ACTION: REASON".
int check(int result, std::string_view action);

constexpr Rational fromAv(AVRational value) { return {value.num, value.den}; }
constexpr AVRational toAv(Rational value) { return {value.num, value.den}; }
constexpr bool isPositive(AVRational value) { return value.num > 0 && value.den > 0; }

Tags tagsOf(const AVDictionary* dictionary);
void addTags(AVDictionary** dictionary, const Tags& tags);

// Throws ErrorKind::kFailed if the name is unknown or is that of a hardware format.
AVPixelFormat pixelFormatNamed(const std::string& name);
// Returns whether the pixel format implies the full colour range, as the "yuvj" formats do.
bool impliesFullRange(std::string_view pixelFormat);
// Returns `requested`, or the number of cores if that is 0.
int threadCount(int requested);
// Returns the duration in ticks of the stream's time base, or 0 if it is unknown.
int64_t durationOf(const AVFrame& frame);
bool canDecode(const std::string& codec);
// Returns whether the stream is a single attached picture, as opposed to video or a track of thumbnails.
bool isCoverArt(const AVStream& stream);

// From version 7.1 on, FFmpeg reads and writes the crop that a container asks players to apply.
inline constexpr bool kStoresCropping = LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100);
using DisplayMatrix = std::array<int32_t, 9>;
// Returns a stream's side data, which FFmpeg 6.1 moved from the stream to its codec parameters.
std::span<const AVPacketSideData> sideDataEntries(const AVStream& stream);
// Adds an entry of `size` bytes for the caller to fill. Returns null if memory runs out.
uint8_t* newSideData(AVStream& stream, AVPacketSideDataType type, size_t size);

FieldOrder fromAv(AVFieldOrder order);
// These convert to and from FFmpeg's names, such as "tt". The name of an unknown order is empty.
const char* fieldOrderName(AVFieldOrder order);
AVFieldOrder fieldOrderNamed(std::string_view name);
// A frame that is not marked as interlaced is progressive.
FieldOrder fieldOrderOf(const AVFrame& frame);
void setFieldOrder(AVFrame& frame, FieldOrder order);

// Returns a decoder that is configured but not yet open. Throws ErrorKind::kFailed if `codec` is null.
Owned<AVCodecContext> makeDecoder(const AVCodec* codec, const AVCodecParameters& parameters, AVRational timeBase);

// Encodes a frame, or drains the encoder if `frame` is null. Each packet that results is received into `packet` and
// passed to `onPacket`.
void encode(AVCodecContext& encoder, const AVFrame* frame, AVPacket& packet,
            const std::function<void(AVPacket&)>& onPacket);

// Returns FFmpeg's description of a channel layout, such as "stereo", or an empty string if it has none.
std::string layoutText(const AVChannelLayout& layout);
// Returns an encoder that is not yet configured or open. Throws ErrorKind::kFailed if this FFmpeg lacks it.
Owned<AVCodecContext> makeEncoder(const std::string& name);

// Returns an audio frame without samples, in the default layout for that many channels.
Owned<AVFrame> makeAudioFrame(AVSampleFormat format, int rate, int channels);

// Returns a pool of buffers that hold `bytes` and the padding that FFmpeg's codecs need after them.
Owned<AVBufferPool> makeFramePool(size_t bytes);

inline constexpr size_t kIoBufferBytes = size_t{32} << 10;
// FFmpeg 7 made the buffer of the write callback const.
#if LIBAVFORMAT_VERSION_MAJOR >= 61
using WrittenByte = const uint8_t;
#else
using WrittenByte = uint8_t;
#endif
using ReadCallback = int (*)(void* owner, uint8_t* to, int size);
using WriteCallback = int (*)(void* owner, WrittenByte* from, int size);
using SeekCallback = int64_t (*)(void* owner, int64_t offset, int whence);
// Returns an I/O context that calls back with `owner`. Pass either `read` or `write`. `seek` is null for a pipe.
Owned<AVIOContext> makeIo(void* owner, ReadCallback read, WriteCallback write, SeekCallback seek);

}  // namespace rdv::av
