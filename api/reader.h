#pragma once

#include "api/arguments.h"
#include "core/parallel.h"
#include "pipeline/frame_reader.h"

namespace rdv::api {

// Does the work of the rdv_reader calls.
class Reader {
 public:
  Reader(const std::string& path, const char* options);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  [[nodiscard]] const FrameReader& file() const { return file_; }
  void read(int64_t number, rdv_frame& frame);

 private:
  RuntimeOptions resources_;
  ThreadArena arena_;
  FrameReader file_;
  Planes planes_;
  CudaIndex device_;  // of the last decoder that ran on a GPU
};

}  // namespace rdv::api
