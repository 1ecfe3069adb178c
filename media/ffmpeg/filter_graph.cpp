#include "media/ffmpeg/filter_graph.h"

#include <fmt/format.h>

#include <span>

namespace rdv {

FilterGraph::FilterGraph(const std::string& text, int threads, std::string action)
    : action_(std::move(action)),
      graph_(av::checkAllocated(avfilter_graph_alloc()), [](AVFilterGraph* graph) { avfilter_graph_free(&graph); }) {
  graph_->nb_threads = av::threadCount(threads);
  av::check(avfilter_graph_parse_ptr(graph_.get(), text.c_str(), nullptr, nullptr, nullptr), action_);
  for (AVFilterContext* filter : std::span(graph_->filters, graph_->nb_filters)) {
    if (filter->nb_inputs == 0) sources_.push_back(filter);
    if (filter->nb_outputs == 0) sink_ = filter;
  }
  av::check(avfilter_graph_config(graph_.get(), nullptr), action_);
}

std::string FilterGraph::bufferSourceFor(const AVFrame& frame, AVRational timeBase) {
  if (frame.width > 0) {
    return fmt::format("buffer=video_size={}x{}:pix_fmt={}:pixel_aspect={}/{}:time_base={}/{}", frame.width,
                       frame.height, frame.format, frame.sample_aspect_ratio.num, frame.sample_aspect_ratio.den,
                       timeBase.num, timeBase.den);
  }
  return fmt::format("abuffer=sample_rate={}:sample_fmt={}:channel_layout='{}':time_base={}/{}", frame.sample_rate,
                     frame.format, av::layoutText(frame.ch_layout), timeBase.num, timeBase.den);
}

void FilterGraph::push(const AVFrame* frame, size_t input) {
  av::check(av_buffersrc_write_frame(sources_.at(input), frame), action_);
}

av::Owned<AVFrame> FilterGraph::pull() {
  av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  const int result = av_buffersink_get_frame(sink_, frame.get());
  if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return nullptr;
  av::check(result, action_);
  return frame;
}

}  // namespace rdv
