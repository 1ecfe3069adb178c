// Tests the basic calls of librdv: writing, reading by number, bad arguments, and frames in device memory.

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <rdv.h>
#include <unistd.h>

#include <array>
#include <random>

extern "C" {
#include <libavutil/log.h>
}

#include "await.h"
#include "library.h"
#include "tests/support/gpu.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

TEST_F(Library, FramesComeByNumberInAnyOrder) {
  ok("rdvenc clip.raw --raw 64x48:bgr0@10 --keyint 1");
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("clip.rdv").c_str(), "threads=1"), RDV_OK);
  rdv_info info = RDV_INFO_INIT;
  ASSERT_EQ(rdv_reader_info(reader, &info), RDV_OK);
  EXPECT_EQ(std::tuple(info.frames, info.seconds, info.finished), std::tuple(30, 3.0, 1));
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
  for (const int number : {29, 0, 1, 1, 9, 10, 25, 24, 3}) {
    pixels.assign(pixels.size(), 1);
    ASSERT_EQ(rdv_reader_read(reader, number, &frame), RDV_OK) << rdv_last_error();
    EXPECT_TRUE(pixels == frames(number, number + 1)) << number;
    EXPECT_EQ(frame.time, number);
    EXPECT_EQ((frame.flags & RDV_KEY) != 0, number % 10 == 0);
  }
  expectFailure(rdv_reader_read(reader, 30, &frame), RDV_INVALID, "has no frame 30");
  frame = frameIn(pixels, 64, 48, "yuv420p");
  expectFailure(rdv_reader_read(reader, 0, &frame), RDV_INVALID, "cannot hold");
  frame.width = 32;
  expectFailure(rdv_reader_read(reader, 0, &frame), RDV_INVALID, "size");
}

TEST_F(Library, ADamagedFileGivesItsIntactFrames) {
  makeClip();
  std::string bytes = read("clip.rdv");
  bytes[bytes.size() / 2] ^= 1;
  write("clip.rdv", bytes);
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("clip.rdv").c_str(), nullptr), RDV_OK);
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
  expectFailure(rdv_reader_read(reader, 19, &frame), RDV_DAMAGED, "clip.rdv: frame 19");
  ASSERT_EQ(rdv_reader_read(reader, 21, &frame), RDV_OK);
  EXPECT_TRUE(pixels == frames(21, 22));
}

TEST_F(Library, TimesSizesFormatsAndStridesMayVary) {
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "codec=rdvideo rate=1000"), RDV_OK);
  std::string planar = frames(3, 4);
  rdv_frame frame = frameIn(planar, 33, 17, "yuv420p");
  ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK);
  frame.flags = RDV_TIMED | RDV_KEY;
  frame.time = 500;
  frame.duration = 20;
  ASSERT_EQ(rdv_writer_repeat(writer, &frame), RDV_OK);
  std::string upwards = "cdab";
  frame = frameIn(upwards, 2, 2, "gray");
  frame.planes[0] = &upwards[2];
  frame.strides[0] = -2;
  ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK);
  EXPECT_STREQ(rdv_writer_device(writer), "cpu");
  ASSERT_EQ(close(), RDV_OK);
  ok("rdvdec a.rdv -o a.raw");
  EXPECT_TRUE(read("a.raw") == planar + planar);
  EXPECT_EQ(read("a-2.raw"), "abcd");
  EXPECT_THAT(linesOf(ok("rdvdec --timestamps a.rdv")),
              testing::ElementsAre(testing::_, testing::AllOf(HasSubstr(R"("time":0.5,)"), HasSubstr(R"("key":true)")),
                                   HasSubstr(R"("time":0.52,)")));
}

TEST_F(Library, ArchiveIsWrittenAndReadOnTheCpuAlone) {
  const std::string cpuOnly = "the archive codec runs only on the CPU";
  expectFailure(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "codec=archive device=cuda"), RDV_INVALID, cpuOnly);
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "codec=archive rate=10 keyint=1"), RDV_OK);
  for (int number = 0; number < 30; ++number) {
    std::string pixels = frames(number, number + 1);
    const rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
    ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK) << rdv_last_error();
  }
  ASSERT_EQ(close(), RDV_OK);
  EXPECT_THAT(ok("rdvdec --info a.rdv"), HasSubstr("archive"));
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("a.rdv").c_str(), nullptr), RDV_OK);
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
  for (const int number : {29, 28, 28, 0, 9, 10, 3}) {
    ASSERT_EQ(rdv_reader_read(reader, number, &frame), RDV_OK) << rdv_last_error();
    EXPECT_TRUE(pixels == frames(number, number + 1)) << number;
  }
  rdv_reader_close(std::exchange(reader, nullptr));
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("a.rdv").c_str(), "device=cuda"), RDV_OK);
  expectFailure(rdv_reader_read(reader, 0, &frame), RDV_FAILED, cpuOnly);
}

TEST_F(Library, BadCallsAreNamedAndChangeNothing) {
  const std::string path = pathOf("a.rdv");
  expectFailure(rdv_writer_open(&writer, path.c_str(), "speed=9"), RDV_INVALID, "speed=9");
  expectFailure(rdv_writer_open(&writer, nullptr, nullptr), RDV_INVALID, "NULL");
  expectFailure(rdv_writer_open(&writer, pathOf("clip.raw").c_str(), nullptr), RDV_FAILED, "overwrite=1");
  expectFailure(rdv_reader_open(&reader, pathOf("clip.raw").c_str(), nullptr), RDV_FAILED, "not an .rdv file");
  ASSERT_EQ(rdv_writer_open(&writer, path.c_str(), nullptr), RDV_OK);
  expectFailure(rdv_writer_repeat(writer, nullptr), RDV_INVALID, "no frame");
  std::string pixels;
  const rdv_frame good = frameIn(pixels, 4, 4, "rgba");
  expectFailure(rdv_writer_write_gl(writer, &good), RDV_FAILED, "no OpenGL context");
  const auto writeModified = [&](auto modify) {
    rdv_frame frame = good;
    modify(frame);
    return rdv_writer_write(writer, &frame);
  };
  expectFailure(writeModified([](rdv_frame& f) { f.struct_size = 0; }), RDV_INVALID, "struct_size");
  expectFailure(writeModified([](rdv_frame& f) { f.flags = 1024; }), RDV_INVALID, "flag");
  expectFailure(writeModified([](rdv_frame& f) { f.pix_fmt = "purple"; }), RDV_INVALID, "purple");
  expectFailure(writeModified([](rdv_frame& f) { f.width = -1; }), RDV_INVALID, "16384");
  expectFailure(writeModified([](rdv_frame& f) { f.strides[0] = 3; }), RDV_INVALID, "stride");
  expectFailure(writeModified([](rdv_frame& f) { f.planes[0] = nullptr; }), RDV_INVALID, "plane");
  EXPECT_EQ(rdv_writer_write(writer, &good), RDV_OK);
  EXPECT_EQ(close(), RDV_OK);
  EXPECT_EQ(valueIn(ok("rdvdec --verify --json a.rdv"), "frames"), "1");
}

TEST_F(Library, AnExitFinishesAnOpenWriterAndAnEmptyOneLeavesNoFile) {
  GTEST_FLAG_SET(death_test_style, "fast");
  const auto writeAndExit = [&] {
    std::string pixels;
    const rdv_frame frame = frameIn(pixels, 640, 480, "rgba");
    rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "threads=1");
    for (int i = 0; i < 10; ++i) rdv_writer_write(writer, &frame);
    std::exit(0);
  };
  EXPECT_EXIT(writeAndExit(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(valueIn(ok("rdvdec --verify --json a.rdv"), "frames"), "10");
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("b.rdv").c_str(), nullptr), RDV_OK);
  expectFailure(close(), RDV_INVALID, "no frame");
  EXPECT_THAT(files(), testing::ElementsAre("a.rdv", "clip.raw"));
}

TEST_F(Library, AnOldFileStaysUntilAFrameReplacesIt) {
  write("a.rdv", "old");
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "overwrite=1"), RDV_OK);
  EXPECT_EQ(read("a.rdv"), "old");
  expectFailure(close(), RDV_INVALID, "no frame");
  EXPECT_EQ(read("a.rdv"), "old");
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "overwrite=1"), RDV_OK);
  std::string pixels;
  const rdv_frame frame = frameIn(pixels, 4, 4, "rgba");
  ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK);
  ASSERT_TRUE(await([&] { return run("rdvdec --info a.rdv").code == 0; }));
  rdv_writer* second = nullptr;
  expectFailure(rdv_writer_open(&second, pathOf("a.rdv").c_str(), "overwrite=1"), RDV_FAILED, "is being recorded");
  ASSERT_EQ(close(), RDV_OK);
  EXPECT_THAT(files(), testing::ElementsAre("a.rdv", "clip.raw"));
  EXPECT_EQ(ok("rdvdec --verify a.rdv"), "");
}

TEST_F(Library, TheProgramKeepsItsFfmpegLog) {
  static int messages = 0;
  av_log_set_callback([](void*, int, const char*, va_list) { ++messages; });
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "rate=60"), RDV_OK);
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 4, 4, "yuv420p");
  ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK);
  ASSERT_EQ(close(), RDV_OK);
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("a.rdv").c_str(), nullptr), RDV_OK);
  ASSERT_EQ(rdv_reader_read(reader, 0, &frame), RDV_OK);
  messages = 0;
  av_log(nullptr, AV_LOG_ERROR, "a message of the program\n");
  EXPECT_EQ(messages, 1);
  av_log_set_callback(av_log_default_callback);
}

TEST_F(Library, AClosedPipeIsAnErrorAndNoSignal) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(rdv_writer_open_fd(&writer, ends[1], nullptr), RDV_OK);
  for (const int end : ends) ::close(end);
  std::string pixels;
  const rdv_frame frame = frameIn(pixels, 4, 4, "rgba");
  rdv_writer_write(writer, &frame);
  expectFailure(close(), RDV_FAILED, "gone away");
}

class GpuLibrary : public Library {
 protected:
  void SetUp() override { requireGpu(); }
};

TEST_F(GpuLibrary, TheExampleCopiesOnTheDevice) {
  EXPECT_EQ(ok("rdvenc clip.raw --raw 64x48:bgr0@10"), "");
  EXPECT_EQ(ok("device_frames clip.rdv copy.rdv"), "30 frames on cuda:0\n");
  ok("rdvdec --verify --against clip.rdv copy.rdv");
}

// Calls a function of the CUDA driver, and returns its status.
template <class... Arguments>
int callCuda(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name))(arguments...);
}

TEST_F(GpuLibrary, EveryCallLeavesTheCudaContextAsItWas) {
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
  const Block block = gpu::allocateDevice(pixels.size());
  gpu::copyBytes(block.get(), pixels.data(), pixels.size());
  rdv_frame_lay_out(&frame, block.get());
  frame.flags = RDV_ON_DEVICE;
  void* own = nullptr;
  // This empties the thread's stack of contexts, so that the new one is alone on it.
  ASSERT_EQ(callCuda("cuCtxSetCurrent", own), 0);
  ASSERT_EQ(callCuda("cuCtxCreate_v2", &own, 0U, 0), 0);
  for (void* const context : {own, static_cast<void*>(nullptr)}) {
    ASSERT_EQ(callCuda("cuCtxSetCurrent", context), 0);
    const auto expectKept = [&](const char* call, rdv_status status) {
      EXPECT_EQ(status, RDV_OK) << call << ": " << rdv_last_error();
      void* current = nullptr;
      EXPECT_EQ(callCuda("cuCtxGetCurrent", &current), 0);
      EXPECT_EQ(current, context) << call;
    };
    expectKept("open", rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "overwrite=1"));
    for (int i = 0; i < 3; ++i) expectKept("write", rdv_writer_write(writer, &frame));
    EXPECT_STREQ(rdv_writer_device(writer), "cuda:0");
    expectKept("close", close());
    expectKept("open to read", rdv_reader_open(&reader, pathOf("a.rdv").c_str(), nullptr));
    for (int i = 0; i < 3; ++i) expectKept("read", rdv_reader_read(reader, i, &frame));
    rdv_reader_close(std::exchange(reader, nullptr));
    expectKept("close the reader", RDV_OK);
  }
  callCuda("cuCtxDestroy_v2", own);
  gpu::useDevice(0);
}

TEST_F(GpuLibrary, ABatchComesIntoDeviceMemoryAsStoredOrAsRgb) {
  makeClip();
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("clip.rdv").c_str(), nullptr), RDV_OK);
  const std::array<int64_t, 3> numbers{25, 3, 4};
  for (const char* pixelFormat : {"bgr0", "rgba", "bgr0"}) {
    std::array<std::string, 3> expected;
    std::array<rdv_frame, 3> onHost{};
    std::array<rdv_frame, 3> onDevice{};
    std::vector<Block> blocks;
    for (size_t i = 0; i < numbers.size(); ++i) {
      onHost[i] = frameIn(expected[i], 64, 48, pixelFormat);
      onHost[i].flags = pixelFormat == std::string("rgba") ? RDV_CONVERT : 0;
      onDevice[i] = onHost[i];
      onDevice[i].flags |= RDV_ON_DEVICE;
      rdv_frame_lay_out(&onDevice[i], blocks.emplace_back(gpu::allocateDevice(kFrameBytes)).get());
    }
    ASSERT_EQ(rdv_reader_read_frames(reader, numbers.data(), onDevice.data(), 3), RDV_OK) << rdv_last_error();
    ASSERT_EQ(rdv_reader_read_frames(reader, numbers.data(), onHost.data(), 3), RDV_OK) << rdv_last_error();
    for (size_t i = 0; i < numbers.size(); ++i) {
      std::string pixels(kFrameBytes, 0);
      gpu::copyBytes(pixels.data(), blocks[i].get(), kFrameBytes);
      EXPECT_TRUE(pixels == expected[i]) << pixelFormat << ' ' << i;
    }
    onDevice[1] = onHost[1];
    expectFailure(rdv_reader_read_frames(reader, numbers.data(), onDevice.data(), 3), RDV_INVALID, "kind of memory");
  }
}

TEST_F(GpuLibrary, RgbOnTheDeviceEqualsRgbOnTheHostAcrossFiles) {
  constexpr int kWidth = 133;
  constexpr int kHeight = 37;
  std::vector<rdv_reader*> files;
  std::mt19937 random(1);
  for (const std::string stored : {"bgr0", "rgba", "rgb24", "yuv420p", "yuv422p", "yuv444p", "nv12", "yuv420p10le"}) {
    ASSERT_EQ(rdv_writer_open(&writer, pathOf(stored).c_str(), "device=cpu"), RDV_OK);
    std::string pixels;
    rdv_frame frame = frameIn(pixels, kWidth, kHeight, stored.c_str());
    for (int number = 0; number < 6; ++number) {
      std::ranges::generate(pixels, [&] { return static_cast<char>(random() % (stored.ends_with("le") ? 4 : 256)); });
      frame.flags = number % 3 == 0 ? RDV_KEY : 0;
      ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK) << rdv_last_error();
    }
    ASSERT_EQ(close(), RDV_OK);
    ASSERT_EQ(rdv_reader_open(&reader, pathOf(stored).c_str(), nullptr), RDV_OK);
    files.push_back(std::exchange(reader, nullptr));
  }
  for (const char* pixelFormat : {"rgb24", "bgr24", "rgba", "bgr0"}) {
    std::vector<std::string> expected(2 * files.size());
    std::vector<rdv_reader*> readers;
    std::vector<int64_t> numbers;
    std::vector<rdv_frame> onHost;
    std::vector<rdv_frame> onDevice;
    std::vector<Block> blocks;
    for (std::string& pixels : expected) {
      readers.push_back(files[numbers.size() / 2]);
      numbers.push_back(numbers.size() % 2 == 0 ? 5 : 1);
      onHost.push_back(frameIn(pixels, kWidth, kHeight, pixelFormat));
      onHost.back().flags = RDV_CONVERT;
      onDevice.push_back(onHost.back());
      onDevice.back().flags |= RDV_ON_DEVICE;
      rdv_frame_lay_out(&onDevice.back(), blocks.emplace_back(gpu::allocateDevice(pixels.size())).get());
    }
    for (std::vector<rdv_frame>* batch : {&onHost, &onDevice})
      ASSERT_EQ(rdv_read_frames(readers.data(), numbers.data(), batch->data(), numbers.size()), RDV_OK)
          << rdv_last_error();
    for (size_t i = 0; i < expected.size(); ++i) {
      std::string pixels(expected[i].size(), 0);
      gpu::copyBytes(pixels.data(), blocks[i].get(), pixels.size());
      EXPECT_TRUE(pixels == expected[i]) << pixelFormat << ", request " << i;
    }
  }
  std::ranges::for_each(files, rdv_reader_close);
}

TEST_F(GpuLibrary, EncodingAgainOnTheDeviceGivesTheCpusFile) {
  makeClip();
  for (const std::string flags : {"-c screen", "-c rle", "-c screen --seek-time 0.1ms --from 0.5"}) {
    ok("rdvenc -f clip.rdv --device cpu -o cpu.rdv " + flags);
    ok("rdvenc -f clip.rdv --device cuda -o cuda.rdv " + flags);
    EXPECT_TRUE(read("cpu.rdv") == read("cuda.rdv")) << flags;
  }
}

TEST_F(GpuLibrary, ArchiveTakesAndGivesDeviceMemoryThroughTheCpu) {
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
  frame.flags = RDV_ON_DEVICE;
  const Block block = gpu::allocateDevice(kFrameBytes);
  rdv_frame_lay_out(&frame, block.get());
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), "codec=archive rate=10"), RDV_OK);
  for (int number = 0; number < 10; ++number) {
    gpu::copyBytes(block.get(), frames(number, number + 1).data(), kFrameBytes);
    ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK) << rdv_last_error();
  }
  EXPECT_STREQ(rdv_writer_device(writer), "cpu");
  ASSERT_EQ(close(), RDV_OK);

  // One call reads from both codecs of a file, of which the GPU decodes only the second.
  ok("rdvenc clip.raw --raw 64x48:bgr0@10 --from 1 -o b.rdv && rdvenc --join --no-gaps a.rdv b.rdv -o both.rdv");
  ASSERT_EQ(rdv_reader_open(&reader, pathOf("both.rdv").c_str(), nullptr), RDV_OK);
  const std::array<int64_t, 3> numbers{25, 3, 4};
  std::array<rdv_frame, 3> batch{frame, frame, frame};
  std::vector<Block> blocks;
  for (rdv_frame& one : batch) rdv_frame_lay_out(&one, blocks.emplace_back(gpu::allocateDevice(kFrameBytes)).get());
  ASSERT_EQ(rdv_reader_read_frames(reader, numbers.data(), batch.data(), 3), RDV_OK) << rdv_last_error();
  for (size_t i = 0; i < numbers.size(); ++i) {
    gpu::copyBytes(pixels.data(), blocks[i].get(), kFrameBytes);
    EXPECT_TRUE(pixels == frames(numbers[i], numbers[i] + 1)) << numbers[i];
  }
}

TEST_F(GpuLibrary, AnyFormatGoesFromAndToEitherDevice) {
  for (const char* pixelFormat : {"nv12", "rgb24", "yuv420p", "rgba"}) {
    for (const std::string device : {"device=auto", "device=cpu"}) {
      std::string pixels = frames(5, 7);
      rdv_frame frame = frameIn(pixels, 35, 21, pixelFormat);
      const Block block = gpu::allocateDevice(pixels.size());
      gpu::copyBytes(block.get(), pixels.data(), pixels.size());
      rdv_frame_lay_out(&frame, block.get());
      frame.flags = RDV_ON_DEVICE;
      ASSERT_EQ(rdv_writer_open(&writer, pathOf("a.rdv").c_str(), (device + " overwrite=1").c_str()), RDV_OK);
      ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK) << rdv_last_error();
      ASSERT_EQ(close(), RDV_OK);
      std::string back(pixels.size(), 0);
      gpu::copyBytes(block.get(), back.data(), back.size());
      ASSERT_EQ(rdv_reader_open(&reader, pathOf("a.rdv").c_str(), device.c_str()), RDV_OK);
      for (int again = 0; again < 2; ++again) ASSERT_EQ(rdv_reader_read(reader, 0, &frame), RDV_OK) << rdv_last_error();
      rdv_reader_close(std::exchange(reader, nullptr));
      gpu::copyBytes(back.data(), block.get(), back.size());
      EXPECT_TRUE(back == pixels) << pixelFormat << " " << device;
    }
  }
}

}  // namespace
}  // namespace rdv::test
