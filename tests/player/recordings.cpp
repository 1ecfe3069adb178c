#include "recordings.h"

#include <sys/mman.h>

#include "container/writer.h"
#include "gpu/runtime/device.h"
#include "platform/files/file_io.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {

Packets encodeClip(const Clip& clip, CodecId codec, size_t keyInterval) {
  std::vector<InputFrame> frames = inputsOf(clip);
  for (size_t i = 0; i < frames.size(); i += keyInterval) frames[i].key = true;
  return encodeAll(*makeCpuEncoder(codec, {clip.format}), frames);
}

FileBytes makeFile(const PictureFormat& format, CodecId codec, const Packets& packets) {
  MemorySink sink;
  Writer writer(sink, {});
  writer.describe(codec, {.format = format, .timeBase = {1, 10}});
  for (const Packet& packet : viewsOf(packets)) writer.writeFrame(packet, {writer.frames(), 1});
  writer.finish();
  return sink.bytes();
}

Descriptor makeMemoryFile(const FileBytes& bytes) {
  Descriptor file(memfd_create("recording", MFD_CLOEXEC), "make a file");
  FileSink(file.get()).write(bytes);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

Picture assemblePicture(const player::CachedPicture& cached) {
  const Geometry geometry = Geometry::of(cached.video->format);
  Picture picture(cached.video->format);
  if (cached.device) gpu::copyBytes(picture.mutableView().data[0], cached.block.get(), geometry.bytes);
  for (int i = 0; i < std::ssize(cached.tiles); ++i) {
    const Tile tile = geometry.tile(i);
    const std::vector<uint8_t>& rows = cached.tiles[i]->rows;
    const size_t rowBytes = rows.size() / tile.height;
    for (int y = 0; y < tile.height; ++y) {
      std::copy_n(&rows[y * rowBytes], rowBytes, tileRows(geometry, tile, picture.mutableView()).row(y));
    }
  }
  return picture;
}

PlayerHarness::PlayerHarness(Descriptor input, CudaIndex device, const RuntimeOptions& options,
                             uint64_t pipeWindowBytes)
    : spool(std::move(input)),
      indexer(spool, options.maxMemory, pipeWindowBytes),
      transport(indexer.frameTable(), cache, {.paused = true}),
      prefetcher(spool, indexer.frameTable(), cache, options) {
  const player::WakeCallback wake = [this] {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    waking_.notify_one();
  };
  indexer.start(wake);
  prefetcher.start(device, wake);
}

void PlayerHarness::waitUntil(const std::function<bool()>& condition) {
  for (;;) {
    indexer.rethrow();
    prefetcher.rethrow();
    transport.update({});
    if (condition()) return;
    if (transport.nextUpdate()) continue;
    std::unique_lock lock(mutex_);
    ASSERT_TRUE(waking_.wait_for(lock, std::chrono::seconds(30), [&] { return woken_; })) << "no thread has news";
    woken_ = false;
  }
}

int64_t PlayerHarness::settle() {
  waitUntil([&] { return !transport.seeking(); });
  return transport.position().frame;
}

}  // namespace rdv::test
