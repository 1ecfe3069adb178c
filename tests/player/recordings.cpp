#include "recordings.h"

#include <sys/mman.h>

#include "container/writer.h"
#include "gpu/runtime/device.h"
#include "platform/files/file_io.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {

Packets packetsOf(const Clip& clip, CodecId codec, size_t keyInterval) {
  std::vector<InputFrame> frames = inputsOf(clip);
  for (size_t i = 0; i < frames.size(); i += keyInterval) frames[i].key = true;
  return encodeAll(*makeCpuEncoder(codec, {clip.format}), frames);
}

FileBytes fileOf(const PictureFormat& format, CodecId codec, const Packets& packets) {
  MemorySink sink;
  Writer writer(sink, {});
  writer.describe(codec, {.format = format, .timeBase = {1, 10}});
  for (const Packet& packet : viewsOf(packets)) writer.writeFrame(packet, {writer.frames(), 1});
  writer.finish();
  return sink.bytes();
}

Descriptor descriptorOf(const FileBytes& bytes) {
  Descriptor file(memfd_create("recording", MFD_CLOEXEC), "make a file");
  FileSink(file.get()).write(bytes);
  lseek(file.get(), 0, SEEK_SET);
  return file;
}

Picture pictureOf(const player::CachedPicture& shot) {
  const Geometry geometry = Geometry::of(shot.video->format);
  Picture picture(shot.video->format);
  if (shot.device) gpu::copyBytes(picture.mutableView().data[0], shot.block.get(), geometry.bytes);
  for (int i = 0; i < std::ssize(shot.tiles); ++i) {
    const Tile tile = geometry.tile(i);
    const std::vector<uint8_t>& rows = shot.tiles[i]->rows;
    const size_t rowBytes = rows.size() / tile.height;
    for (int y = 0; y < tile.height; ++y) {
      std::copy_n(&rows[y * rowBytes], rowBytes, rowsOf(geometry, tile, picture.mutableView()).row(y));
    }
  }
  return picture;
}

Deck::Deck(Descriptor input, CudaIndex device, const RuntimeOptions& resources, uint64_t pipeWindowBytes)
    : spool(std::move(input)),
      scanner(spool, resources.maxMemory, pipeWindowBytes),
      transport(scanner.frameTable(), cache, {.paused = true}),
      prefetcher(spool, scanner.frameTable(), cache, resources) {
  const player::Wake wake = [this] {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    waking_.notify_one();
  };
  scanner.start(wake);
  prefetcher.start(device, wake);
}

void Deck::until(const std::function<bool()>& condition) {
  for (;;) {
    scanner.rethrow();
    prefetcher.rethrow();
    transport.update({});
    if (condition()) return;
    if (transport.nextUpdate()) continue;
    std::unique_lock lock(mutex_);
    ASSERT_TRUE(waking_.wait_for(lock, std::chrono::seconds(30), [&] { return woken_; })) << "no thread has news";
    woken_ = false;
  }
}

int64_t Deck::settle() {
  until([&] { return !transport.seeking(); });
  return transport.spot().frame;
}

}  // namespace rdv::test
