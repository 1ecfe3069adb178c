// Tests the parts of the rdvbench command that need a GPU. They are in C++ so that a machine with a GPU needs no Bats.

#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/gpu.h"
#include "tests/support/workspace.h"

namespace rdv::bench {
namespace {

using nlohmann::json;

class GpuBenchCommand : public test::Workspace {
 protected:
  void SetUp() override { test::requireGpu(); }

  // Makes "clip.nut": five pictures, each shown twice.
  void makeSource() const {
    ok("ff -f lavfi -i testsrc=s=96x64:r=5:d=1 -r 10 -fps_mode cfr -pix_fmt bgr0 -c:v rawvideo clip.nut");
  }
};

TEST_F(GpuBenchCommand, ChecksEveryTransferConfiguration) {
  makeSource();
  const json rows = json::parse(ok("rdvbench --transfers clip.nut --seconds 0 --json")).at("transfers");
  ASSERT_EQ(rows.size(), 16);
  // Each number of slices has four rows, one for each kind of overlap, and overlap must not change the size.
  for (size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(rows.at(i).at("bytes"), rows.at(i / 4 * 4).at("bytes"));
}

TEST_F(GpuBenchCommand, RoundTripsThroughNvcomp) {
  if (run("rdvbench --peer nvcomp-lz4 --help").code != 0) GTEST_SKIP() << "this build has no nvCOMP";
  makeSource();
  ok("ff -i clip.nut -s 650x490 -pix_fmt bgr0 -c:v rawvideo large.nut");
  const std::string report =
      ok("rdvbench large.nut -c rdvideo --device cuda --seconds 0 --json --peer nvcomp-lz4,nvcomp-zstd,nvcomp-ans");
  const json results = json::parse(report).at("results");
  ASSERT_EQ(results.size(), 5);
  for (const json& result : results) EXPECT_GT(result.at("ratio"), 1) << result.at("codec");
}

TEST_F(GpuBenchCommand, MeasuresArchiveOnTheCpuAlone) {
  makeSource();
  const json results = json::parse(ok("rdvbench clip.nut -c archive,rle --seconds 0 --json")).at("results");
  ASSERT_EQ(results.size(), 4);  // `rle` also has two rows on the GPU, for device memory and pinned memory.
  for (const json& result : results) EXPECT_TRUE(result.at("codec") == "rle" || result.at("device") == "cpu") << result;
}

// tests/packaging/manual.bats runs the page's other examples.
TEST_F(GpuBenchCommand, TheExamplesOfTheManualRun) {
  std::filesystem::copy_file("docs/rdvbench.md", pathOf("page.md"));
  ok("ff -f lavfi -i testsrc=s=64x48:r=4:d=1 -pix_fmt bgr0 -c:v ffv1 demo.mkv");
  const test::Lines examples = test::linesOf(ok("grep -oE '^rdvbench [^#]*(cuda|--transfers)[^#]*' page.md"));
  ASSERT_FALSE(examples.empty());
  for (const std::string& example : examples) EXPECT_NE(ok(example + " --seconds 1ms --repeats 1"), "") << example;
}

}  // namespace
}  // namespace rdv::bench
