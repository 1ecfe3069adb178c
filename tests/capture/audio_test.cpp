#include <gmock/gmock.h>

#include <cstring>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;
using RecordAudio = Workspace;

constexpr const char* kServer = "display 64x48x24; soundServer\n";

TEST_F(RecordAudio, EachSourceIsATrackThatHoldsItsToneInStep) {
  ok(kServer + std::string(R"(ff -f lavfi -i sine=440:d=1:r=48000 -ac 2 -f s16le tone
    rdvrec -o a.rdv --audio u.monitor --audio t.monitor -- sh -c \
      'sleep 1; xsetroot -solid white; pacat -d t --rate 48000 --latency-msec 200 <tone; sleep 0.5'
    rdvdec a.rdv; rdvrec --list >list)"));
  EXPECT_THAT(read("list"), HasSubstr("--audio t.monitor"));
  EXPECT_EQ(ok("probe stream=codec_name:stream_tags=title -select_streams a a.mkv"), "flac,u.monitor flac,t.monitor\n");
  const std::string silence = ok("ff -i a.mkv -map 0:a:0 -f s16le -");
  EXPECT_GT(silence.size(), 2 * 4 * 48'000);
  EXPECT_EQ(silence.find_first_not_of('\0'), std::string::npos);
  // A busy machine may starve the player, so a piece of the tone has to do.
  const std::string sound = ok("ff -i a.mkv -map 0:a:1 -af aresample=first_pts=0 -f s16le -");
  EXPECT_NE(sound.find(read("tone").substr(0, 4 * 4800)), std::string::npos);
  const double flash = std::stod(valueIn(linesOf(ok("rdvdec --changed --timestamps a.rdv")).at(1), "time"));
  EXPECT_NEAR(static_cast<double>(sound.find_first_not_of('\0')) / (4 * 48'000), flash + 0.15, 0.3);
}

TEST_F(RecordAudio, ThePictureGoesOnWhenTheServerEndsOrHangs) {
  ok(kServer +
     std::string(
         "record --audio; kill $pulse; await 'grep \"track 1 ends early\" log'; finish; rdvdec --verify a.rdv"));
  ok(kServer +
     std::string(
         "record --audio; kill -STOP $pulse; finish || s=$?; kill -CONT $pulse; rdvdec --verify a.rdv; exit ${s:-0}"));
}

// The source "room" has a tone, and is where the server moves a stream whose own source goes away.
constexpr const char* kRoom = R"(pactl load-module module-sine-source source_name=room >/dev/null
  unplug() { pactl unload-module $(pactl list short modules | awk '/sink_name=t/ {print $1}'); }
)";

TEST_F(RecordAudio, NoOtherSourceTakesThePlaceOfOneThatGoesAway) {
  for (const std::string source : {"t.monitor", "default", "@DEFAULT_MONITOR@"}) {
    const std::string sound = ok(kServer +
                                 (kRoom + ("pactl set-default-source t.monitor; pactl set-default-sink t\n"
                                           "record --audio " +
                                           source)) +
                                 R"(; pactl set-default-source room; sleep 0.3; unplug
      await 'grep "track 1 ends early.*t.monitor" log'; sleep 0.3; finish; rdvdec a.rdv -o - | ff -i - -f s16le -)");
    EXPECT_FALSE(sound.empty()) << source;
    EXPECT_EQ(sound.find_first_not_of('\0'), std::string::npos) << source;
  }
}

TEST_F(RecordAudio, NothingIsHeardFromTheTimeInWhichTheRecorderWasStopped) {
  const std::string sound = ok(kServer + std::string(R"(record --audio t.monitor
    play() { head -c 40000 /dev/zero | tr '\0' $1 | pacat -d t --rate 48000 --latency-msec 100; sleep 0.3; }
    kill -STOP $recorder; await 'grep "^State:.T" /proc/$recorder/status'; play S; kill -CONT $recorder
    heard() { { rdvdec a.rdv -o - || :; } | ff -i - -f s16le -; }
    await 'play R; grep -a RRRRRRRR <(heard)'; finish; heard)"));
  EXPECT_EQ(sound.find("SSSS"), std::string::npos);
  EXPECT_GT(sound.find("RRRR"), 48'000 * 4 * 8 / 10);  // The stop stays in the track as silence.
}

TEST_F(RecordAudio, WhatIsMissingIsNamed) {
  fails(kServer + std::string("rdvrec -o a.rdv --audio nothing"), 1, "audio source 'nothing'");
  fails("display 64x48x24; PULSE_SERVER=unix:$PWD/none rdvrec -o a.rdv --audio", 1, "no PulseAudio or PipeWire server");
}

}  // namespace
}  // namespace rdv::test
