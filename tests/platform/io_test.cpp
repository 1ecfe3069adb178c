// Tests FileSource and FileSink on files and pipes, with full disks and signals.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>

#include "../container/recording.h"
#include "container/writer.h"
#include "platform/files/file_io.h"

namespace rdv::test {
namespace {

struct Closer {
  void operator()(FILE* file) const { std::fclose(file); }
};
using Handle = std::unique_ptr<FILE, Closer>;

struct Pipe {
  explicit Pipe(int flags = 0) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), flags) != 0) throw systemError("make a pipe", errno);
    in.reset(fdopen(ends[0], "r"));
    out.reset(fdopen(ends[1], "w"));
  }

  Handle in;
  Handle out;
};

// Catches a signal while it exists. It does not set SA_RESTART, so the signal interrupts system calls.
class CaughtSignal {
 public:
  explicit CaughtSignal(int number) : number_(number) {
    struct sigaction action {};
    action.sa_handler = [](int) {};
    sigaction(number, &action, &before_);
  }
  ~CaughtSignal() { sigaction(number_, &before_, nullptr); }

 private:
  int number_;
  struct sigaction before_ {};
};

TEST(FileIo, CarriesARecordingThroughAPipe) {
  Recording recording = richRecording();
  recording.add(FrameKind::kDelta, {}, 300'000);  // more than a pipe holds
  for (const int flags : {0, O_NONBLOCK}) {
    Pipe pipe(flags);
    const std::jthread feeder([&] {
      FileSink sink(fileno(pipe.out.get()));
      sink.write(recording.write());
      sink.sync();
      pipe.out.reset();
    });
    FileSource source(fileno(pipe.in.get()));
    Reader reader(source);
    EXPECT_FALSE(reader.seekable());
    const Reading reading = readRest(reader);
    EXPECT_FALSE(reading.error);
    EXPECT_TRUE(reading.recording.items == recording.items);
  }
}

TEST(FileIo, FlushMakesPendingRepeatsReady) {
  const Pipe pipe;
  FileSink sink(fileno(pipe.out.get()));
  Writer writer(sink, {});
  writer.describe(CodecId::kRle, smallVideo());
  writer.writeFrame({FrameKind::kKey}, {0, 1});
  writer.writeFrame({FrameKind::kRepeat}, {1, 1});
  writer.flush();
  FileSource source(fileno(pipe.in.get()));
  Reader reader(source);
  int frames = 0;
  while (reader.ready() && reader.next()) ++frames;
  EXPECT_EQ(frames, 2);
}

TEST(FileIo, CountsFromWhereTheDescriptorStood) {
  const Handle handle(std::tmpfile());
  const int descriptor = fileno(handle.get());
  const File file = richRecording().write();
  FileSink(descriptor).write(join({{1, 2, 3}, file}));
  ASSERT_EQ(lseek(descriptor, 3, SEEK_SET), 3);
  FileSource source(descriptor);
  EXPECT_EQ(source.size(), file.size());
  EXPECT_TRUE(Reader(source).summarise().index == summariseFile(file).index);
}

TEST(FileIo, AFullDiskIsNamedAndEndsTheWriter) {
  const Handle full(std::fopen("/dev/full", "w"));
  ASSERT_TRUE(full);
  FileSink sink(fileno(full.get()));
  Writer writer(sink, {});
  const auto throwsNoSpace = testing::ThrowsMessage<Error>(testing::HasSubstr("No space left"));
  EXPECT_THAT([&] { writer.flush(); }, throwsNoSpace);
  EXPECT_THAT([&] { writer.describe(CodecId::kRle, smallVideo()); }, throwsNoSpace);
}

TEST(FileIo, AReaderThatLeftIsABrokenPipe) {
  const CaughtSignal caught(SIGPIPE);
  Pipe pipe;
  pipe.in.reset();
  EXPECT_THROW(FileSink(fileno(pipe.out.get())).write(File(1)), BrokenPipe);
}

TEST(FileIo, AWaitOutlastsSignalsUntilItsCallbackThrows) {
  const CaughtSignal caught(SIGUSR1);
  const Pipe pipe;
  int interruptions = 0;
  FileSource source(fileno(pipe.in.get()), [&] {
    if (++interruptions == 3) throw Error(ErrorKind::kUsage, "enough");
  });
  const std::jthread signaller([waiter = pthread_self()](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
      pthread_kill(waiter, SIGUSR1);
    }
  });
  File byte(1);
  EXPECT_EQ(errorKindThrownBy([&] { source.read(0, byte); }), ErrorKind::kUsage);
}

}  // namespace
}  // namespace rdv::test
