"""Pipes, damaged files, and changes of state at awkward moments."""

import os
import random
import time
from pathlib import Path

from support import EXACT, SECOND, TIME, Gst, Player, Workspace, make_clip, sh


class Robustness(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.frames = make_clip("clip", options="--keyint 2 -c rdvideo")
        self.file = Path("clip.rdv").read_bytes()

    def test_a_pipe_plays_and_refuses_to_seek(self) -> None:
        with Player.open(self.pipe("clip.rdv")) as player:
            self.assertRaises(ValueError, player.seek, SECOND)
            self.assertFalse(player.pipeline.query_duration(TIME)[0])
            self.assert_same(player.play().pictures(), self.frames)

    def test_damage_is_named_and_playing_goes_on_at_the_next_key_frame(self) -> None:
        sh("flip_bit clip.rdv $(($(file_size clip.rdv) * 58 / 100))")
        for address in ("clip.rdv", self.pipe("clip.rdv")):
            with Player.open(address) as player:
                numbers = player.play().numbers()
                first_lost = min(set(range(60)) - set(numbers))
                self.assertEqual(numbers, [*range(first_lost), *range(40, 60)])
                self.assert_same(player.pictures(), [self.frames[number] for number in numbers])
                self.assertRegex("\n".join(player.warnings()), f"^frame {first_lost}: .*damaged")
        with Player.open("clip.rdv") as player:
            self.assertEqual(player.seek(39, unit=Gst.Format.DEFAULT).shown().number, 40)

    def test_an_unfinished_file_plays_what_is_whole(self) -> None:
        Path("clip.rdv").write_bytes(self.file[:len(self.file) * 58 // 100])
        whole = len(sh("rdvdec --timestamps clip.rdv || true").splitlines())
        with Player.open("clip.rdv") as player:
            self.assert_same(player.play().pictures(), self.frames[:whole])
            self.assertEqual(player.warnings(), [f"frame {whole}: the file is unfinished: its end is missing"])
            self.assert_same([player.seek(SECOND).shown().data], [self.frames[10]])

    def test_what_is_no_recording_is_an_error(self) -> None:
        for data, words in ((b"", "empty"), (b"other" * 99, "not an .rdv file"), (self.file[:200], "frame 0: ")):
            Path("bad").write_bytes(data)
            for push in ("", "queue !"):
                with Player.launch(f"filesrc location=bad ! {push} rdvdemux ! fakesink name=video") as player:
                    self.assertRaisesRegex(RuntimeError, words, player.play)

    def test_random_damage_never_gives_a_wrong_picture_or_goes_unreported(self) -> None:
        sh("make_talk; rdvenc talk.mkv --keyint 1")
        file = Path("talk.rdv").read_bytes()
        with Player.open("talk.rdv") as player:
            frames = player.play().pictures()
        chance = random.Random(4)
        for attempt in range(40):
            data = bytearray(file[:chance.randrange(99, len(file))] if attempt % 3 == 0 else file)
            for _ in range(3):
                data[chance.randrange(8, len(data) if attempt % 2 else 99)] ^= 1 << chance.randrange(8)
            Path("bad.rdv").write_bytes(data)
            with self.subTest(attempt), Player.open(self.pipe("bad.rdv") if attempt % 5 == 0 else "bad.rdv") as player:
                try:
                    self.assertTrue(player.play().warnings())
                except RuntimeError as error:
                    self.assertRegex(str(error), r"^frame \d+: ")
                self.assert_same(player.pictures(), [frames[number] for number in player.numbers()])

    def test_the_element_is_used_again_after_any_change_of_state(self) -> None:
        chance = random.Random(5)
        states = [Gst.State.NULL, Gst.State.READY, Gst.State.PAUSED, Gst.State.PLAYING]
        for source in ("filesrc location=clip.rdv", "filesrc location=clip.rdv ! queue"):
            pipeline = Gst.parse_launch(f"{source} ! rdvdemux name=demux fakesink name=video")
            pad = pipeline.get_by_name("video").get_static_pad("sink")
            pipeline.get_by_name("demux").connect("pad-added", lambda _, new: new.link(pad))
            with Player(pipeline, {"video": pipeline.get_by_name("video")}) as player:
                for _ in range(150):
                    pipeline.set_state(chance.choice(states))
                    time.sleep(chance.choice((0, 0.001, 0.004)))
                    pipeline.seek_simple(TIME, EXACT, chance.randrange(6 * SECOND))
                pipeline.set_state(Gst.State.READY)
                self.assertIsNone(pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR))
                player.got["video"].clear()
                self.assert_same(player.play().pictures(), self.frames)

    def test_a_stalled_pipe_does_not_hold_up_the_shutdown(self) -> None:
        for size in (0, 100, len(self.file) // 2):
            reading, writing = os.pipe()
            with Player.launch(f"fdsrc fd={reading} ! rdvdemux ! fakesink name=video") as player:
                player.pipeline.set_state(Gst.State.PLAYING)
                os.write(writing, self.file[:size])
                time.sleep(0.05)
                self.assertEqual(player.pipeline.set_state(Gst.State.NULL), Gst.StateChangeReturn.SUCCESS)
            os.close(reading)
            os.close(writing)
