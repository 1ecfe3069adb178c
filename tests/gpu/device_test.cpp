// Tests gpu/runtime/device.h and gpu/codecs.h. The first two tests also run without a GPU, and in a build without CUDA.

#include "gpu/runtime/device.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "gpu/codecs.h"
#include "tests/support/gpu.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Inventory, HasDevicesOrACause) {
  const gpu::Inventory inventory = gpu::findDevices();
  if (inventory.devices.empty()) {
    ASSERT_FALSE(inventory.whyNone.empty());
    EXPECT_THAT([] { gpu::useDevice(0); }, ThrowsMessage<Error>(HasSubstr(inventory.whyNone)));
  } else {
    EXPECT_GT(inventory.devices[0].memoryBytes, 0U);
    EXPECT_THAT([] { gpu::useDevice(99); }, ThrowsMessage<Error>(HasSubstr("there is no cuda:99")));
  }
}

TEST(CpuOnlyCodec, IsRefusedOnAGpuWhetherOrNotThereIsOne) {
  const PictureFormat format{64, 48, layoutNamed("bgr0")};
  const auto saysSo = ThrowsMessage<Error>(HasSubstr("the archive codec runs only on the CPU"));
  EXPECT_THAT([&] { makeEncoder(CodecId::kArchive, 0, {format}); }, saysSo);
  EXPECT_THAT([&] { makeDecoder(CodecId::kArchive, 0, {format}); }, saysSo);
  for (const CodecEntry& codec : gpuCodecs()) EXPECT_FALSE(runsOnlyOnCpu(codec.id)) << codec.name;
  EXPECT_FALSE(runsOnlyOnCpu(static_cast<CodecId>(200)));  // Such a file needs a newer version, and is told so.
}

class Gpu : public testing::Test {
 protected:
  void SetUp() override { requireGpu(); }
};

TEST_F(Gpu, StaysUsableAfterRunningOutOfMemory) {
  EXPECT_THAT([] { gpu::allocateDevice(size_t{1} << 45); }, ThrowsMessage<Error>(HasSubstr("out of memory")));
  const Block block = gpu::allocateDevice(4);
  const uint32_t sent = 0x12345678;
  uint32_t received = 0;
  gpu::copyBytes(block.get(), &sent, 4);
  gpu::copyBytes(&received, block.get(), 4);
  EXPECT_EQ(received, sent);
}

}  // namespace
}  // namespace rdv::test
