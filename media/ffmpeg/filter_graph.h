#pragma once

#include <memory>
#include <string>
#include <vector>

#include "media/ffmpeg/av.h"

struct AVFilterContext;
struct AVFilterGraph;

namespace rdv {

// A graph of FFmpeg's filters that starts at one or more buffer sources and ends at one buffer sink.
class FilterGraph {
 public:
  // `text` is in FFmpeg's syntax. Errors are "cannot ACTION: REASON".
  FilterGraph(const std::string& text, int threads, std::string action);

  // The filter that takes frames like this one.
  static std::string sourceFor(const AVFrame& frame, AVRational timeBase);

  // Takes a reference to the frame; null ends that input. Inputs count in the order of the text.
  void push(const AVFrame* frame, size_t input = 0);
  // Null if no frame is ready.
  av::Owned<AVFrame> pull();
  [[nodiscard]] const AVFilterContext* sink() const { return sink_; }

 private:
  std::string action_;
  std::unique_ptr<AVFilterGraph, void (*)(AVFilterGraph*)> graph_;
  std::vector<AVFilterContext*> sources_;
  AVFilterContext* sink_ = nullptr;
};

}  // namespace rdv
