// The recorder takes the window or the monitor that was chosen, and nothing else.

#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// `covered MILLISECONDS` shows a green `$window` that is half under a red one, and takes that long to repaint.
// `colours` lists those of the whole recording. `monitors` makes the green window monitor 0, and the red one monitor 1.
constexpr const char* kScene = R"sh(
covered() { covered_window $1 >id & painter=$!; await 'test -s id'; window=$(cat id); }
colours() { rm -f part*; rdvdec -q a.rdv --pix-fmt rgb24 -o part.raw 2>/dev/null; cat part* | od -An -v -tx1 -w3 | tr -d ' ' | sort -u | xargs echo -n; }
left() { xrandr --setmonitor '*left' 8/2x8/2+0+0 none >/dev/null; }
monitors() { covered 0; left; xrandr --setmonitor right 8/2x8/2+8+0 screen >/dev/null; }
frames() { rdvdec --timestamps a.rdv 2>/dev/null | wc -l; }
goesOn() { local before=$(frames); await "test \$(frames) -gt $((before + 20))"; }
)sh";

class RecordTarget : public Workspace {
 protected:
  [[nodiscard]] std::string inScene(const std::string& script) const {
    return ok(kScene + ("display 64x48x24\n" + script));
  }
};

TEST_F(RecordTarget, AWindowThatRepaintsSlowlyNeverShowsItsCover) {
  EXPECT_EQ(inScene("covered 100; rdvrec --window $window --no-cursor --duration 0.2 -o a.rdv; colours"), "00ff00");
}

TEST_F(RecordTarget, AWindowThatNeverRepaintsIsBlackUnderItsCover) {
  EXPECT_EQ(inScene(R"(covered 100000; record --window $window --no-cursor
    xdotool windowsize $window 20 10; await 'test $(last | wc -c) = 600'
    xdotool windowunmap --sync $window windowmap --sync $window; goesOn; finish; colours)"),
            "000000 00ff00");
}

TEST_F(RecordTarget, AWindowIsRecordedAgainAfterItsParentWasHidden) {
  const std::string colours =
      inScene(R"(: >text; xterm -T shown -bg black -fg blue -e 'tail -s 0.02 -f text' 2>/dev/null &
    parent=$(xdotool search --sync --onlyvisible --name shown)
    record --no-cursor --window $(xwininfo -children -id $parent | grep -oP '^ +\K0x\w+')
    xdotool windowunmap --sync $parent windowmap --sync $parent; goesOn; last >before || :
    echo word >>text; await '(last >after || test -s after) && ! cmp before after'; finish; colours)");
  EXPECT_THAT(colours, HasSubstr("0000ff"));
}

TEST_F(RecordTarget, AWindowNeedsTheCompositeExtension) {
  fails(kScene + std::string("display 64x48x24 -extension Composite; covered 0; rdvrec --window $window"), 1,
        "--region");
}

TEST_F(RecordTarget, AMonitorThatStaysAwayFailsTheRecordingAndNoOtherTakesItsPlace) {
  EXPECT_EQ(inScene(R"(monitors; record --monitor 0 --no-cursor; xrandr --delmonitor left
    wait $recorder || echo -n "$? "; rdvdec -q --verify a.rdv; colours)"),
            "1 00ff00");
  EXPECT_THAT(read("log"), HasSubstr("the monitor 'left' has gone away"));
}

TEST_F(RecordTarget, AMonitorThatIsAwayForAMomentIsRecordedAgain) {
  EXPECT_EQ(inScene(R"(monitors; record --monitor left --no-cursor; xrandr --delmonitor left; sleep 0.3; left
    xsetroot -solid blue; xdotool windowunmap $window; await 'last | od -An -tx1 -N3 | grep "00 00 ff" || test ${PIPESTATUS[2]} = 0'
    finish; colours)"),
            "0000ff 00ff00");
  EXPECT_THAT(read("log"), Not(HasSubstr("gone away")));
}

TEST_F(RecordTarget, AClickOnTheBackgroundSelectsNothing) {
  const Outcome outcome = run(R"(display 64x48x24; rdvrec --select --duration 0.1 -o a.rdv &
    while kill -0 $! 2>/dev/null; do xdotool mousemove 9 9 click 1 sleep 0.1; done; wait $!)");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("on no window"));
  EXPECT_THAT(files(), testing::ElementsAre("clip.raw"));
}

}  // namespace
}  // namespace rdv::test
