// rdvplay's real window under Xvfb, worked by xdotool and seen through the X server.
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

// The screen is as large as the clip, which has 100 different frames in 20 s.
constexpr const char* kPrelude = R"sh(
ff -f lavfi -i testsrc2=s=320x240:r=5:d=20,format=bgr0 -c:v ffv1 card.mkv
rdvenc -q card.mkv --keyint 8
display 320x240x24 ${DPI:+-dpi $DPI}
frame() { ff -i card.mkv -vf "select=eq(n\,$1)${2:+,$2}" -frames:v 1 -f rawvideo -pix_fmt rgb24 -; }
shows() { frame "$@" >wanted; await 'screen | cmp - wanted' || { echo "not shown: $*" >&2; false; }; }
differs() { frame "$@" >wanted; await '! screen | cmp - wanted'; }
titled() { await "xdotool search --name '$1'"; }
play() { rdvplay -q "$@" & player=$!; titled rdvplay; }
quit() { xdotool key q; wait $player; }
switches() { cat /proc/$player/task/*/status | awk '/ctxt_switches/ {n += $2} END {print n}'; }
)sh";

class Window : public Workspace {
 protected:
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::string inWindow(const std::string& script) const { return ok(kPrelude + script); }
};

TEST_F(Window, SeeksAndStepsShowExactlyTheSourceFrame) {
  inWindow(R"(play card.rdv --paused; shows 0
xdotool key period period; shows 2
xdotool key Right Right; shows 52
xdotool key --repeat 13 comma; shows 39
titled 'frame 39  0:07.800 / 0:20.000'
xdotool key Left; shows 14
xdotool key shift+Right; shows 19
xdotool key Up; shows 99
xdotool key Down; shows 0
quit)");
}

TEST_F(Window, TheTimeInTheTitleSelectsItsFrame) {
  inWindow(R"(rdvenc -q clip.raw --raw 64x24:bgr0@30; play clip.rdv --frame 7 --paused
titled 'frame 7  0:00.234 '
quit
rdvdec -q clip.rdv --at 0:00.234 -o %d.png; test -e 7.png)");
}

TEST_F(Window, ItPlaysStaysAtTheEndAndSavesAStill) {
  inWindow(R"(play card.rdv --from 17 --paused; shows 85
xdotool key bracketright bracketright bracketright space; shows 99
xdotool key comma s s; await 'test -e card-00098-2.png'
rgb card-00098.png | cmp - <(frame 98)
xdotool key space; titled 'frame 99'
quit
rdvplay card.rdv --from 19 --exit)");
}

TEST_F(Window, TheTimelineComesWithTheMouseCanBeDraggedAndGoes) {
  inWindow(R"(play card.rdv --paused; shows 0
xdotool mousemove 50 220; differs 0
xdotool mousedown 1 mousemove 100 220 mousemove 162 100; titled 'frame 50 '
xdotool mousemove 236 100 mouseup 1; shows 75
quit)");
}

TEST_F(Window, ZoomingKeepsPixelsSharpAndDraggingPans) {
  inWindow(R"(play card.rdv --frame 7 --paused; shows 7
xdotool mousemove 100 60 click 4; shows 7 crop=160:120:50:30,scale=320:240:flags=neighbor+full_chroma_int+full_chroma_inp
xdotool mousedown 1 mousemove 80 70 mouseup 1; shows 7 crop=160:120:60:25,scale=320:240:flags=neighbor+full_chroma_int+full_chroma_inp
xdotool key 1; shows 7
quit)");
}

TEST_F(Window, OverlaysComeAndGo) {
  inWindow(R"(play card.rdv --frame 7 --paused; shows 7
for key in i d; do xdotool key $key; differs 7; xdotool key $key; shows 7; done
xdotool key question; differs 7; xdotool key Escape; shows 7
quit)");
}

TEST_F(Window, FullScreenFillsTheScreenUnderAWindowManager) {
  inWindow(R"(openbox >/dev/null 2>&1 &
await 'xdotool get_num_desktops'
play card.rdv --paused; titled 'frame 0'; await 'xdotool getactivewindow'; differs 0
xdotool key f; shows 0
xdotool key Escape; differs 0
quit)");
}

TEST_F(Window, ADenseScreenGetsALargerTimelineAndTheSamePixels) {
  EXPECT_EQ(ok(std::string("DPI=192") + kPrelude + R"(play card.rdv --paused; shows 0
xdotool mousemove 50 220; differs 0
screen >seen
{ cmp seen wanted || true; } | awk '{print 240 - int($5 / 960)}'
quit)"),
            "168\n");  // twice the strip and the time above it
}

TEST_F(Window, APauseOrAStillPictureCostsNoWork) {
  const Lines counts = linesOf(inWindow(R"(
ff -f lavfi -i color=s=320x240:r=60:d=120 -f lavfi -i sine=d=120 -c:v ffv1 -c:a flac -g 1000 -s 32x24 still.mkv
rdvenc -q still.mkv
rest() { sleep 1.5; a=$(switches); sleep 1; echo $(($(switches) - a)); }
play still.rdv --no-audio; xdotool key space; titled frame; xdotool key space; rest; quit
play still.rdv; sleep 0.5; xdotool key space; titled frame; rest; quit)"));
  ASSERT_EQ(counts.size(), 2U);
  for (const std::string& wakings : counts) EXPECT_LT(std::stoi(wakings), 10);
}

TEST_F(Window, ItAnswersKeysWhileAPipeIsSilent) {
  inWindow(R"(mkfifo pipe; exec 3<>pipe
head -c $(($(stat -c %s card.rdv) / 2)) card.rdv >pipe &
play pipe --paused; shows 0
xdotool key Right; shows 25
xdotool key comma; shows 24
quit)");
}

TEST_F(Window, SoundIsPlayedFromTheRightPlaceAndItsAbsenceIsSurvived) {
  inWindow(R"(ff -i card.mkv -itsoffset 18 -f lavfi -i sine=d=0.5 -c:v copy -c:a flac beep.mkv; rdvenc -q beep.mkv
export SDL_AUDIODRIVER=disk
SDL_DISKAUDIOFILE=heard rdvplay beep.rdv --from 17 --exit
SDL_DISKAUDIOFILE=muted rdvplay beep.rdv --from 19.5 --no-audio --exit
test ! -e muted
SDL_AUDIODRIVER=none rdvplay beep.rdv --from 19.5 --exit 2>log; grep 'warning: no sound' log)");
  const std::string heard = read("heard");
  constexpr double kBytesPerSecond = 48'000 * 8;
  EXPECT_NEAR(static_cast<double>(heard.find_first_not_of('\0')) / kBytesPerSecond, 1, 0.4);
  EXPECT_NEAR(static_cast<double>(heard.find_last_not_of('\0')) / kBytesPerSecond, 1.5, 0.5);
}

TEST_F(Window, TheKeysAreListedInPagesThatFit) {
  const int pages = std::stoi(inWindow(R"sh(play card.rdv --frame 7 --paused; shows 7
pages=0
while screen >before; xdotool key question; await '! screen | cmp - before'; sleep 0.2; ! screen | cmp -s - wanted; do
  for edge in crop=1:240:319:0 crop=320:1:0:239; do cmp <(screen -vf $edge) <(frame 7 $edge); done
  pages=$((pages + 1))
done
echo $pages; quit)sh"));
  EXPECT_THAT(pages, testing::AnyOf(2, 3));
}

TEST_F(Window, ItFitsTheScreenWithItsTitleBar) {
  const Lines corners = linesOf(inWindow(R"(ff -i card.mkv -t 1 -s 300x210 -c:v ffv1 nearly.mkv; rdvenc -q nearly.mkv
openbox >/dev/null 2>&1 &
await 'xdotool get_num_desktops'
for clip in card nearly; do
  play $clip.rdv --paused; titled "$clip.*frame 0"; await "xdotool getactivewindow getwindowname | grep $clip"
  xwininfo -id $(xdotool getactivewindow) | grep Corners; quit
done)"));
  // The distances from the top left and from the bottom right: the title bar has room, and none is negative.
  EXPECT_THAT(corners,
              testing::AllOf(testing::SizeIs(2),
                             testing::Each(testing::ContainsRegex(R"(: +\+[0-9]+\+[0-9]{2} .* -[0-9]+-[0-9]+ )"))));
}

TEST_F(Window, AMissingSoundCardIsOneWarning) {
  makeTalk();
  EXPECT_THAT(linesOf(inWindow(R"(rdvenc -q talk.mkv
SDL_AUDIODRIVER=alsa AUDIODEV=hw:NoSuchCard rdvplay -q talk.rdv --from 2.5 --exit 2>&1)")),
              testing::ElementsAre(testing::HasSubstr("warning: no sound")));
}

}  // namespace
}  // namespace rdv::test
