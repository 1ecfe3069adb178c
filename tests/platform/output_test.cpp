// Tests that an OutputFile appears only when it is committed, and how exported files are named.

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/error.h"
#include "platform/files/file_names.h"
#include "platform/files/output_file.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

class Output : public testing::Test {
 protected:
  Output() { fs::create_directory(folder_); }
  ~Output() override { fs::remove_all(folder_); }

  fs::path folder_ = fs::path(testing::TempDir()) / ("rdv-output-" + std::to_string(getpid()));
  fs::path path_ = folder_ / "a";
  Interruption interruption_;
};

TEST_F(Output, LeavesNothingWithoutACommit) {
  OutputGuard guard(false);
  {
    const OutputFile file(path_, Placement::kOnCommit, guard, interruption_);
    EXPECT_FALSE(fs::is_empty(folder_));
    EXPECT_FALSE(fs::exists(path_));
  }
  EXPECT_TRUE(fs::is_empty(folder_));
}

TEST_F(Output, SparesAFileThatAppearedMeanwhile) {
  OutputGuard guard(false);
  OutputFile file(path_, Placement::kOnCommit, guard, interruption_);
  std::ofstream(path_) << "other";
  EXPECT_THROW(file.commit(), Error);
  EXPECT_EQ(fs::file_size(path_), 5);
}

TEST_F(Output, ReplacesTheTargetOfALinkAndKeepsItsPermissions) {
  std::ofstream(path_) << "old";
  fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a", folder_ / "link");
  OutputGuard guard(true);
  OutputFile(folder_ / "link", Placement::kOnCommit, guard, interruption_).commit();
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
  EXPECT_EQ(fs::file_size(path_), 0);
  EXPECT_EQ(fs::status(path_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(ExportNames, NumbersOnlyTheLastPartOfAPath) {
  EXPECT_EQ(NumberedName::parse("a%d/f%05d.png").value().with(17), "a%d/f00017.png");
  EXPECT_EQ(NumberedName::parse("100%%d-%d.png").value().with(3), "100%d-3.png");
  EXPECT_FALSE(NumberedName::parse("a%d/f.png"));
  EXPECT_FALSE(NumberedName::parse("%d%d.png"));
  EXPECT_EQ(NumberedName::escaped("%/100%d%"), "%/100%%d%%");
  EXPECT_EQ(partFileName("a.b/c.mkv", 2), "a.b/c-2.mkv");
}

}  // namespace
}  // namespace rdv
