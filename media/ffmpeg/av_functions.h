// Lists the functions of FFmpeg that rdv loads lazily. The code in media/ gets them through av.h.
//
// Only libavutil is linked. The other libraries depend on up to 200 more, and loading those takes longer than checking
// a short recording does. Measured with Debian 12's FFmpeg 5.1, dlopen takes 3 ms of CPU time for libavutil, 32 ms with
// libavformat, and 67 ms with libavdevice. A job that touches only .rdv files should not pay that.
//
// Each function is therefore shadowed in namespace rdv by a LazyFunction of the same name, which loads the library at
// the first call. Calls look as they do in any other program. A call to a function that is not listed here fails to
// link.

#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include "media/ffmpeg/lazy_function.h"

// From FFmpeg 6.1 on, a stream's side data is part of its codec parameters.
#define RDV_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100))
// From FFmpeg 7.1 on, a function lists the formats that an encoder supports.
#define RDV_SUPPORTED_CONFIG (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100))

namespace rdv {

// The library's name ends in the major version of the headers, so only a compatible library is loaded.
#define RDV_LAZY(library, major, name) \
  inline constinit decltype(lazyTypeOf(&::name)) name(library ".so." AV_STRINGIFY(major), #name)
#define RDV_AVCODEC(name) RDV_LAZY("libavcodec", LIBAVCODEC_VERSION_MAJOR, name)
#define RDV_AVFORMAT(name) RDV_LAZY("libavformat", LIBAVFORMAT_VERSION_MAJOR, name)
#define RDV_AVFILTER(name) RDV_LAZY("libavfilter", LIBAVFILTER_VERSION_MAJOR, name)
#define RDV_SWSCALE(name) RDV_LAZY("libswscale", LIBSWSCALE_VERSION_MAJOR, name)
#define RDV_SWRESAMPLE(name) RDV_LAZY("libswresample", LIBSWRESAMPLE_VERSION_MAJOR, name)

RDV_AVCODEC(av_get_exact_bits_per_sample);
RDV_AVCODEC(av_get_pcm_codec);
RDV_AVCODEC(av_new_packet);
RDV_AVCODEC(av_packet_alloc);
RDV_AVCODEC(av_packet_clone);
RDV_AVCODEC(av_packet_free);
RDV_AVCODEC(av_packet_get_side_data);
RDV_AVCODEC(av_packet_new_side_data);
RDV_AVCODEC(av_packet_side_data_name);
RDV_AVCODEC(av_packet_unref);
RDV_AVCODEC(av_parser_close);
RDV_AVCODEC(av_parser_init);
RDV_AVCODEC(av_parser_parse2);
RDV_AVCODEC(avcodec_alloc_context3);
RDV_AVCODEC(avcodec_decode_subtitle2);
RDV_AVCODEC(avcodec_descriptor_get);
RDV_AVCODEC(avcodec_descriptor_get_by_name);
RDV_AVCODEC(avcodec_encode_subtitle);
RDV_AVCODEC(avcodec_find_best_pix_fmt_of_list);
RDV_AVCODEC(avcodec_find_decoder);
RDV_AVCODEC(avcodec_find_decoder_by_name);
RDV_AVCODEC(avcodec_find_encoder_by_name);
RDV_AVCODEC(avcodec_flush_buffers);
RDV_AVCODEC(avcodec_free_context);
RDV_AVCODEC(avcodec_get_name);
RDV_AVCODEC(avcodec_open2);
RDV_AVCODEC(avcodec_parameters_alloc);
RDV_AVCODEC(avcodec_parameters_copy);
RDV_AVCODEC(avcodec_parameters_free);
RDV_AVCODEC(avcodec_parameters_from_context);
RDV_AVCODEC(avcodec_parameters_to_context);
RDV_AVCODEC(avcodec_pix_fmt_to_codec_tag);
RDV_AVCODEC(avcodec_receive_frame);
RDV_AVCODEC(avcodec_receive_packet);
RDV_AVCODEC(avcodec_send_frame);
RDV_AVCODEC(avcodec_send_packet);
RDV_AVCODEC(avcodec_version);
RDV_AVCODEC(avsubtitle_free);

RDV_AVFORMAT(av_codec_get_id);
RDV_AVFORMAT(av_codec_get_tag);
RDV_AVFORMAT(av_disposition_from_string);
RDV_AVFORMAT(av_disposition_to_string);
RDV_AVFORMAT(av_find_input_format);
RDV_AVFORMAT(av_get_frame_filename);
RDV_AVFORMAT(av_get_packet);
RDV_AVFORMAT(av_guess_format);
RDV_AVFORMAT(av_guess_frame_rate);
RDV_AVFORMAT(av_guess_sample_aspect_ratio);
RDV_AVFORMAT(av_interleaved_write_frame);
RDV_AVFORMAT(av_probe_input_buffer2);
RDV_AVFORMAT(av_read_frame);
RDV_AVFORMAT(av_write_trailer);
RDV_AVFORMAT(avformat_alloc_context);
RDV_AVFORMAT(avformat_alloc_output_context2);
RDV_AVFORMAT(avformat_close_input);
RDV_AVFORMAT(avformat_find_stream_info);
RDV_AVFORMAT(avformat_free_context);
RDV_AVFORMAT(avformat_index_get_entry);
RDV_AVFORMAT(avformat_new_stream);
RDV_AVFORMAT(avformat_open_input);
RDV_AVFORMAT(avformat_query_codec);
RDV_AVFORMAT(avformat_write_header);
RDV_AVFORMAT(avio_alloc_context);
RDV_AVFORMAT(avio_context_free);
RDV_AVFORMAT(avio_flush);
RDV_AVFORMAT(avio_seek);

RDV_AVFILTER(av_buffersink_get_frame);
RDV_AVFILTER(av_buffersrc_write_frame);
RDV_AVFILTER(avfilter_graph_alloc);
RDV_AVFILTER(avfilter_graph_config);
RDV_AVFILTER(avfilter_graph_free);
RDV_AVFILTER(avfilter_graph_parse_ptr);

RDV_SWSCALE(sws_isSupportedInput);
RDV_SWSCALE(sws_isSupportedOutput);

RDV_SWRESAMPLE(swr_alloc);
RDV_SWRESAMPLE(swr_alloc_set_opts2);
RDV_SWRESAMPLE(swr_close);
RDV_SWRESAMPLE(swr_convert);
RDV_SWRESAMPLE(swr_convert_frame);
RDV_SWRESAMPLE(swr_free);
RDV_SWRESAMPLE(swr_get_out_samples);
RDV_SWRESAMPLE(swr_init);

#if RDV_CODED_SIDE_DATA
RDV_AVCODEC(av_packet_side_data_new);
#else
RDV_AVFORMAT(av_stream_new_side_data);
#endif
#if RDV_SUPPORTED_CONFIG
RDV_AVCODEC(avcodec_get_supported_config);
#endif

}  // namespace rdv
