#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace rdv::test {

using Lines = std::vector<std::string>;

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

Lines linesOf(const std::string& text);
// The text of a key's value in a line of JSON, with the quotes of a string.
std::string valueIn(const std::string& json, const std::string& key);

// An empty folder in which the built programs run. It starts with "clip.raw": 30 different frames of 64x48 bgr0, which
// `$RAW` describes at 10 frames a second.
class Workspace : public testing::Test {
 protected:
  static constexpr size_t kFrameBytes = size_t{64} * 48 * 4;

  Workspace();
  ~Workspace() override;

  // A bash script. In it `ff` is a quiet ffmpeg, `probe ENTRIES FILE` gives ffprobe's values on one line, and
  // `await CONDITION` waits for that to hold. `rgb FILE [PIX_FMT]` gives a file's bare pixels. `display WxHxD` starts
  // an X server, whose process is `$xvfb`, and `screen [OPTION...]` gives its pixels. `record [OPTION...]` starts
  // to record "a.rdv" as `$recorder`, `finish` ends that, and `last` gives the pixels of its last frame. `examples
  // PAGE` runs the shell examples of a page of the manual. `soundServer` starts one with the sinks "t" and "u", as
  // `$pulse`, and `compositor` one for Wayland without a screen. Background jobs end with the script.
  [[nodiscard]] Outcome run(const std::string& script) const;
  // Expects every command to succeed, and returns the standard output.
  std::string ok(const std::string& script) const;  // NOLINT(modernize-use-nodiscard)
  // Expects that exit code, and one line of error that holds `words`.
  void fails(const std::string& script, int code, const std::string& words) const;

  // "clip.rdv", from "clip.raw", with a key frame each second. Its codec is RDVideo, in which all three
  // seconds are about the same size.
  void makeClip() const;
  // "talk.mkv": 30 frames of FFV1 in 3 s, with FLAC.
  void makeTalk() const;

  [[nodiscard]] std::string pathOf(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] Lines files() const;  // sorted, hidden ones too
  // Of "clip.raw".
  [[nodiscard]] std::string frames(size_t first, size_t end) const;
  // By FFmpeg: a line with the size and MD5 of each picture, or of each audio packet.
  [[nodiscard]] Lines pictureHashes(const std::string& name) const;
  [[nodiscard]] Lines audioHashes(const std::string& name) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path folder_;
  std::string clip_;
};

}  // namespace rdv::test
