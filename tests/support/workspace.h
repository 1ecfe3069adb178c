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

// An empty folder in which C++ tests run the built programs, one command line at a time. Tests that are mostly shell
// are .bats files instead, and tests/shell/workspace.bash gives those the same folder.
//
// It starts with "clip.raw": 30 different frames of 64x48 bgr0. The test must start in the root of the repository.
class Workspace : public testing::Test {
 protected:
  static constexpr size_t kFrameBytes = size_t{64} * 48 * 4;

  Workspace();
  ~Workspace() override;

  // Runs a line of Bash, which may use the functions of tests/shell/media.bash.
  [[nodiscard]] Outcome run(const std::string& commandLine) const;
  // Expects every command to succeed, and returns the standard output.
  std::string ok(const std::string& commandLine) const;  // NOLINT(modernize-use-nodiscard)
  // Expects that exit code, and one line of error that holds `words`.
  void fails(const std::string& commandLine, int code, const std::string& words) const;

  // These call make_clip and make_talk of that file.
  void makeClip() const;
  void makeTalk() const;

  [[nodiscard]] std::string pathOf(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] Lines files() const;  // sorted, hidden ones too
  // Returns those frames of "clip.raw".
  [[nodiscard]] std::string frames(size_t first, size_t end) const;
  // Returns a line with the size and the MD5 of each audio packet, as FFmpeg reads the file.
  [[nodiscard]] Lines audioHashes(const std::string& name) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path folder_;
  std::string clip_;
};

}  // namespace rdv::test
