"""Pipes, damaged files, and changes of state at awkward moments."""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from support import EXACT, FLAGS, FRAMES, SECOND, SET, TIME, Gst, Player, Workspace, make_clip, sh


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
        for unit, lost in ((FRAMES, 39), (TIME, 39 * SECOND // 10)):
            with self.subTest(unit), Player.open("clip.rdv") as player:
                self.assertEqual(player.seek(lost, unit=unit).shown().number, 40)
                warning = player.wait_for(Gst.MessageType.WARNING).parse_warning()[0].message
                self.assertRegex(warning, f"^frame {first_lost}: .*damaged")

    def test_an_unfinished_file_plays_what_is_whole(self) -> None:
        Path("clip.rdv").write_bytes(self.file[: len(self.file) * 58 // 100])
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

    def test_an_error_arrives_even_while_playbin_is_plugging_the_element_in(self) -> None:
        Path("bad.rdv").write_bytes(self.file[:200])
        for _ in range(300):  # It is a race between two threads.
            with Player.open("bad.rdv") as player:
                self.assertRaisesRegex(RuntimeError, "^frame 0: ", player.play)

    def test_random_damage_never_gives_a_wrong_picture_or_goes_unreported(self) -> None:
        sh("make_talk; rdvenc talk.mkv --keyint 1")
        file = Path("talk.rdv").read_bytes()
        with Player.open("talk.rdv") as player:
            frames = player.play().pictures()
        chance = random.Random(4)
        for attempt in range(40):
            data = bytearray(file[: chance.randrange(99, len(file))] if attempt % 3 == 0 else file)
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
            pipeline.get_by_name("demux").connect("pad-added", lambda _, new, sink: new.link(sink), pad)
            with Player(pipeline, {"video": pipeline.get_by_name("video")}) as player:
                for _ in range(150):
                    pipeline.set_state(chance.choice(states))
                    time.sleep(chance.choice((0, 0.001, 0.004)))
                    pipeline.seek_simple(TIME, EXACT, chance.randrange(6 * SECOND))
                pipeline.set_state(Gst.State.READY)
                self.assertIsNone(pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR))
                player.got["video"].clear()
                self.assert_same(player.play().pictures(), self.frames)

    def test_threads_may_seek_and_query_at_once_while_it_plays(self) -> None:
        def disturb(pad: Any, seed: int) -> int:
            """Returns how many seeks arrived. A pad drops them while another thread's seek flushes it."""
            chance = random.Random(seed)
            arrived = 0
            for _ in range(60):
                start = chance.randrange(6 * SECOND)
                arrived += pad.push_event(Gst.Event.new_seek(1, TIME, EXACT, SET, start, SET, -1))
                pad.peer_query_convert(TIME, chance.randrange(6 * SECOND), FRAMES)
                time.sleep(chance.choice((0, 0.002)))
            return arrived

        for push in ("", "queue !"):
            with Player.launch(f"filesrc location=clip.rdv ! {push} rdvdemux ! fakesink name=video") as player:
                player.pause().pipeline.set_state(Gst.State.PLAYING)
                with ThreadPoolExecutor(3) as threads:
                    pads = [player.sinks["video"].get_static_pad("sink")] * 3
                    self.assertGreater(sum(threads.map(disturb, pads, range(3))), 0)
                player.pause()
                self.assert_same(player.pictures(), [self.frames[number] for number in player.numbers()])
                self.assertIsNone(player.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR))
                self.assert_same(player.seek(5 * SECOND).play().pictures(), self.frames[50:])

    def test_the_streaming_thread_may_seek_while_another_thread_flushes(self) -> None:
        sh("make_talk; rdvenc talk.mkv")
        segment_done, flushing = threading.Event(), threading.Event()
        accepted: list[bool] = []

        # The flush reaches the pad of the sound last, so that pad still takes this seek.
        def loop(*_: Any) -> None:
            segment_done.set()
            flushing.wait(60)
            seek = Gst.Event.new_seek(1, TIME, FLAGS.SEGMENT, SET, 0, SET, SECOND)
            accepted.append(player.pipeline.get_by_name("d").get_static_pad("audio_0").send_event(seek))

        def delay_flush(_pad: Any, _info: Any) -> Any:
            flushing.set()
            time.sleep(0.2)
            return Gst.PadProbeReturn.OK

        with Player.launch("filesrc location=talk.rdv ! rdvdemux name=d d.video ! fakesink name=video") as player:
            player.seek(0, SECOND, flags=EXACT | FLAGS.SEGMENT)
            pad = player.sinks["video"].get_static_pad("sink")
            pad.add_probe(Gst.PadProbeType.EVENT_FLUSH, delay_flush)
            bus = player.pipeline.get_bus()
            bus.enable_sync_message_emission()
            bus.connect("sync-message::segment-done", loop)
            player.pipeline.set_state(Gst.State.PLAYING)
            self.assertTrue(segment_done.wait(60))
            player.got["video"].clear()
            self.assertTrue(pad.push_event(Gst.Event.new_seek(1, TIME, EXACT, SET, 2 * SECOND, SET, -1)))
            self.assertEqual(player.play().numbers(), list(range(20, 30)))
            self.assertEqual(accepted, [True])

    def test_a_live_pipe_shows_frames_as_they_arrive(self) -> None:
        sh("make_talk; rdvenc talk.mkv")
        for name, lag in (("clip.rdv", 1), ("talk.rdv", 16)):  # The lag is in frames.
            file = Path(name).read_bytes()
            start = file[: len(file) * 5 // 6]
            Path("start.rdv").write_bytes(start)
            due = len(sh("rdvdec --timestamps start.rdv || true").splitlines()) - lag
            self.assertGreater(due, 5)
            reading, writing = os.pipe()
            with self.subTest(name), Player.open(f"fd://{reading}") as player, open(writing, "wb", 0) as pipe:
                player.pipeline.set_state(Gst.State.PLAYING)
                pipe.write(start)
                deadline = time.monotonic() + 10
                while len(player.numbers()) < due and time.monotonic() < deadline:
                    time.sleep(0.01)
                self.assertGreaterEqual(len(player.numbers()), due)
            os.close(reading)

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
