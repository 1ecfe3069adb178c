#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

namespace rdv::bench {
namespace {

using nlohmann::json;
using testing::HasSubstr;

struct Outcome {
  int code = 0;
  std::string out;
};

Outcome shell(const std::string& command) {
  FILE* pipe = popen(("PATH='" RDV_BIN "':$PATH; " + command).c_str(), "r");
  if (pipe == nullptr) return {-1};
  Outcome outcome;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe)) outcome.out += static_cast<char>(byte);
  const int status = pclose(pipe);
  outcome.code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return outcome;
}

// Runs in a folder that holds clip.nut: five pictures, each shown twice.
Outcome withClip(const std::string& command) {
  return shell(
      "folder=$(mktemp -d) && trap 'rm -r \"$folder\"' EXIT && cd \"$folder\" && ffmpeg -nostdin -v error -f lavfi -i "
      "testsrc=s=96x64:r=5:d=1 -vf fps=10 -pix_fmt bgr0 -c:v rawvideo clip.nut && " +
      command);
}

TEST(BenchCommand, ReportsEveryCombinationAsJson) {
  const Outcome run =
      withClip("rdvbench clip.nut -c RDVideo -e fast,max -j 1,2 --device cpu --seconds 0 --latency --json");
  ASSERT_EQ(run.code, 0);
  const json clip = json::parse(run.out);
  EXPECT_EQ(clip.at("status"), "ok");
  EXPECT_EQ(clip.at("frames"), 10);
  EXPECT_EQ(clip.at("changed_frames"), 5);
  EXPECT_EQ(clip.at("raw_bytes"), 96 * 64 * 4 * 10);
  ASSERT_EQ(clip.at("results").size(), 4);
  const json& last = clip.at("results").at(3);
  EXPECT_EQ(last.at("effort"), "max");
  EXPECT_EQ(last.at("threads"), 2);
  for (const json& speed : {last.at("encode"), last.at("decode")}) {
    EXPECT_DOUBLE_EQ(speed.at("gpx_per_s").get<double>(), speed.at("fps").get<double>() * 96 * 64 / 1e9);
    EXPECT_GT(speed.at("changed_fps"), 0);
    EXPECT_LE(speed.at("latency").at("p50"), speed.at("latency").at("p99"));
  }
}

TEST(BenchCommand, CountsTheBytesThatRdvencWrites) {
  // From a pipe, rdvenc adds no stamp of the source file.
  const Outcome written = withClip("cat clip.nut | rdvenc - -q -c rdvideo -o - | wc -c");
  const Outcome measured = withClip("rdvbench clip.nut -c rdvideo --device cpu --seconds 0 --json");
  EXPECT_EQ(json::parse(measured.out).at("results").at(0).at("bytes"), std::stoi(written.out));
}

TEST(BenchCommand, GoesOnAfterABadClipAndAddsPeersAndMeans) {
  const Outcome run = withClip("rdvbench clip.nut absent.mkv clip.nut --frames 2:6 --seconds 0 --peers 2>&1");
  EXPECT_EQ(run.code, 1);
  EXPECT_THAT(run.out, HasSubstr("clip.nut: 96x64 bgr0, 4 frames, 2 changed"));
  EXPECT_THAT(run.out, HasSubstr("rdvbench: absent.mkv: "));
  EXPECT_THAT(run.out, testing::ContainsRegex("Geometric means of 2 clips.*\n  ffv1 +cpu"));
}

TEST(BenchCommand, RefusesWrongUsage) {
  for (const char* arguments : {"", "a -c none", "a -j 1,", "a -e ,", "a --frames 1,5", "a --plain --device cuda"}) {
    EXPECT_EQ(shell(std::string("rdvbench 2>&1 ") + arguments).code, 2) << arguments;
  }
}

}  // namespace
}  // namespace rdv::bench
