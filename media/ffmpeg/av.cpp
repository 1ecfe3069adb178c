#include "media/ffmpeg/av.h"

extern "C" {
#include <libavutil/cpu.h>
}

#include <fmt/core.h>

#include "core/error.h"

namespace rdv::av {
namespace {

// The names are in the order of AVFieldOrder.
constexpr std::array kFieldOrderNames{"", "progressive", "tt", "bb", "tb", "bt"};

// Takes frames from rdv's allocator rather than FFmpeg's, because it gives page-aligned blocks on huge pages.
AVBufferRef* allocateFrame(size_t bytes) noexcept {
  try {
    auto block = std::make_unique<Block>(allocateHost(bytes));
    const auto release = [](void* owner, uint8_t* /*data*/) {
      std::default_delete<Block>()(static_cast<Block*>(owner));
    };
    uint8_t* data = block->get();
    Block* owner = block.release();
    AVBufferRef* buffer = av_buffer_create(data, bytes, release, owner, 0);
    if (buffer == nullptr) release(owner, data);
    return buffer;
  } catch (const std::exception&) {
    return nullptr;
  }
}

}  // namespace

void Free::operator()(AVIOContext* io) const {
  av_free(io->buffer);
  avio_context_free(&io);
}

void Free::operator()(AVFormatContext* container) const {
  if (container->iformat != nullptr) {
    avformat_close_input(&container);
  } else {
    avformat_free_context(container);
  }
}

Options::Options(const Tags& values) { addTags(&dictionary_, values); }

std::string errorText(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

int check(int result, std::string_view action) {
  if (result < 0) throw Error(ErrorKind::kFailed, fmt::format("cannot {}: {}", action, errorText(result)));
  return result;
}

Tags tagsOf(const AVDictionary* dictionary) {
  Tags tags;
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    tags.emplace_back(entry->key, entry->value);
  }
  return tags;
}

void addTags(AVDictionary** dictionary, const Tags& tags) {
  for (const auto& [key, value] : tags) check(av_dict_set(dictionary, key.c_str(), value.c_str(), 0), "store a tag");
}

AVPixelFormat pixelFormatNamed(const std::string& name) {
  const AVPixelFormat format = av_get_pix_fmt(name.c_str());
  if (format == AV_PIX_FMT_NONE || (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_HWACCEL) != 0) {
    throw Error(ErrorKind::kFailed, fmt::format("this FFmpeg has no pixel format '{}'", name));
  }
  return format;
}

bool impliesFullRange(std::string_view pixelFormat) { return pixelFormat.starts_with("yuvj"); }

int threadCount(int requested) { return requested > 0 ? requested : av_cpu_count(); }

int64_t durationOf(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

bool canDecode(const std::string& codec) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get_by_name(codec.c_str());
  return descriptor != nullptr && avcodec_find_decoder(descriptor->id) != nullptr;
}

bool isCoverArt(const AVStream& stream) {
  return (stream.disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) ==
         AV_DISPOSITION_ATTACHED_PIC;
}

#if RDV_CODED_SIDE_DATA
std::span<const AVPacketSideData> sideDataEntries(const AVStream& stream) {
  return {stream.codecpar->coded_side_data, static_cast<size_t>(stream.codecpar->nb_coded_side_data)};
}

uint8_t* newSideData(AVStream& stream, AVPacketSideDataType type, size_t size) {
  const AVPacketSideData* added =
      av_packet_side_data_new(&stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data, type, size, 0);
  return added == nullptr ? nullptr : added->data;
}
#else
std::span<const AVPacketSideData> sideDataEntries(const AVStream& stream) {
  return {stream.side_data, static_cast<size_t>(stream.nb_side_data)};
}

uint8_t* newSideData(AVStream& stream, AVPacketSideDataType type, size_t size) {
  return av_stream_new_side_data(&stream, type, size);
}
#endif

FieldOrder fromAv(AVFieldOrder order) {
  if (order == AV_FIELD_PROGRESSIVE) return FieldOrder::kProgressive;
  if (order == AV_FIELD_TT || order == AV_FIELD_TB) return FieldOrder::kTopFirst;
  if (order == AV_FIELD_BB || order == AV_FIELD_BT) return FieldOrder::kBottomFirst;
  return FieldOrder::kUnknown;
}

const char* fieldOrderName(AVFieldOrder order) {
  return order < kFieldOrderNames.size() ? kFieldOrderNames[order] : "";
}

AVFieldOrder fieldOrderNamed(std::string_view name) {
  const auto* found = std::ranges::find(kFieldOrderNames, name);
  return found == kFieldOrderNames.end() ? AV_FIELD_UNKNOWN
                                         : static_cast<AVFieldOrder>(found - kFieldOrderNames.begin());
}

FieldOrder fieldOrderOf(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  const bool interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
  const bool topFirst = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
  const bool interlaced = frame.interlaced_frame != 0;
  const bool topFirst = frame.top_field_first != 0;
#endif
  if (!interlaced) return FieldOrder::kProgressive;
  return topFirst ? FieldOrder::kTopFirst : FieldOrder::kBottomFirst;
}

void setFieldOrder(AVFrame& frame, FieldOrder order) {
  const bool topFirst = order == FieldOrder::kTopFirst;
  if (!topFirst && order != FieldOrder::kBottomFirst) return;
#ifdef AV_FRAME_FLAG_INTERLACED
  frame.flags |= AV_FRAME_FLAG_INTERLACED | (topFirst ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
  frame.interlaced_frame = 1;
  frame.top_field_first = topFirst ? 1 : 0;
#endif
}

Owned<AVCodecContext> makeDecoder(const AVCodec* codec, const AVCodecParameters& parameters, AVRational timeBase) {
  if (codec == nullptr) {
    throw Error(ErrorKind::kFailed,
                fmt::format("this FFmpeg has no decoder for the codec '{}'", avcodec_get_name(parameters.codec_id)));
  }
  Owned<AVCodecContext> decoder = own(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder.get(), &parameters), "set up the decoder");
  decoder->pkt_timebase = timeBase;
  return decoder;
}

void encode(AVCodecContext& encoder, const AVFrame* frame, AVPacket& packet,
            const std::function<void(AVPacket&)>& onPacket) {
  check(avcodec_send_frame(&encoder, frame), "encode a frame");
  for (;;) {
    const int result = avcodec_receive_packet(&encoder, &packet);
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    check(result, "encode a frame");
    onPacket(packet);
  }
}

std::string layoutText(const AVChannelLayout& layout) {
  std::array<char, 512> text{};
  return av_channel_layout_describe(&layout, text.data(), text.size()) > 0 ? text.data() : "";
}

Owned<AVCodecContext> makeEncoder(const std::string& name) {
  const AVCodec* encoder = avcodec_find_encoder_by_name(name.c_str());
  if (encoder == nullptr) throw Error(ErrorKind::kFailed, fmt::format("this FFmpeg has no encoder '{}'", name));
  return own(avcodec_alloc_context3(encoder));
}

Owned<AVFrame> makeAudioFrame(AVSampleFormat format, int rate, int channels) {
  Owned<AVFrame> frame = own(av_frame_alloc());
  frame->format = format;
  frame->sample_rate = rate;
  av_channel_layout_default(&frame->ch_layout, channels);
  return frame;
}

Owned<AVBufferPool> makeFramePool(size_t bytes) {
  return own(av_buffer_pool_init(bytes + AV_INPUT_BUFFER_PADDING_SIZE, allocateFrame));
}

Owned<AVIOContext> makeIo(void* owner, ReadCallback read, WriteCallback write, SeekCallback seek) {
  // The kernel takes large writes much faster, and this size still fits the cache. Muxers flush after each packet.
  constexpr int kWriteBufferBytes = 512 << 10;
  const int bytes = write != nullptr ? kWriteBufferBytes : static_cast<int>(kIoBufferBytes);
  std::unique_ptr<uint8_t, decltype(&av_free)> buffer(static_cast<uint8_t*>(checkAllocated(av_malloc(bytes))), av_free);
  Owned<AVIOContext> io =
      own(avio_alloc_context(buffer.get(), bytes, write != nullptr ? 1 : 0, owner, read, write, seek));
  std::ignore = buffer.release();
  return io;
}

}  // namespace rdv::av
