#include "tests/support/workspace.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace rdv::test {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace

Lines linesOf(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string valueIn(const std::string& json, const std::string& key) {
  const size_t found = json.find('"' + key + "\":");
  if (found == std::string::npos) return "missing";
  const size_t start = found + key.size() + 3;
  const size_t end = json[start] == '"' ? json.find('"', start + 1) + 1 : json.find_first_of(",}", start);
  return json.substr(start, end - start);
}

Workspace::Workspace()
    : root_(fs::path(testing::TempDir()) / ("rdv-cli-" + std::to_string(getpid()))), folder_(root_ / "work") {
  fs::create_directories(folder_);
  for (size_t i = 0; i < 30 * kFrameBytes; ++i) {
    const size_t frame = i / kFrameBytes;
    const size_t row = i % kFrameBytes / 256;
    clip_ += static_cast<char>(i % 4 == 3 ? 0 : row == frame ? i * i / 7 : row);
  }
  write("clip.raw", clip_);
}

Workspace::~Workspace() { fs::remove_all(root_); }

Outcome Workspace::run(const std::string& commandLine) const {
  const fs::path build = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::ofstream(root_ / "script") << "source " << fs::absolute("tests/shell/media.bash") << " || exit\n"
                                  << "PATH=" << build / "bin" << ':' << build / "tests"
                                  << ":$PATH\n"
                                  << "unset DISPLAY WAYLAND_DISPLAY\n"
                                  << commandLine << '\n';
  const std::string command = "cd '" + folder_.string() + "' && timeout 120 bash ../script </dev/null >../out 2>../err";
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), contentsOf(root_ / "out"), contentsOf(root_ / "err")};
}

std::string Workspace::ok(const std::string& commandLine) const {
  const Outcome outcome = run("set -e -o pipefail\n" + commandLine);
  EXPECT_EQ(outcome.code, 0) << commandLine << '\n' << outcome.err;
  return outcome.out;
}

void Workspace::fails(const std::string& commandLine, int code, const std::string& words) const {
  const Outcome outcome = run(commandLine);
  EXPECT_EQ(outcome.code, code) << commandLine;
  EXPECT_THAT(linesOf(outcome.err), testing::ElementsAre(testing::HasSubstr(words))) << commandLine;
}

void Workspace::makeClip() const { ok("make_clip"); }

void Workspace::makeTalk() const { ok("make_talk"); }

std::string Workspace::read(const std::string& name) const { return contentsOf(folder_ / name); }

void Workspace::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

Lines Workspace::files() const {
  Lines names;
  for (const auto& entry : fs::recursive_directory_iterator(folder_)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(folder_));
  }
  std::ranges::sort(names);
  return names;
}

std::string Workspace::frames(size_t first, size_t end) const {
  return clip_.substr(first * kFrameBytes, (end - first) * kFrameBytes);
}

Lines Workspace::audioHashes(const std::string& name) const { return linesOf(ok("audio_hashes " + name)); }

}  // namespace rdv::test
