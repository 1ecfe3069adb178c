#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsSupersetOf;

// `standIn NAME SCRIPT` makes a program, which finds the one that it hides as `$real`.
constexpr const char* kStandIns = R"sh(mkdir bin; export RDV_BUILD
standIn() { printf '#!/bin/bash\nreal=%q\n%s\n' "$(type -P ${1##*/})" "$2" >$1; chmod +x $1; }
PATH=$PWD/bin:$PATH
)sh";

// A user who drags when asked to, and soon ends whatever waits for one. The other machine is this one, with the test's
// own display, and ports are any that are free.
constexpr const char* kUser = R"sh(display 160x120x24
standIn bin/rdvplay 'timeout 2 $real "$@" || test $? = 124'
standIn bin/rdvrec 'words=(${@/#7000/0})
[[ $* == *--select* ]] || exec $real --duration 1 ${words[@]/$LEFT_OUT}
$real --duration 1 "$@" &
while kill -0 $! 2>/dev/null; do xdotool mousemove 60 50 mousedown 1 mousemove 10 20 mouseup 1 sleep 0.3; done; wait $!'
standIn bin/glxgears 'timeout 3 $real || test $? = 124'
standIn bin/ssh 'shift; exec "${@/#:0/$DISPLAY}"'
standIn run-ui-tests 'xsetroot -solid red'
)sh"
#ifdef __SANITIZE_ADDRESS__
                              "export LEFT_OUT=--gl\n"  // a sanitized librdv cannot be loaded into other programs
#endif
    ;

// The files that the examples name.
constexpr const char* kVideos = R"sh(
ff -f lavfi -i testsrc=s=64x48:r=15:d=100 -f lavfi -i sine=d=100:r=8000 -pix_fmt bgr0 -c:v ffv1 -c:a flac talk.mkv
mkdir clips; ff -i talk.mkv -t 1 clips/a.mp4; rdvenc talk.mkv -o bug.rdv
)sh";

// The real scripts, but nothing is installed or compiled: "calls" lists what would have been.
constexpr const char* kCheckout = R"sh(cp -r $RDV_SOURCES/scripts .; export CALLS=$PWD/calls
for tool in scripts/packages bin/ctest bin/sudo; do standIn $tool 'echo ${0##*/} "$@" >>$CALLS'; done
standIn bin/cmake '[[ $1 != --install ]] || exec $real "$@"; echo cmake "$@" >>$CALLS'
ln -s $RDV_BUILD build
)sh";

class Manual : public Workspace {
 protected:
  void follow(const std::string& script) const { ok(kStandIns + script); }
};

TEST_F(Manual, TheReadmesExamplesRun) {
  follow(std::string(kUser) + kVideos + R"(soundServer
    mkdir scripts; for name in demo test; do test -x $RDV_SOURCES/scripts/$name; standIn scripts/$name true; done
    examples README.md)");
  EXPECT_THAT(files(),
              IsSupersetOf({"demo.rdv", "call.rdv", "gears.rdv", "end.rdv", "archive/a.rdv", "shot.png", "share.mp4"}));
}

TEST_F(Manual, TheExamplesOfTheCommandsRun) {
  follow(std::string(kUser) + kVideos + "mv talk.mkv demo.mkv; examples docs/commands.md; examples docs/player.md");
  EXPECT_THAT(files(), IsSupersetOf({"out/a.rdv", "edit.mov"}));
}

TEST_F(Manual, TheExamplesOfRecordingRun) {
  follow(kUser + std::string(R"(soundServer; compositor; unset WAYLAND_DISPLAY
    standIn bin/xvfb-run 'exec $real -a "$@"'
    standIn bin/wf-recorder 'WAYLAND_DISPLAY=wayland-1 timeout -s INT 2 $real "$@" || test $? = 124'
    examples docs/recording.md)"));
  EXPECT_EQ(linesOf(ok("rdvdec --verify --json demo.rdv bug.rdv rdvrec-*.rdv sway.rdv")).size(), 4);
  EXPECT_THAT(ok("rdvdec --info demo.rdv"), AllOf(HasSubstr("51x31"), HasSubstr("flac")));
}

// Without a GPU, a command that needs one gets as far as looking for it. So does the plot without matplotlib.
TEST_F(Manual, TheExamplesOfTheBenchmarkRun) {
  follow(
      kCheckout +
      std::string(
          R"sh(mkdir clips; ff -f lavfi -i testsrc=s=64x48:r=4:d=1 -pix_fmt bgr0 -c:v ffv1 demo.mkv; cp demo.mkv clips
    standIn bin/rdvbench '$real --seconds 1ms --repeats 1 "$@" 2>log || { [[ $? = 1 && $* =~ cuda|transfers ]] && grep -i cuda log; }'
    if ! /usr/bin/python3 -c 'import matplotlib'; then
      mv scripts/plot scripts/real-plot
      standIn scripts/plot 'scripts/real-plot "$@" 2>&1 | grep "No module named .matplotlib" >"${!#}"'
    fi
    examples docs/rdvbench.md)sh"));
  EXPECT_THAT(read("results.jsonl"), HasSubstr("\"ffv1\""));
  EXPECT_NE(read("size-speed.svg"), "");
}

TEST_F(Manual, TheExampleOfAPipeToFfmpegRuns) {
  ok("rdvenc clip.raw $RAW -o demo.rdv; examples docs/media.md");
  EXPECT_EQ(pictureHashes("small.mp4").size(), 30);
}

TEST_F(Manual, TheExampleOfTheLibraryRuns) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a sanitized librdv cannot be loaded into other programs";
#endif
  ok("ln -s $RDV_SOURCES/{api,examples} .; ln -s $RDV_BUILD build; examples docs/library.md");
  EXPECT_EQ(valueIn(ok("rdvdec --verify --json square.rdv"), "width"), "320");
}

TEST_F(Manual, TheExamplesOfBuildingRun) {
  follow(kCheckout + std::string("examples docs/building.md"));
  EXPECT_THAT(read("calls"), AllOf(testing::ContainsRegex("cmake --preset cpu [^\n]*-DRDV_WERROR=ON"),
                                   testing::ContainsRegex("ctest --test-dir build [^\n]*-R Seek")));
}

TEST_F(Manual, TheExamplesOfInstallingRun) {
  follow(kCheckout + std::string(R"(mkdir build-dist; standIn bin/cpack 'touch rdv_1.deb'
    export HOME=$PWD; examples docs/installing.md)"));
  EXPECT_THAT(read("calls"),
              AllOf(HasSubstr("cmake --build --preset dist"), HasSubstr("install ./build-dist/rdv_1.deb")));
  EXPECT_THAT(files(), IsSupersetOf({".local/bin/rdvenc", ".local/share/bash-completion/completions/rdvenc"}));
}

// A block that is marked in any other way could hide commands from `examples`.
TEST_F(Manual, EveryShellBlockIsRunByATest) {
  EXPECT_EQ(ok(R"sh(cd $RDV_SOURCES; for page in README.md $(find docs -name '*.md' ! -name performance.md); do
      awk '/^[ >]*(```|~~~)/ && ++fences % 2 && !/^```(sh|c|text)$/ {print FILENAME ":" FNR ": mark it sh, c or text"}' $page
      ! grep -qx '```sh' $page || grep -rqF "examples $page" tests || echo "$page: no test runs its examples"
    done)sh"),
            "");
}

TEST_F(Manual, EveryLinkLeadsToAFile) {
  EXPECT_EQ(ok(R"sh(cd $RDV_SOURCES; for page in README.md docs/*.md docs/*/*.md; do
      for link in $(grep -oE '\]\([^)#:]+[)#]' $page | tr -d '][()#'); do test -e $(dirname $page)/$link || echo $page $link; done
    done)sh"),
            "");
}

}  // namespace
}  // namespace rdv::test
