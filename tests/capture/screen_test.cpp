#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// `terminal` shows an xterm that prints what is added to the file "text". `recorded [OPTION...]` waits until the
// recording's last frame is what FFmpeg sees on the screen.
constexpr const char* kTerminal = R"(
terminal() {
  : >text
  xdotool mousemove 0 0
  xterm -T shown -geometry 30x8+20+10 -bg '#203050' -fg '#f0d080' -e 'tail -s 0.02 -f text' 2>/dev/null &
  window=$(xdotool search --sync --onlyvisible --name shown)
}
differ() { ! cmp -s "$@"; }
recorded() { options=("$@"); await 'screen "${options[@]}" >seen; (last >kept || test -s kept) && cmp seen kept'; }
)";

class RecordScreen : public Workspace {
 protected:
  std::string withTerminal(const std::string& script,
                           const std::string& size = "320x200x24") const {  // NOLINT(modernize-use-nodiscard)
    return ok(kTerminal + ("display " + size + "; terminal\n") + script);
  }
  [[nodiscard]] std::string summary(const std::string& key) const {
    return valueIn(ok("rdvdec --verify --json a.rdv"), key);
  }
};

TEST_F(RecordScreen, EveryChangeArrivesExactly) {
  for (const std::string flags : {"", "--no-damage -c rdvideo"}) {
    withTerminal("record --no-cursor " + flags + R"(; recorded
      echo word >>text; sleep 0.1; recorded; cp seen before
      seq 300 >>text; xdotool windowmove $window 101 63; recorded; differ seen before
      xsetroot -mod 5 7 -fg red; xdotool windowunmap $window; recorded; finish)");
    EXPECT_EQ(summary("pix_fmt"), "\"bgr0\"");
    EXPECT_THAT(ok("rdvdec -qf a.rdv 2>&1"), testing::Not(HasSubstr("show nothing")));
  }
}

TEST_F(RecordScreen, AServerWithoutSharedMemoryOrDamageIsReadToo) {
  // FFmpeg cannot see such a screen, but it can read the server's memory.
  ok(R"(display 33x20x24 -extension MIT-SHM -extension DAMAGE -fbdir .
    rdvrec --no-cursor -o a.rdv -- xsetroot -mod 3 4 -fg red -bg blue
    cmp <(last) <(ff -f xwd_pipe -i Xvfb_screen0 -f rawvideo -pix_fmt rgb24 -))");
  EXPECT_THAT(ok("last"), HasSubstr(std::string("\xff\0\0\0\0\xff", 6)));
}

TEST_F(RecordScreen, OtherDepthsAreKeptAsTheyAre) {
  for (const auto& [depth, name] : {std::pair{"16", "rgb565le"}, {"30", "x2rgb10le"}}) {
    ok(std::string("display 33x20x") + depth +
       " -fbdir .; xsetroot -mod 3 4 -fg rgb:1234/abcd/fedc -bg gray40\n"
       "rdvrec -f --no-cursor --duration 0.1 -o a.rdv; rdvdec -f a.rdv --frames 0 -o a.raw; cp Xvfb_screen0 memory");
    EXPECT_EQ(summary("pix_fmt"), std::string("\"") + name + '"');
    const std::string raw = read("a.raw");
    const size_t row = raw.size() / 20;
    const size_t stride = (row + 3) / 4 * 4;
    const std::string memory = read("memory").substr(read("memory").size() - 20 * stride);
    for (size_t y = 0; y < 20; ++y) EXPECT_EQ(raw.substr(y * row, row), memory.substr(y * stride, row)) << depth;
  }
  fails("display 64x48x8; rdvrec -o b.rdv", 1, "depth of 8");
}

TEST_F(RecordScreen, TheCursorIsDrawnAndLeavesNoTrace) {
  withTerminal(R"(xsetroot -solid gray50 -cursor_name left_ptr; record
    pointed() { await 'ff -f x11grab -i $DISPLAY -frames:v 1 -f rawvideo -pix_fmt rgb24 - >seen; (last >kept || test -s kept) && cmp seen kept'; }
    xdotool mousemove 250 150; pointed; screen >plain; differ seen plain
    xdotool mousemove 40 20; seq 50 >>text; pointed
    xdotool mousemove 318 198; pointed; finish)");
}

TEST_F(RecordScreen, ARegionOrAMonitor) {
  withTerminal(R"(xrandr --setmonitor right 120/30x100/30+200+50 none; xsetroot -mod 5 7; rdvrec --list >list 2>&1
    record --no-cursor --region 51x33+10+5; echo word >>text; sleep 0.1; recorded -vf format=rgb24,crop=51:33:10:5; finish
    record --no-cursor --monitor right; recorded -vf crop=120:100:200:50; finish)");
  EXPECT_THAT(read("list"), AllOf(HasSubstr("--monitor right"), HasSubstr("120x100+200+50"), HasSubstr("shown")));
  fails("display 64x48x24; rdvrec --region 64x48+1+0", 1, "not within the screen of 64x48");
  fails("display 64x48x24; rdvrec --monitor left", 1, "no monitor 'left'");
  fails("display 64x48x24; rdvrec --window 0x123456", 1, "no window 0x123456");
}

TEST_F(RecordScreen, AWindowIsFollowedWhereverItGoes) {
  withTerminal(
      R"(record --no-cursor --window $window; echo word >>text; sleep 0.1; recorded -vf format=rgb24,crop=184:108:21:11; cp seen before
    xdotool windowmove $window 250 150; xterm -T cover -geometry 80x30+0+0 2>/dev/null &
    xdotool search --sync --onlyvisible --name cover; sleep 0.7; last >kept || :; cmp kept before
    xdotool windowsize $window 100 60; await 'test $(last | wc -c) = 18000'
    xdotool windowkill $window; wait $recorder)");
  EXPECT_THAT(read("log"), HasSubstr("the window has closed"));
  EXPECT_EQ(summary("width"), "184");
}

TEST_F(RecordScreen, ADragOrAClickSelects) {
  const std::string select =
      "rdvrec -f --select --no-cursor --duration 0.3 -o a.rdv & until ! kill -0 $! 2>/dev/null; do xdotool ";
  withTerminal(select +
               "mousemove 60 50 mousedown 1 mousemove 30 30 mousemove 10 20 mouseup 1 sleep 0.7; done; wait $!");
  EXPECT_EQ(summary("width") + "x" + summary("height"), "51x31");
  withTerminal(select + "mousemove 60 50 click 1 sleep 0.3; done; wait $!");
  EXPECT_EQ(summary("width"), "184");
  EXPECT_THAT(run("display 64x48x24; " + select + "key Escape sleep 0.1; done").err, HasSubstr("cancelled"));
}

TEST_F(RecordScreen, AResizedScreenGoesOnAndAVanishedOneEnds) {
  ok(kTerminal + std::string(R"(display 320x200x24; xsetroot -mod 5 7; record --no-cursor
    xrandr --newmode small 1 200 200 200 200 100 100 100 100; xrandr --addmode screen small; xrandr -s 200x100
    recorded; kill $xvfb; wait $recorder || status=$?; test $status = 1)"));
  EXPECT_THAT(read("log"), HasSubstr("the X server has gone away"));
  EXPECT_THAT(ok("rdvdec --verify a.rdv; rdvdec --info a.rdv"), AllOf(HasSubstr("320x200"), HasSubstr("200x100")));
}

TEST_F(RecordScreen, ASignalFinishesAnIdleRecordingAtItsFullLength) {
  for (const std::string signal : {"INT", "TERM", "HUP", "USR1"}) {
    ok("display 64x48x24; record; sleep 1; kill -" + signal + " $recorder; wait $recorder");
    EXPECT_GE(std::stod(summary("duration")), 1.4) << signal;
  }
  ok("display 64x48x24; record; kill -STOP $xvfb; sleep 0.2; finish || s=$?; kill -CONT $xvfb; exit ${s:-0}");
  EXPECT_EQ(summary("status"), "\"ok\"");
}

TEST_F(RecordScreen, KillLosesAtMostTheLastSecond) {
  ok("display 64x48x24; record; sleep 2; kill -KILL $recorder");
  const Outcome outcome = run("rdvdec a.rdv --json");
  EXPECT_EQ(valueIn(outcome.out, "status"), "\"unfinished\"");
  EXPECT_GE(std::stod(valueIn(outcome.out, "duration")), 1.5);
}

TEST_F(RecordScreen, AFullDiskEndsItAndTheWrittenPartPlays) {
  fails("display 64x48x24; rdvrec -o /dev/full", 1, "No space");
  fails(
      "display 320x200x24; (while xsetroot -mod $((RANDOM % 16 + 1)) 3; do sleep 0.05; done 2>&-) &\n"
      "ulimit -f 2000; rdvrec -c dpcm-gr -o a.rdv",
      1, "a.rdv: cannot write");
  EXPECT_GT(std::stoi(valueIn(run("rdvdec a.rdv --json").out, "frames")), 1);
}

TEST_F(RecordScreen, SkippedTicksAreCountedAndTimesStayTrue) {
  const std::string json =
      ok("display 64x48x24; rdvrec -o a.rdv --fps 20 --duration 3 --json 2>log &\n"
         "await 'test -s a.rdv'; kill -STOP $!; sleep 1; kill -CONT $!; wait $!");
  EXPECT_GE(std::stoi(valueIn(json, "skipped_ticks")), 18);
  EXPECT_EQ(std::stoi(valueIn(json, "skipped_ticks")) + std::stoi(summary("frames")), 60);
  EXPECT_DOUBLE_EQ(std::stod(summary("duration")), 3);
  const std::string log = read("log");
  const size_t skipped = log.find("and skipped ");  // A busy machine may also fall behind by a few ticks.
  EXPECT_LT(skipped == std::string::npos ? 0 : std::stoi(log.substr(skipped + 12)),
            std::stoi(valueIn(json, "skipped_ticks")) - 17);
  EXPECT_THAT(json, HasSubstr("the recorder was stopped for"));
}

TEST_F(RecordScreen, ARecorderThatFallsBehindSaysSo) {
  ok(R"(display 64x48x24; record --no-damage; kill -STOP $xvfb; sleep 0.5; kill -CONT $xvfb; sleep 0.2; finish)");
  EXPECT_THAT(read("log"), HasSubstr("fell behind"));
}

TEST_F(RecordScreen, AnOutputThatStallsCostsTicksAndNoMemory) {
  const std::string grown = ok(R"(display 640x480x24; mkfifo pipe; exec 3<>pipe
    (while xsetroot -mod $((RANDOM % 16 + 1)) 3; do :; done 2>&-) &
    rdvrec -c dpcm-gr --fps 100 -o pipe & memory() { awk '/VmRSS/ {print $2}' /proc/$!/status; }
    await 'a=$(memory); sleep 1; test $a = $(memory)'; memory; kill -KILL $!)");
  EXPECT_LT(std::stoi(grown), 700'000);
}

TEST_F(RecordScreen, WithoutAnXDisplayItSaysWhatWorks) {
  fails("rdvrec -o a.rdv", 1, "DISPLAY is not set");
  fails("WAYLAND_DISPLAY=w rdvrec -o a.rdv", 1, "wf-recorder");
  EXPECT_THAT(files(), testing::ElementsAre("clip.raw"));
  fails("display 64x48x24; WAYLAND_DISPLAY=w rdvrec -q --duration 1ms -o a.rdv", 0, "only X11 windows are visible");
}

TEST_F(RecordScreen, GlxgearsIsWhatTheScreenShows) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a sanitized librdv cannot be loaded into other programs";
#endif
  // Without a window manager it lies in the corner. The key stops the gears.
  ok(kTerminal + std::string(R"(display 320x200x24; record --gl --fps 30 -- glxgears -geometry 160x120 >/dev/null
    xdotool mousemove 50 50 key a; recorded -vf crop=160:120:0:0; xdotool key Escape; wait $recorder)"));
  EXPECT_GT(linesOf(ok("rdvdec --changed --timestamps a.rdv")).size(), 3);
}

TEST_F(RecordScreen, WallClockTimesSurviveASuspendAndARecoding) {
  ok(R"(display 64x48x24
    ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$RDV_BUILD/tests/clock_jump.so record
    ahead() { echo $(($(rdvdec --timestamps $1 | grep -oP 'wall_clock":"\K[^"]*' | sed -n "$2p" | date -f - +%s) - EPOCHSECONDS)); }
    touch suspended; await 'test $(ahead a.rdv $) -gt 3500'; finish; rdvenc a.rdv -c rle -o b.rdv
    for file in a.rdv b.rdv; do test $(ahead $file 1) -le 0; test $(ahead $file $) -gt 3500; test $(ahead $file $) -le 3600; done)");
}

}  // namespace
}  // namespace rdv::test
