"""Sound, subtitles, tags and chapters."""

import time
from pathlib import Path

import numpy
from numpy.typing import NDArray
from support import SECOND, SOURCES, TENTH, TIME, Gst, Player, Workspace, sh

RATE = 48_000
# A sweep never repeats, so sound that is out of place differs from the expected.
INPUTS = "-f lavfi -i testsrc=s=64x48:r=10:d=4 -f lavfi -i 'aevalsrc=sin(300*t*(t+2))/2|sin(500*t*(t+1))/2:s=48000:d=4'"
EXACT_CODECS = {"flac": "mkv", "pcm_s16le": "mkv", "pcm_s16be": "mov"}
OTHER_CODECS = {"aac": "mp4", "libopus": "mkv", "libmp3lame": "mkv", "libvorbis": "mkv", "ac3": "mkv", "alac": "mkv"}


def make_talk(codec: str) -> NDArray[numpy.int16]:
    """Makes talk.rdv, and returns the source's sound from the first frame on, as FFmpeg decodes it."""
    name = f"talk.{(EXACT_CODECS | OTHER_CODECS)[codec]}"
    depth = "-sample_fmt s16" if codec == "flac" else ""
    sh(f"ff -y {INPUTS} -c:v png -c:a {codec} {depth} {name}; rdvenc -f {name} --keyint 1")
    start = f"$(probe stream=start_time -select_streams v {name})"
    return samples(sh(f"ff -copyts -i {name} -af atrim=start={start} -f s16le -"))


def samples(data: bytes) -> NDArray[numpy.int16]:
    return numpy.frombuffer(data, numpy.int16).reshape(-1, 2)


def chapters_of(player: Player) -> list[tuple[tuple[int, int], str]]:
    toc = next(m.parse_toc()[0] for m in player.messages if m.type == Gst.MessageType.TOC)
    return [
        (entry.get_start_stop_times()[1:], entry.get_tags().get_string("title")[1])
        for entry in toc.get_entries()[0].get_sub_entries()
    ]


class Sound(Workspace):
    def assert_plays(self, player: Player, expected: NDArray[numpy.int16], start: int, codec: str) -> None:
        """PCM and FLAC must be equal. Other sound may be a millisecond off, and decoders differ a little."""
        got = samples(player.sound())
        self.assertAlmostEqual(player.got["audio"][0].time, start, delta=SECOND // 1000)
        if codec in EXACT_CODECS:
            self.assertEqual(len(got), len(expected))
            return self.assertTrue(numpy.array_equal(got, expected))
        slack = RATE // 1000
        self.assertAlmostEqual(len(got), len(expected), delta=slack)
        inner = expected[slack : -2 * slack].astype(int)
        errors = [abs(got[shift : shift + len(inner)] - inner).mean() for shift in range(2 * slack)]
        self.assertLess(min(errors), 400)

    def test_each_codec_plays_in_step_with_the_picture(self) -> None:
        for codec in EXACT_CODECS | OTHER_CODECS:
            sound = make_talk(codec)
            with self.subTest(codec), Player.open("talk.rdv") as player:
                self.assert_plays(player.seek(0, 3 * SECOND).play(), sound[: 3 * RATE], 0, codec)
                player.seek(21 * TENTH, 33 * TENTH).play()
                self.assert_plays(player, sound[21 * RATE // 10 : 33 * RATE // 10], 21 * TENTH, codec)
                self.assertEqual(player.numbers(), list(range(21, 33)))

    def test_hidden_samples_of_cuts_and_joins_are_not_played(self) -> None:
        for codec in EXACT_CODECS | OTHER_CODECS:
            sound = make_talk(codec)
            sh(
                "rdvenc -f talk.rdv --frames 7:15 -o a.rdv; rdvenc -f talk.rdv --frames 23:36 -o b.rdv;"
                " rdvenc -f --join --no-gaps a.rdv b.rdv -o joined.rdv"
            )
            expected = numpy.concatenate([sound[7 * 4800 : 15 * 4800], sound[23 * 4800 : 36 * 4800]])
            with self.subTest(codec), Player.open("joined.rdv") as player:
                self.assert_plays(player.play(), expected, 0, codec)
                last = player.got["audio"][-1]
                self.assertAlmostEqual(last.running_time + last.duration, 21 * TENTH, delta=SECOND // 1000)
                self.assert_plays(player.seek(5 * TENTH).play(), expected[5 * 4800 :], 5 * TENTH, codec)

    def test_a_pipe_and_playbin3_play_all_of_it(self) -> None:
        sound = make_talk("flac")
        for address, factory in ((self.pipe("talk.rdv"), "playbin"), ("talk.rdv", "playbin3")):
            with self.subTest(factory), Player.open(address, factory) as player:
                self.assert_plays(player.play(), sound, 0, "flac")
                self.assertEqual(player.numbers(), list(range(40)))

    def test_sound_that_is_stored_far_ahead_of_an_idle_picture(self) -> None:
        sh(
            "ff -f lavfi -i color=s=64x48:r=10:d=30 -f lavfi -i anoisesrc=d=30:r=8000 -c:v ffv1 -c:a pcm_s16le a.mkv;"
            " rdvenc a.mkv"
        )
        with Player.open("a.rdv") as player:
            self.assertTrue(player.seek(20 * SECOND).play().sound() == sh("ff -i a.mkv -f s16le -")[20 * 16_000 :])

    def test_playback_can_pause_during_a_long_frame_and_before_the_sound_starts(self) -> None:
        sh(
            "ff -f lavfi -i testsrc=s=64x48:r=1/60:d=120 -itsoffset 20 -f lavfi -i sine=d=80:r=8000 -c:v ffv1"
            " -c:a pcm_s16le a.mkv; rdvenc a.mkv"
        )
        with Player.open("a.rdv") as player:
            for sink in player.sinks.values():
                sink.set_property("sync", True)
            for start in (0, 30 * SECOND, 110 * SECOND):
                player.seek(start).pipeline.set_state(Gst.State.PLAYING)
                time.sleep(0.5)
                self.assertGreaterEqual(player.pause().pipeline.query_position(TIME)[1], start)

    def test_subtitles_tags_and_chapters(self) -> None:
        sh(
            r"printf '1\n00:00:01,000 --> 00:00:02,500\n<b & é\n' >a.srt; chapter_metadata 0:1500:One 1500:4000:Two >c;"
            f" ff {INPUTS} -i a.srt -i c -map 0 -map 1 -map 2 -map_chapters 3 -c:v ffv1 -c:a flac -c:s copy"
            " -metadata title=Demo -metadata build=17 -metadata:s:a language=deu a.mkv; rdvenc a.mkv"
        )
        with Player.open("a.rdv") as player:
            player.pause().sinks["text"].set_property("sync", False)
            for start in (0, 2 * SECOND):
                (line,) = player.seek(start).play().got["text"]
                self.assertEqual((line.data.decode(), line.time + line.duration), ("<b & é", 25 * TENTH))
        with Player.open("a.rdv") as player:
            player.pause().sinks["text"].set_property("sync", False)
            self.assertIn("Demo", player.play().tag("title"))
            self.assertIn("BUILD=17", player.tag("extended-comment"))
            self.assertIn("de", player.tag("language-code"))
            self.assertEqual(chapters_of(player), [((0, 15 * TENTH), "One"), ((15 * TENTH, 4 * SECOND), "Two")])

    def test_marks_join_the_chapters_and_input_events_are_skipped_silently(self) -> None:
        Path("a.rdv").write_bytes((SOURCES / "testdata/events.rdv").read_bytes())
        with Player.open("a.rdv") as player:
            self.assertEqual(len(player.play().pictures()), 50)
            self.assertEqual(player.warnings(), [])
            self.assertEqual(
                [(times[0], title) for times, title in chapters_of(player)],
                [(SECOND, "logged in"), (2 * SECOND, "Checkout"), (8 * SECOND, "Café <b> %s ## / bad \ufffd")],
            )

    def test_a_track_that_cannot_be_mapped_is_skipped_with_a_warning(self) -> None:
        sh(f"ff {INPUTS} -c:v ffv1 -c:a tta a.mkv; rdvenc a.mkv")
        with Player.open("a.rdv") as player:
            self.assertEqual(len(player.play().pictures()), 40)
            self.assertEqual(player.warnings(), ["track 1 (audio, tta) cannot be given to GStreamer, and is skipped"])

    def test_either_pad_may_stay_unlinked(self) -> None:
        sound = make_talk("pcm_s16le")
        with Player.launch("filesrc location=talk.rdv ! rdvdemux name=d d.audio_0 ! fakesink name=audio") as player:
            self.assert_plays(player.play(), sound, 0, "pcm_s16le")
        with Player.launch("filesrc location=talk.rdv ! rdvdemux name=d d.video ! fakesink name=video") as player:
            self.assertEqual(player.play().numbers(), list(range(40)))
        with Player.launch("filesrc location=talk.rdv ! rdvdemux") as player:
            self.assertRaisesRegex(RuntimeError, "not-linked", player.play)
