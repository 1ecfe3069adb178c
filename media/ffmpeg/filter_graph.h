// Wraps libavfilter, for converting pixel formats and for changing the tempo of audio.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "media/ffmpeg/av.h"

struct AVFilterContext;
struct AVFilterGraph;

namespace rdv {

// Runs a graph of filters that starts at one or more buffer sources and ends at one buffer sink.
class FilterGraph {
 public:
  // `text` describes the graph in FFmpeg's syntax. All methods report errors as "cannot ACTION: REASON".
  FilterGraph(const std::string& text, int threads, std::string action);

  // Returns the text of a buffer source that accepts video or audio frames like this one.
  static std::string bufferSourceFor(const AVFrame& frame, AVRational timeBase);

  // Adds a reference to the frame to one input, or ends that input if `frame` is null. Inputs are numbered in the order
  // of the text.
  void push(const AVFrame* frame, size_t input = 0);
  // Returns the next filtered frame, or null if none is ready.
  av::Owned<AVFrame> pull();

 private:
  std::string action_;
  std::unique_ptr<AVFilterGraph, void (*)(AVFilterGraph*)> graph_;
  std::vector<AVFilterContext*> sources_;
  AVFilterContext* sink_ = nullptr;
};

}  // namespace rdv
