#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

class GoldenFiles : public Workspace {
 protected:
  void SetUp() override { ok("ln -s '" + std::filesystem::absolute("testdata/golden").string() + "' golden"); }
};

TEST_F(GoldenFiles, AllVerify) {
  const Lines reports = linesOf(ok("rdvdec --verify --json golden/*.rdv"));
  EXPECT_EQ(reports.size(), 36);
  for (const std::string& report : reports) EXPECT_EQ(valueIn(report, "status"), "\"ok\"") << report;
}

// This pins how a stored layout maps back to its pixel format, which the codecs' tests cannot see.
TEST_F(GoldenFiles, ExportToTheirSources) {
  const std::string checks = ok(R"(
    while read -r _ name; do rdvdec "golden/${name%.raw}.rdv" -o "$name"; done <golden/sources.md5
    md5sum -c golden/sources.md5)");
  EXPECT_THAT(linesOf(checks), testing::SizeIs(27));
}

TEST_F(GoldenFiles, Version2KeepsItsTracksAndSideData) {
  const std::string file = "$RDV_SOURCES/testdata/container-v2.rdv";
  EXPECT_THAT(ok("rdvdec --info " + file),
              testing::AllOf(testing::HasSubstr("other video ffv1, 3 packets"), testing::HasSubstr("left out    audio"),
                             testing::HasSubstr("side data   stereo3d")));
  ok("rdvdec --verify " + file + " -o a.mkv; ff -dump_attachment:t notes.txt -i a.mkv -f null -");
  EXPECT_EQ(read("notes.txt"), "words\n");
  EXPECT_THAT(ok("rdvenc a.mkv; cat a.rdv"), testing::HasSubstr("caption"));
}

using DefaultCodec = Workspace;

TEST_F(DefaultCodec, IsScreen) {
  EXPECT_EQ(valueIn(ok("rdvenc clip.raw $RAW && rdvdec --info --json clip.rdv"), "codec"), "\"screen\"");
}

}  // namespace
}  // namespace rdv::test
