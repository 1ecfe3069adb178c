// Tests librdv in a forked child.
// Python's multiprocessing and PyTorch's data loaders fork while handles are open, or after they have been.

#include "tests/support/fork.h"
#include <pthread.h>
#include <sys/resource.h>

#include "library.h"

namespace rdv::test {
namespace {

class Forking : public Library {
 protected:
  // The picture has many tiles, so that decoding it starts the pool's threads.
  Forking() {
    ok("ff -f lavfi -i testsrc2=s=640x360:r=10:d=1 -pix_fmt bgr0 -f nut -c:v rawvideo - | rdvenc - -o a.rdv");
  }

  static std::string allPixels(rdv_reader* from) {
    std::string all;
    std::string pixels;
    rdv_frame frame = frameIn(pixels, 640, 360, "bgr0");
    for (int number = 0; number < 10 && rdv_reader_read(from, number, &frame) == RDV_OK; ++number) all += pixels;
    return all;
  }
};

TEST_F(Forking, AChildUsesAndClosesInheritedAndNewReaders) {
  for (const char* options : {"", "threads=2"}) {
    ASSERT_EQ(rdv_reader_open(&reader, pathOf("a.rdv").c_str(), options), RDV_OK);
    const std::string expected = allPixels(reader);
    ASSERT_EQ(expected.size(), 10 * 640 * 360 * 4);
    const auto readsAlike = [&] {
      rdv_reader* own = nullptr;
      if (rdv_reader_open(&own, pathOf("a.rdv").c_str(), options) != RDV_OK) return false;
      const bool alike = allPixels(own) == expected && (reader == nullptr || allPixels(reader) == expected);
      rdv_reader_close(own);
      rdv_reader_close(reader);
      return alike;
    };
    EXPECT_EQ(statusOfChild(readsAlike), 0) << options;
    EXPECT_TRUE(allPixels(reader) == expected);
    rdv_reader_close(std::exchange(reader, nullptr));
    EXPECT_EQ(statusOfChild(readsAlike), 0) << options;
  }
}

TEST_F(Forking, AChildCannotUseItsParentsWriterButMayOpenItsOwn) {
  std::string pixels;
  const rdv_frame frame = frameIn(pixels, 640, 360, "bgr0");
  ASSERT_EQ(rdv_writer_open(&writer, pathOf("parent.rdv").c_str(), nullptr), RDV_OK);
  ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK);
  const auto inChild = [&] {
    rdv_writer* own = nullptr;
    return rdv_writer_write(writer, &frame) == RDV_INVALID && rdv_writer_close(writer) == RDV_INVALID &&
           std::string(rdv_last_error()).find("fork()") != std::string::npos &&
           rdv_writer_open(&own, pathOf("child.rdv").c_str(), nullptr) == RDV_OK &&
           rdv_writer_write(own, &frame) == RDV_OK && rdv_writer_close(own) == RDV_OK;
  };
  EXPECT_EQ(statusOfChild(inChild), 0);
  ASSERT_EQ(rdv_writer_write(writer, &frame), RDV_OK);
  ASSERT_EQ(close(), RDV_OK);
  EXPECT_EQ(valueIn(ok("rdvdec --verify --json parent.rdv"), "frames"), "2");
  EXPECT_EQ(valueIn(ok("rdvdec --verify --json child.rdv"), "frames"), "1");
}

// Lets exactly `count` more threads start, by making stacks so large that the address space holds no more.
void allowThreads(int count) {
  constexpr size_t kStackBytes = size_t{1} << 32;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  const rlimit limit{count * kStackBytes + kStackBytes / 2, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

TEST_F(Forking, WithoutThreadsAReaderWorksAndAWriterLeavesNoFile) {
#ifdef RDV_SANITIZED
  GTEST_SKIP() << "a sanitized program needs terabytes of address space";
#endif
  for (const int threads : {0, 1}) {
    const auto inChild = [&] {
      allowThreads(threads);
      std::string pixels;
      const rdv_frame frame = frameIn(pixels, 640, 360, "bgr0");
      return rdv_writer_open(&writer, pathOf("b.rdv").c_str(), nullptr) == RDV_OK &&
             rdv_writer_write(writer, &frame) == RDV_FAILED &&
             std::string(rdv_last_error()).starts_with("cannot start a thread") &&
             rdv_reader_open(&reader, pathOf("a.rdv").c_str(), nullptr) == RDV_OK &&
             allPixels(reader).size() == 10 * pixels.size();
    };
    EXPECT_EQ(statusOfChild(inChild), 0) << threads;
    EXPECT_THAT(files(), testing::ElementsAre("a.rdv", "clip.raw")) << threads;
  }
}

}  // namespace
}  // namespace rdv::test
