#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "media/sink.h"
#include "media/source.h"

namespace rdv::test {

struct Clip {
  Metadata metadata;
  std::vector<SourceFrame> frames;
  std::vector<TrackPacket> packets;
  bool damaged = false;
};

inline Clip readClip(const std::string& path, const SourceOptions& options = {}) {
  Source source(path, options);
  Clip clip{source.metadata()};
  try {
    while (const std::optional<SourceItem> item = source.next()) {
      if (const auto* frame = std::get_if<SourceFrame>(&*item)) clip.frames.push_back(*frame);
      if (const auto* packet = std::get_if<TrackPacket>(&*item)) clip.packets.push_back(*packet);
    }
  } catch (const Error& error) {
    if (error.fault() != Fault::kDamaged) throw;
    clip.damaged = true;
  }
  return clip;
}

inline Picture pictureOf(const SourceFrame& frame) {
  Picture picture(frame.description().format);
  frame.packInto(picture.mutableView());
  return picture;
}

// Gives each test a folder of its own.
class MediaTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + "/" + name; }
  [[nodiscard]] int create(const std::string& name) const { return creat(path(name).c_str(), 0600); }

  // Ten frames of a test card, through the ffmpeg program.
  [[nodiscard]] std::string make(const std::string& name, const std::string& options,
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
