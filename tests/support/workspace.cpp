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

constexpr const char* kPrelude = "RDV_SOURCES='" RDV_SOURCES R"('
PATH=$RDV_BUILD/bin:$RDV_BUILD/tests:$PATH
RAW='--raw 64x48:bgr0@10'
ff() { ffmpeg -nostdin -v error "$@"; }
hashes() { awk -F', *' '!/^#/ {print $5, $6}'; }
probe() { ffprobe -v error -of csv=p=0 -show_entries "$@" | grep . | sed 's/,$//' | paste -sd' '; }
await() { local end=$((SECONDS + 30)); while ((SECONDS < end)); do eval "$1" >/dev/null 2>&1 && return; sleep 0.05; done; echo "never: $1" >&2; return 1; }
rgb() { ff -i "$1" -f rawvideo -pix_fmt "${2:-rgb24}" -; }
examples() { bash -e -o pipefail <(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$RDV_SOURCES/$1"); }
export PARALLEL_HOME=$PWD/..
unset DISPLAY WAYLAND_DISPLAY
export SDL_AUDIODRIVER=dummy
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
display() {
  Xvfb -displayfd 9 -noreset -nolisten tcp -screen 0 "$@" 9>../display >/dev/null 2>&1 &
  xvfb=$!
  await 'test -s ../display'
  export DISPLAY=:$(cat ../display)
  rm ../display
}
soundServer() {
  export HOME=$(mktemp -dp "${PWD%/*}")
  export PULSE_SERVER=unix:$HOME/pulse-socket XDG_RUNTIME_DIR=$HOME
  pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no -L "module-native-protocol-unix socket=$HOME/pulse-socket auth-anonymous=1" \
    -L "module-null-sink sink_name=t rate=48000 norewinds=1" -L "module-null-sink sink_name=u rate=48000 norewinds=1" 2>/dev/null &
  pulse=$!
  await 'pactl list short sources | grep u.monitor'
}
compositor() {
  mkdir -m 700 run; export XDG_RUNTIME_DIR=$PWD/run WAYLAND_DISPLAY=wayland-1
  printf 'output HEADLESS-1 resolution 320x200\nxwayland disable\n' >conf
  local user=()
  if ((EUID == 0)); then chown nobody run; user=(setpriv --reuid=nobody --regid=nogroup --clear-groups); fi  # sway refuses root
  WAYLAND_DISPLAY= WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 "${user[@]}" sway -c conf >/dev/null 2>&1 &
  await 'grim -'
}
record() { rm -f a.rdv; rdvrec -o a.rdv "$@" 2>log & recorder=$!; await 'test -s a.rdv'; }
finish() { kill $recorder; wait $recorder; }
last() { rdvdec -q a.rdv --frames $(($(rdvdec --timestamps a.rdv 2>/dev/null | wc -l) - 1)) --format nut -o - 2>/dev/null | rgb - "$@"; }
screen() { ff -f x11grab -draw_mouse 0 -probesize 32 -i "$DISPLAY" -frames:v 1 -f rawvideo -pix_fmt rgb24 "$@" -; }
)";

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

Outcome Workspace::run(const std::string& script) const {
  const fs::path build = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::ofstream(root_ / "script") << "RDV_BUILD=" << build << '\n' << kPrelude << script << '\n';
  const std::string command = "cd '" + folder_.string() + "' && timeout 120 bash ../script </dev/null >../out 2>../err";
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), contentsOf(root_ / "out"), contentsOf(root_ / "err")};
}

std::string Workspace::ok(const std::string& script) const {
  const Outcome outcome = run("set -e -o pipefail\n" + script);
  EXPECT_EQ(outcome.code, 0) << script << '\n' << outcome.err;
  return outcome.out;
}

void Workspace::fails(const std::string& script, int code, const std::string& words) const {
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.code, code) << script;
  EXPECT_THAT(linesOf(outcome.err), testing::ElementsAre(testing::HasSubstr(words))) << script;
}

void Workspace::makeClip() const { ok("rdvenc clip.raw $RAW -c rdvideo --keyint 1"); }

void Workspace::makeTalk() const {
  ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p -c:v ffv1 -c:a flac -frame_size "
     "4608 talk.mkv");
}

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

Lines Workspace::pictureHashes(const std::string& name) const {
  Lines hashes = linesOf(ok("ff -i " + name + " -map 0:V:0 -fps_mode passthrough -noautoscale -f framemd5 - | hashes"));
  EXPECT_FALSE(hashes.empty()) << name;
  return hashes;
}

Lines Workspace::audioHashes(const std::string& name) const {
  Lines hashes = linesOf(ok("ff -i " + name + " -map 0:a -c copy -f framemd5 - | hashes"));
  EXPECT_FALSE(hashes.empty()) << name;
  return hashes;
}

}  // namespace rdv::test
