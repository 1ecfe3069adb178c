#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

#include "tests/support/gpu.h"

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
      "testsrc=s=96x64:r=5:d=1 -r 10 -fps_mode cfr -pix_fmt bgr0 -c:v rawvideo clip.nut && " +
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
  ASSERT_EQ(clip.at("limits").size(), 2);
  const json& limit = clip.at("limits").at(1);
  EXPECT_EQ(limit.at("threads"), 2);
  for (const json& speed : {last.at("encode"), last.at("decode")}) {
    EXPECT_DOUBLE_EQ(speed.at("gpx_per_s").get<double>(), speed.at("fps").get<double>() * 96 * 64 / 1e9);
    EXPECT_GT(speed.at("changed_fps"), 0);
    EXPECT_EQ(speed.at("repeats"), 1);
    EXPECT_DOUBLE_EQ(speed.at("copy_share"), speed.at("fps").get<double>() / limit.at("fps").get<double>());
    EXPECT_TRUE(speed.contains("host_bytes"));
    EXPECT_LE(speed.at("latency").at("p50"), speed.at("latency").at("p99"));
  }
}

TEST(BenchCommand, CountsTheBytesThatRdvencWrites) {
  // From standard input, rdvenc adds no stamp of the source file.
  const Outcome written = withClip("rdvenc - -q -c rdvideo -o - <clip.nut | wc -c");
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

TEST(BenchCommand, RunsOnlyThePeersNamed) {
  const Outcome run =
      withClip("rdvbench clip.nut -c rdvideo --device cpu --seconds 0 --json --peer x264rgb-veryslow,X264rgb");
  const json results = json::parse(run.out).at("results");
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results.at(1).at("codec"), "x264rgb-veryslow");
  EXPECT_EQ(results.at(2).at("codec"), "x264rgb");
  EXPECT_LT(results.at(1).at("bytes"), results.at(2).at("bytes"));
}

TEST(BenchCommand, EscapesControlCodesInNames) {
  const Outcome run = withClip("mv clip.nut 'a\033b.nut' && rdvbench a?b.nut -c rle --device cpu --seconds 0");
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.out, testing::StartsWith("a\\x1bb.nut: 96x64"));
}

TEST(BenchCommand, RefusesWrongUsage) {
  for (const char* arguments : {"", "a -c none", "a -j 1,", "a -e ,", "a --frames 1,5", "a --plain --device cuda",
                                "a --repeats 0", "a --repeats 2x", "a --peer none", "a --peer ffv1 --peers",
                                "--transfers --device cpu", "--transfers --peers"}) {
    EXPECT_EQ(shell(std::string("rdvbench 2>&1 ") + arguments).code, 2) << arguments;
  }
}

TEST(BenchCommand, SaysThatTransfersNeedAGpu) {
  const Outcome run = shell("CUDA_VISIBLE_DEVICES= rdvbench --transfers 2>&1");
  EXPECT_EQ(run.code, 1);
  EXPECT_THAT(run.out, testing::StartsWith("rdvbench: --transfers needs a GPU: "));
}

TEST(BenchPlot, LabelsEachSetupAndGivesTheSameFileTwice) {
  if (shell("/usr/bin/python3 -c 'import matplotlib' 2>&1").code != 0) GTEST_SKIP() << "matplotlib is not installed";
  const Outcome run = withClip(
      "rdvbench clip.nut -c rdvideo --device cpu -j 1,2 --seconds 0 --peer ffv1 --json > runs && "
      "for svg in a b; do \"$OLDPWD/scripts/plot\" runs -o $svg.svg; done && cmp a.svg b.svg && cat a.svg");
  ASSERT_EQ(run.code, 0);
  for (const char* label : {">rdvideo -j 1<", ">rdvideo -j 2<", ">ffv1 -j 2<", ">Decode speed, Gpx/s<"}) {
    EXPECT_THAT(run.out, HasSubstr(label));
  }
}

class GpuBenchCommand : public testing::Test {
 protected:
  void SetUp() override { test::requireGpu(); }
};

TEST_F(GpuBenchCommand, ChecksEveryTransferConfiguration) {
  const Outcome run = withClip("rdvbench --transfers clip.nut --seconds 0 --json");
  ASSERT_EQ(run.code, 0);
  const json rows = json::parse(run.out).at("transfers");
  ASSERT_EQ(rows.size(), 16);
  for (size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(rows.at(i).at("bytes"), rows.at(i / 4 * 4).at("bytes"));
}

TEST_F(GpuBenchCommand, RoundTripsThroughNvcomp) {
  if (shell("rdvbench --peer nvcomp-lz4 --help 2>&1").code != 0) GTEST_SKIP() << "this build has no nvCOMP";
  const Outcome run = withClip(
      "ffmpeg -nostdin -v error -i clip.nut -s 650x490 -pix_fmt bgr0 -c:v rawvideo large.nut && rdvbench large.nut "
      "-c rdvideo --device cuda --seconds 0 --json --peer nvcomp-lz4,nvcomp-zstd,nvcomp-ans");
  const json results = json::parse(run.out).at("results");
  ASSERT_EQ(results.size(), 5);
  for (const json& result : results) EXPECT_GT(result.at("ratio"), 1) << result.at("codec");
}

}  // namespace
}  // namespace rdv::bench
