// The largest pictures. They are flat, which keeps the codec's work small.

#include "container/writer.h"
#include "media/pixels.h"
#include "pipeline/codecs.h"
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

TEST_F(PictureSize, TheLargestWorksWithTheDefaultMemory) {
  // A word of 32 bits takes the decoder the most memory.
  ok("truncate -s 512M a.raw; rdvenc a.raw --raw 16384x8192:bgr0@30 --verify; rdvdec --verify a.rdv");
  ok("rdvdec a.rdv --verify -o a.mkv");
}

TEST_F(PictureSize, ALargerOneIsRefusedWithTheLimit) {
  ok("truncate -s 256M a.raw");
  for (const std::string format : {"16384x16384:gray", "16384x8193:gray", "10400x10400:yuv420p", "16384x8200:monob"}) {
    fails("rdvenc a.raw --raw " + format + "@30", 1, "134217728 pixels");
  }
  write("a.ppm", "P6\n30000 30000\n255\nabc");
  fails("rdvenc a.ppm", 1, "134217728 pixels");
}

TEST_F(PictureSize, AnOldFileWithTheFormatsLargestExportsAsRawFrames) {
  const PictureFormat format{kMaxSide, kMaxSide, layoutOfPixelFormat("gray")};
  const Picture black(format);
  MemorySink sink;
  Writer writer(sink, {});
  writer.describe(CodecId::kRle, {.format = format});
  makeEncoder(findCodec(CodecId::kRle), std::nullopt, {format})
      ->encode(std::array{InputFrame{.picture = black.view()}}, [&](const Packet& packet) {
        writer.writeFrame(packet, {0, 1});
      });
  writer.finish();
  write("a.rdv", {sink.bytes().begin(), sink.bytes().end()});
  ok("rdvdec a.rdv --max-memory " + memoryNeeded("a.rdv") + " --format raw -o - | cmp - <(head -c 256M /dev/zero)");
}

TEST_F(PictureSize, TheMemoryThatARefusalNamesIsEnough) {
  ok("truncate -s 4M a.raw");
  for (const CodecEntry& codec : codecs()) {
    ok("rdvenc -f a.raw --raw 1024x1024:bgr0@30 --max-memory 1M --verify -c " + std::string(codec.name));
    ok("rdvdec --verify a.rdv -j 8 --max-memory " + memoryNeeded("a.rdv -j 8"));
  }
}

}  // namespace
}  // namespace rdv::test
