#include "media/av.h"

extern "C" {
#include <libavutil/cpu.h>
}

#include <fmt/core.h>

#include <cstring>

#include "core/error.h"

namespace rdv::av {
namespace {

std::optional<DisplayMatrix> matrixFrom(const uint8_t* data, size_t size) {
  DisplayMatrix matrix{};
  if (data == nullptr || size < sizeof matrix) return std::nullopt;
  std::memcpy(matrix.data(), data, sizeof matrix);
  return matrix;
}

// Our own blocks are page-aligned and on huge pages.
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
  if (result < 0) throw Error(Fault::kFailed, fmt::format("cannot {}: {}", action, errorText(result)));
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
    throw Error(Fault::kFailed, fmt::format("this FFmpeg has no pixel format '{}'", name));
  }
  return format;
}

bool impliesFullRange(std::string_view pixelFormat) { return pixelFormat.starts_with("yuvj"); }

int threadCount(int asked) { return asked > 0 ? asked : av_cpu_count(); }

int64_t durationOf(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

bool isCropped([[maybe_unused]] const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
  return av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                                 AV_PKT_DATA_FRAME_CROPPING) != nullptr;
#else
  return false;
#endif
}

std::optional<DisplayMatrix> displayMatrixOf(const AVStream& stream) {
#if RDV_CODED_SIDE_DATA
  const AVPacketSideData* side = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return side == nullptr ? std::nullopt : matrixFrom(side->data, side->size);
#else
  size_t size = 0;
  const uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
  return matrixFrom(data, size);
#endif
}

std::optional<DisplayMatrix> displayMatrixOf(const AVFrame& frame) {
  const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  return side == nullptr ? std::nullopt : matrixFrom(side->data, side->size);
}

void setDisplayMatrix(AVStream& stream, const DisplayMatrix& matrix) {
#if RDV_CODED_SIDE_DATA
  uint8_t* data =
      allocated(av_packet_side_data_new(&stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data,
                                        AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix, 0))
          ->data;
#else
  uint8_t* data = allocated(av_stream_new_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix));
#endif
  std::memcpy(data, matrix.data(), sizeof matrix);
}

Owned<AVCodecContext> makeDecoder(const AVCodec* codec, const AVCodecParameters& parameters, AVRational timeBase) {
  if (codec == nullptr) {
    throw Error(Fault::kFailed,
                fmt::format("this FFmpeg has no decoder for the codec '{}'", avcodec_get_name(parameters.codec_id)));
  }
  Owned<AVCodecContext> decoder = own(avcodec_alloc_context3(codec));
  check(avcodec_parameters_to_context(decoder.get(), &parameters), "set up the decoder");
  decoder->pkt_timebase = timeBase;
  return decoder;
}

void encode(AVCodecContext& encoder, const AVFrame* frame, AVPacket& packet,
            const std::function<void(AVPacket&)>& take) {
  check(avcodec_send_frame(&encoder, frame), "encode a frame");
  for (;;) {
    const int result = avcodec_receive_packet(&encoder, &packet);
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    check(result, "encode a frame");
    take(packet);
  }
}

std::string layoutText(const AVChannelLayout& layout) {
  std::array<char, 512> text{};
  return av_channel_layout_describe(&layout, text.data(), text.size()) > 0 ? text.data() : "";
}

Owned<AVCodecContext> makeEncoder(const std::string& name) {
  const AVCodec* encoder = avcodec_find_encoder_by_name(name.c_str());
  if (encoder == nullptr) throw Error(Fault::kFailed, fmt::format("this FFmpeg has no encoder '{}'", name));
  return own(avcodec_alloc_context3(encoder));
}

Owned<AVFrame> makeSoundFrame(AVSampleFormat format, int rate, int channels) {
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
  std::unique_ptr<uint8_t, decltype(&av_free)> buffer(static_cast<uint8_t*>(allocated(av_malloc(kIoBufferBytes))),
                                                      av_free);
  Owned<AVIOContext> io =
      own(avio_alloc_context(buffer.get(), kIoBufferBytes, write != nullptr ? 1 : 0, owner, read, write, seek));
  std::ignore = buffer.release();
  return io;
}

}  // namespace rdv::av
