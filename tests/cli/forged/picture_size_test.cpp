// The memory that large pictures need. These tests use the library; picture_size.bats has the others.

#include "codec/registry.h"
#include "container/writer.h"
#include "media/pixel/pixel_formats.h"
#include "tests/support/memory_sink.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

class PictureSize : public Workspace {
 protected:
  // Returns the size that rdvdec asks for when it is allowed 1 MiB, as a value for --max-memory.
  [[nodiscard]] std::string memoryNeeded(const std::string& name) const {
    const std::string error = run("rdvdec --verify --max-memory 1M " + name).err;
    return std::to_string(std::stoi(error.substr(error.find("needs ") + 6))) + "M";
  }
};

TEST_F(PictureSize, TheLargestThatTheFormatAllowsExportsAsRawFrames) {
  // rdvenc refuses a picture of this size, so the library writes the file.
  const PictureFormat format{kMaxSide, kMaxSide, layoutOfPixelFormat("gray")};
  const Picture black(format);
  MemorySink sink;
  Writer writer(sink, {});
  writer.describe(CodecId::kRle, {.format = format});
  makeCpuEncoder(CodecId::kRle, {format})
      ->encode(std::array{InputFrame{.picture = black.view()}}, [&](const Packet& packet) {
        writer.writeFrame(packet, {0, 1});
      });
  writer.finish();
  write("a.rdv", {sink.bytes().begin(), sink.bytes().end()});
  ok("truncate -s 256M black.raw");
  ok("rdvdec a.rdv --max-memory " + memoryNeeded("a.rdv") + " --format raw -o - | cmp - black.raw");
}

TEST_F(PictureSize, TheMemoryThatARefusalNamesIsEnoughForEveryCodec) {
  ok("truncate -s 4M a.raw");
  for (const CodecEntry& codec : codecs()) {
    ok("rdvenc -f a.raw --raw 1024x1024:bgr0@30 --max-memory 1M --verify -c " + std::string(codec.name));
    ok("rdvdec --verify a.rdv -j 8 --max-memory " + memoryNeeded("a.rdv -j 8"));
  }
}

}  // namespace
}  // namespace rdv::test
