// What the tests of media/ share: a fixture that generates inputs with the ffmpeg program, and functions that read a
// whole input or patch an MP4 file.

#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "core/error.h"
#include "media/input/source.h"
#include "media/output/sink.h"
#include "platform/files/descriptor.h"

namespace rdv::test {

// Holds all that a Source returned.
struct DecodedClip {
  Metadata metadata;
  std::vector<SourceFrame> frames;
  std::vector<TrackPacket> packets;
  bool damaged = false;
};

inline DecodedClip readClip(const std::string& path, const SourceOptions& options = {}) {
  Source source(path, options);
  DecodedClip clip{source.metadata()};
  try {
    while (const std::optional<SourceItem> item = source.next()) {
      if (const auto* frame = std::get_if<SourceFrame>(&*item)) clip.frames.push_back(*frame);
      if (const auto* packet = std::get_if<TrackPacket>(&*item)) clip.packets.push_back(*packet);
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kDamaged) throw;
    clip.damaged = true;
  }
  return clip;
}

inline Picture pictureOf(const SourceFrame& frame) {
  Picture picture(frame.description().format);
  frame.packInto(picture.mutableView());
  return picture;
}

// These write and read 32-bit big-endian numbers.
inline std::string bigEndian(int64_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

inline int64_t readBigEndian(const std::string& bytes, size_t at) {
  int64_t value = 0;
  for (const char byte : bytes.substr(at, 4)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

// Replaces bytes of an MP4 file, and corrects the sizes of the boxes around them, given the offsets of their types.
inline void replaceInBoxes(std::string& file, size_t at, size_t count, const std::string& bytes,
                           std::initializer_list<size_t> boxTypes) {
  for (const size_t type : boxTypes)
    file.replace(type - 4, 4, bigEndian(readBigEndian(file, type - 4) + bytes.size() - count));
  file.replace(at, count, bytes);
}

// Gives each test a folder of its own.
class MediaTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }
  [[nodiscard]] int create(const std::string& name) const { return creat(path(name).c_str(), 0600); }

  void writeFile(const std::string& name, const std::string& bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
  }
  [[nodiscard]] std::string readFile(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

  struct Pipe {
    Descriptor readingEnd;
    std::string path;
  };
  // Returns a pipe that holds a file of up to 1 MiB, and that no longer has a writer.
  [[nodiscard]] Pipe makePipe(const std::string& name) const {
    const std::string bytes = readFile(name);
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), 0);
    const Descriptor writingEnd(ends[1], "make a pipe");
    fcntl(ends[1], F_SETPIPE_SZ, 1 << 20);
    EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), bytes.size());
    return {Descriptor(ends[0], "make a pipe"), "/proc/self/fd/" + std::to_string(ends[0])};
  }
  [[nodiscard]] DecodedClip readThroughPipe(const std::string& name) const { return readClip(makePipe(name).path); }

  // Writes ten frames of a test card with the ffmpeg program, and returns the file's path.
  [[nodiscard]] std::string makeWithFfmpeg(const std::string& name, const std::string& options,
                                           const std::string& size = "64x48") const {
    const std::string command = "ffmpeg -nostdin -v error -y -f lavfi -i testsrc=r=10:d=1:s=" + size + " " + options +
                                " 'file:" + path(name) + "'";
    EXPECT_EQ(std::system(command.c_str()), 0) << command;
    return path(name);
  }

 private:
  std::string folder_ = testing::TempDir() + "rdv-media-XXXXXX";
};

}  // namespace rdv::test
