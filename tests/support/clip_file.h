#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "stream/stream_encoder.h"
#include "stream/stream_writer.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"
#include "tests/support/screens.h"

namespace rdv::test {

// Returns the bytes of an .rdv file that holds the clip in the `screen` codec, at ten frames a second.
inline std::vector<uint8_t> encodeAsFile(const Clip& clip) {
  const auto video = std::make_shared<VideoDescription>(screenVideo(clip.format, {1, 10}));
  std::vector<StreamItem> items;
  items.reserve(clip.frames.size());
  for (const Picture& picture : clip.frames) {
    items.push_back({.frame = {.video = video, .time = {std::ssize(items), 1}, .picture = picture.view()}});
  }
  MemorySink sink;
  StreamWriter writer(sink, {});
  StreamEncoder({&findCodec("screen")}, clip.format, makeCpuEncoder, currentRuntime())
      .encode(items, [&](PacketBatch& batch) { writer.write(batch); });
  writer.finish();
  return sink.bytes();
}

}  // namespace rdv::test
