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

// Owners of FFmpeg's handles, and the calls that differ between its versions. For this folder only.
namespace rdv::av {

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

// FFmpeg's allocators report failure by a null pointer.
template <class Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}
template <class Handle>
Owned<Handle> own(Handle* handle) {
  return Owned<Handle>(allocated(handle));
}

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
// Passes on a result that is not negative, and throws ErrorKind::kFailed, "cannot ACTION: REASON", for one that is.
int check(int result, std::string_view action);

constexpr Rational fromAv(AVRational value) { return {value.num, value.den}; }
constexpr AVRational toAv(Rational value) { return {value.num, value.den}; }
constexpr bool positive(AVRational value) { return value.num > 0 && value.den > 0; }

Tags tagsOf(const AVDictionary* dictionary);
void addTags(AVDictionary** dictionary, const Tags& tags);

AVPixelFormat pixelFormatNamed(const std::string& name);
// Whether the format itself implies the full range, as the "yuvj" ones do.
bool impliesFullRange(std::string_view pixelFormat);
int threadCount(int asked);
int64_t durationOf(const AVFrame& frame);
bool canDecode(const std::string& codec);
bool isCoverArt(const AVStream& stream);

// Whether FFmpeg reads and writes the edges that a container asks players to cut off.
inline constexpr bool kStoresCropping = LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100);
using DisplayMatrix = std::array<int32_t, 9>;
std::span<const AVPacketSideData> sideDataIn(const AVStream& stream);
// Returns the space for it, or null.
uint8_t* newSideData(AVStream& stream, AVPacketSideDataType type, size_t size);

FieldOrder fromAv(AVFieldOrder order);
// These use FFmpeg's words, such as "tt". An order that is unknown has an empty one.
const char* fieldOrderName(AVFieldOrder order);
AVFieldOrder fieldOrderNamed(std::string_view name);
// A frame that is not marked as interlaced is progressive.
FieldOrder fieldOrderOf(const AVFrame& frame);
void setFieldOrder(AVFrame& frame, FieldOrder order);

// A decoder that is set up but not yet open.
Owned<AVCodecContext> makeDecoder(const AVCodec* codec, const AVCodecParameters& parameters, AVRational timeBase);

// Passes on the packets that a frame, or the end (null), yields. `packet` is the space for them.
void encode(AVCodecContext& encoder, const AVFrame* frame, AVPacket& packet,
            const std::function<void(AVPacket&)>& take);

// Such as "stereo"; empty if it has no name.
std::string layoutText(const AVChannelLayout& layout);
// Throws ErrorKind::kFailed if this FFmpeg lacks it.
Owned<AVCodecContext> makeEncoder(const std::string& name);

// In the usual layout for that many channels, and without samples.
Owned<AVFrame> makeSoundFrame(AVSampleFormat format, int rate, int channels);

// Recycled buffers with the padding that codecs want after `bytes`.
Owned<AVBufferPool> makeFramePool(size_t bytes);

inline constexpr size_t kIoBufferBytes = size_t{32} << 10;
#if LIBAVFORMAT_VERSION_MAJOR >= 61
using WrittenByte = const uint8_t;
#else
using WrittenByte = uint8_t;
#endif
using ReadCallback = int (*)(void* owner, uint8_t* to, int size);
using WriteCallback = int (*)(void* owner, WrittenByte* from, int size);
using SeekCallback = int64_t (*)(void* owner, int64_t offset, int whence);
// Give it a way to read or a way to write; `seek` is null for a pipe.
Owned<AVIOContext> makeIo(void* owner, ReadCallback read, WriteCallback write, SeekCallback seek);

}  // namespace rdv::av
