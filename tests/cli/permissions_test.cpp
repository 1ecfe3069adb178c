// Who may read the files and folders that the tools make.

#include <unistd.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

class Permissions : public Workspace {
 protected:
  // Runs the script under the usual umask, and returns the modes of the paths on one line.
  [[nodiscard]] std::string modesAfter(const std::string& script, const std::string& paths) const {
    return ok("umask 022\n" + script + "\nstat -c %a " + paths + " | xargs echo -n");
  }
  [[nodiscard]] bool hasAcls() const { return run("touch ../acl; setfacl -m u:1:r ../acl").code == 0; }
};

TEST_F(Permissions, ACopyIsNoMoreOpenThanItsSource) {
  for (const auto& [source, copy] : {std::pair{"600", "600"}, {"640", "640"}, {"444", "644"}, {"777", "644"}}) {
    const std::string script = std::string("rm -f a.*; chmod ") + source + R"( clip.raw
      rdvenc clip.raw $RAW -o a.rdv; rdvdec a.rdv; rdvdec - -o a.nut <a.rdv; rdvdec --salvage a.rdv -o a.2.rdv
      rdvplay --headless --screenshot a.png a.rdv)";
    EXPECT_EQ(modesAfter(script, "a.* | sort -u"), copy) << source;
  }
  EXPECT_EQ(modesAfter("umask 077; rdvenc clip.raw $RAW", "clip.rdv"), "600");
}

TEST_F(Permissions, TheMostPrivateOfSeveralSourcesCounts) {
  makeClip();
  EXPECT_EQ(modesAfter(R"(chmod 644 clip.rdv; install -m 600 clip.rdv private.rdv
    rdvenc --join clip.rdv private.rdv -o joined.rdv
    rdvdec clip.rdv --frames :3 -o f%02d.png; rdvenc f%02d.png -o open.rdv
    chmod 600 f01.png; rdvenc f%02d.png -o closed.rdv
    rdvdec clip.rdv private.rdv)",
                       "joined.rdv open.rdv closed.rdv clip.mkv private.mkv"),
            "600 644 600 644 600");
}

TEST_F(Permissions, APlaylistDoesNotOpenUpTheFilesThatItNames) {
  makeTalk();
  EXPECT_EQ(
      modesAfter("chmod 600 talk.mkv; printf 'ffconcat version 1.0\\nfile talk.mkv\\n' >list; rdvenc list", "list.rdv"),
      "600");
}

TEST_F(Permissions, RecordingsAndCopiesOfPipesArePrivate) {
  EXPECT_EQ(modesAfter(R"(cat clip.raw | rdvenc - $RAW -o pipe.rdv; cat pipe.rdv | rdvdec - -o pipe.mkv
    display 64x48x24; rdvrec --duration 0.1 -o screen.rdv; rdvrec --duration 0.1 -o takes/)",
                       "pipe.rdv pipe.mkv screen.rdv takes takes/*"),
            "600 600 600 700 600");
}

TEST_F(Permissions, FoldersFollowTheirSources) {
  makeClip();
  EXPECT_EQ(modesAfter(R"(mkdir -p in/a in/secret/b; chmod 700 in/secret; chmod 644 clip.rdv
    cp clip.rdv in/a; cp clip.rdv in/secret/b; rdvdec -r in -o out/
    chmod 600 clip.rdv; rdvdec clip.rdv --frames 0 -o shots/new/%d.png)",
                       "out out/a out/secret out/secret/b shots shots/new shots/new/0.png"),
            "755 755 700 755 700 700 600");
}

TEST_F(Permissions, AnAclNeverLetsMoreUsersIn) {
  if (!hasAcls()) GTEST_SKIP() << "needs setfacl and a file system with ACLs";
  EXPECT_EQ(modesAfter(R"(chmod 640 clip.raw; mkdir team; setfacl -d -m u:1:r team; rdvenc clip.raw $RAW -o team/a.rdv
    chmod 644 clip.raw; setfacl -m u:1:- clip.raw; rdvenc clip.raw $RAW)",
                       "team/a.rdv clip.rdv"),
            "600 600");
}

TEST_F(Permissions, AnotherGroupGetsOnlyWhatEverybodyHad) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file to any group";
  EXPECT_EQ(modesAfter("chmod 640 clip.raw; chgrp 1 clip.raw; rdvenc clip.raw $RAW", "clip.rdv"), "600");
}

TEST_F(Permissions, AReplacedFileKeepsItsOwnerGroupModeAndAcl) {
  if (!hasAcls()) GTEST_SKIP() << "needs setfacl and a file system with ACLs";
  ok(R"(echo old | tee with.rdv >without.rdv; chmod 640 *.rdv; setfacl -m u:2:r,g::- with.rdv; setfacl -d -m u:3:r .
    if ((EUID == 0)); then chown 1:1 *.rdv; fi)");
  const std::string before = ok("getfacl -n *.rdv");
  for (const std::string command : {"rdvenc clip.raw $RAW", "cat clip.raw | rdvenc - $RAW", "rdvrec --duration 0.1"}) {
    EXPECT_EQ(ok("display 64x48x24; for f in *.rdv; do " + command + " -fo $f; done; getfacl -n *.rdv"), before);
  }
}

TEST_F(Permissions, AFileWhoseOwnerWouldChangeIsNotReplaced) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can set up a file of another user";
  ok("echo old >a.rdv; chown 1:1 a.rdv; chmod 666 a.rdv");
  fails("setpriv --bounding-set=-chown rdvenc clip.raw $RAW -fo a.rdv", 1, "without changing its owner");
  EXPECT_EQ(read("a.rdv"), "old\n");
  EXPECT_THAT(files(), testing::ElementsAre("a.rdv", "clip.raw"));
}

}  // namespace
}  // namespace rdv::test
