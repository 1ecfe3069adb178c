// Which of FFmpeg's libraries a command loads. They would take most of a short command's time.

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

class Loading : public Workspace {
 protected:
  // Those that begin with "libav", in order, as in "codec util".
  [[nodiscard]] std::string loadedBy(const std::string& command, const std::string& setUp = "") const {
    return ok(setUp + "\nrm -f trace.*; LD_DEBUG=files LD_DEBUG_OUTPUT=trace " + command + R"sh( >/dev/null
      grep -ohP 'file=libav\K(codec|device|filter|format|util)\b' trace.* | sort -u | xargs printf '%s ')sh");
  }
};

TEST_F(Loading, WorkOnOurOwnFilesNeedsOnlyLibavutil) {
  makeTalk();
  ok("rdvenc talk.mkv");
  for (const char* command :
       {"rdvdec --verify talk.rdv", "rdvdec --info talk.rdv", "rdvdec --timestamps talk.rdv",
        "rdvdec --framemd5 talk.rdv", "rdvenc talk.rdv --from 1 --no-audio -o cut.rdv",
        "rdvenc talk.rdv -c rle -o rle.rdv", "rdvenc --join --no-audio cut.rdv talk.rdv -o both.rdv"}) {
    EXPECT_EQ(loadedBy(command), "util ") << command;
  }
}

TEST_F(Loading, RecordingWithoutSoundNeedsOnlyLibavutil) {
  EXPECT_EQ(loadedBy("rdvrec -o a.rdv --duration 0.2", "display 64x48x24"), "util ");
  EXPECT_EQ(ok("cat trace.* | grep -c libpulse || :"), "0\n");
}

TEST_F(Loading, FiltersAreLoadedOnlyForAConversion) {
  makeTalk();
  EXPECT_EQ(loadedBy("rdvenc talk.mkv"), "codec format util ");
  EXPECT_EQ(loadedBy("rdvdec talk.rdv -o exact.mkv"), "codec format util ");
  EXPECT_EQ(loadedBy("rdvdec talk.rdv -o gray.mkv --pix-fmt gray"), "codec filter format util ");
}

TEST_F(Loading, ALibraryThatCannotBeLoadedIsNamedAndNothingIsWritten) {
  makeTalk();
  ok("rdvenc talk.mkv");
  ok("mkdir broken");
  const Lines before = files();
  for (const auto& [library, command] : std::to_array<std::pair<std::string, std::string>>({
           {"libavformat", "rdvenc talk.mkv -o b.rdv"},
           {"libavformat", "rdvdec talk.rdv -o b.mkv"},
           {"libavformat", "rdvdec talk.rdv --verify --against talk.mkv"},
           {"libavfilter", "rdvdec talk.rdv -o b.mp4"},
       })) {
    const std::string file =
        "broken/" + ok("ldd $(command -v ffmpeg) | grep -oP '^\\s*\\K" + library + "\\S+' | tr -d '\\n'");
    write(file, "");
    fails("LD_LIBRARY_PATH=broken " + command, 1, file + ": file too short");
    ok("rm " + file);
  }
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace rdv::test
