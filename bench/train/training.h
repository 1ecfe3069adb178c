#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "platform/files/file_io.h"
#include "platform/threads/worker_pool.h"
#include "stream/stream_decoder.h"

// What the programs that train a codec's start values have in common.
namespace rdv {

// Calls `use` with each frame of the recording that is not a repeat.
inline void forEachPicture(const std::string& path, const std::function<void(const Frame&)>& use) {
  struct Pictures final : Consumer {
    explicit Pictures(const std::function<void(const Frame&)>& sink) : use(sink) {}
    void take(const Frame& frame) override {
      if (!frame.repeat) use(frame);
    }
    void take(const TrackPacket& /*packet*/) override {}

    const std::function<void(const Frame&)>& use;
  } pictures(use);
  try {
    const Descriptor file = openRdv(path);
    FileSource source(file.get());
    StreamDecoder decoder(source, Tolerance::kStrict);
    const auto everyFrame = [](const Frame&) { return true; };
    while (decoder.decodeBatch(INT64_MAX, everyFrame, pictures)) {
    }
  } catch (Error& error) {
    error.inFile(path);
    throw;
  }
}

// Prints the text that `train` makes from the recordings on the command line, and returns the exit status.
inline int runTraining(std::string_view program, int argc, char** argv,
                       const std::function<std::string(std::span<char*> paths)>& train) {
  if (argc < 2 || std::string_view(argv[1]).starts_with("--")) {
    fmt::print(stderr, "usage: {} RECORDING.rdv... >TABLE.inc\n", program);
    return 2;
  }
  try {
    const PoolScope threads(coreCount());
    fmt::print("{}", train({argv + 1, argv + argc}));
    if (std::fflush(stdout) != 0) throw systemError("write the table", errno);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", program, error.what());
    return 1;
  }
}

}  // namespace rdv
