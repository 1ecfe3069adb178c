"""Seeks and queries, in a file and over HTTP."""

import itertools
import random
from pathlib import Path

from support import (
    EXACT,
    FLAGS,
    FRAMES,
    NONE,
    SECOND,
    SET,
    TENTH,
    TIME,
    Gst,
    PlainHandler,
    Player,
    Workspace,
    make_clip,
    sh,
    split,
)


class Seeking(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.frames = make_clip("clip")
        self.player = self.enterContext(Player.open("clip.rdv"))

    def test_seeks_in_time_and_in_frames_show_the_right_picture(self) -> None:
        order = random.Random(1).sample(range(60), 20)
        served = self.serve("clip.rdv")
        for address, factory in itertools.product(("clip.rdv", served), ("playbin", "playbin3")):
            with self.subTest(address=address, factory=factory), Player.open(address, factory) as player:
                for number in order:
                    shown = player.seek(number * TENTH + TENTH // 2).shown()
                    self.assertEqual((shown.time, shown.duration), (number * TENTH + TENTH // 2, TENTH // 2))
                    self.assert_same([shown.data], [self.frames[number]])
                    self.assert_same([player.seek(59 - number, unit=FRAMES).shown().data], [self.frames[59 - number]])
                    self.assertEqual(player.sinks["video"].query_position(FRAMES), (True, 59 - number))

    def test_queries(self) -> None:
        pipeline = self.player.pause().pipeline
        self.assertEqual(pipeline.query_duration(TIME), (True, 6 * SECOND))
        self.assertEqual(pipeline.query_duration(FRAMES), (True, 60))
        pad = self.player.sinks["video"].get_static_pad("sink")
        self.assertEqual(pad.peer_query_convert(FRAMES, 33, TIME), (True, 33 * TENTH))
        self.assertEqual(pad.peer_query_convert(TIME, 34 * TENTH - 10_000, FRAMES), (True, 33))
        for unit, expected in ((TIME, (True, 0, 6 * SECOND)), (FRAMES, (True, 0, 60))):
            query = Gst.Query.new_seeking(unit)
            self.assertTrue(pipeline.query(query))
            self.assertEqual(query.parse_seeking()[1:], expected)

    def test_a_stop_ends_the_segment(self) -> None:
        self.assertEqual(self.player.seek(15 * TENTH, 25 * TENTH).play().numbers(), list(range(15, 25)))
        self.assertEqual(self.player.seek(38, 41, FRAMES).play().numbers(), [38, 39, 40])
        self.assertEqual(self.player.seek(7 * SECOND).play().numbers(), [])

    def test_key_unit_seeks_go_to_a_near_key_frame_only(self) -> None:
        for snap, expected in ((FLAGS.NONE, 20), (FLAGS.SNAP_AFTER, 40), (FLAGS.SNAP_NEAREST, 40)):
            shown = self.player.seek(35 * TENTH, flags=FLAGS.FLUSH | FLAGS.KEY_UNIT | snap).shown()
            self.assertEqual((shown.number, shown.time), (expected, expected * TENTH))
        make_clip("one_group", options="")
        with Player.open("one_group.rdv") as player:
            player.seek(45 * TENTH + 5000, flags=FLAGS.FLUSH | FLAGS.KEY_UNIT)
            self.assertEqual(player.shown().time, 45 * TENTH)

    def test_segment_seeks_loop_without_a_jump_in_running_time(self) -> None:
        self.player.seek(SECOND, 2 * SECOND, flags=EXACT | FLAGS.SEGMENT).play(Gst.MessageType.SEGMENT_DONE)
        self.assertTrue(self.player.pipeline.seek(1, TIME, FLAGS.ACCURATE, SET, 0, SET, SECOND // 2))
        self.assertEqual(self.player.play().numbers(), [*range(10, 20), *range(5)])
        self.assertEqual([piece.running_time for piece in self.player.got["video"]], [n * TENTH for n in range(15)])

    def test_other_rates(self) -> None:
        pieces = self.player.seek(4 * SECOND, rate=2).play().got["video"]
        self.assertEqual([piece.running_time for piece in pieces], [n * TENTH // 2 for n in range(20)])
        self.assert_same(self.player.seek(SECOND, 5 * SECOND, rate=-1).play().pictures(), self.frames[49:9:-1])

    def test_unsupported_seeks_change_nothing(self) -> None:
        pipeline = self.player.pause().pipeline
        self.assertFalse(pipeline.seek_simple(Gst.Format.BYTES, EXACT, 100))
        self.assertFalse(pipeline.seek(2, TIME, FLAGS.INSTANT_RATE_CHANGE, NONE, 0, NONE, 0))
        self.assert_same(self.player.play().pictures(), self.frames)

    def test_a_long_frame_shows_until_the_next_one(self) -> None:
        sh(
            "ff -f rawvideo -s 200x136 -pix_fmt bgr0 -r 10 -i clip.raw -frames 4 -vf \"setpts='PTS+gte(N,2)*600'\""
            " -fps_mode passthrough -c:v ffv1 idle.mkv; rdvenc idle.mkv"
        )
        with Player.open("idle.rdv") as player:
            pieces = player.play().got["video"]
            self.assertEqual([piece.duration for piece in pieces], [TENTH, 601 * TENTH, TENTH, TENTH])
            shown = player.seek(30 * SECOND).shown()
            self.assertEqual((shown.number, shown.time, shown.duration), (1, 30 * SECOND, 302 * TENTH))

    def test_a_file_of_many_megabytes_seeks_over_http_and_plays_without_ranges(self) -> None:
        noise = random.Random(2).randbytes(40 * 512 * 512)
        Path("noise.raw").write_bytes(noise)
        sh("rdvenc noise.raw --raw 512x512:gray@10 -c rle --keyint 0.5")
        with Player.open(self.serve("noise.rdv")) as player:
            for number in (33, 8, 39, 21, 0):
                self.assert_same([player.seek(number, unit=FRAMES).shown().data], [split(noise, 40)[number]])
            self.assert_same(player.play().pictures(), split(noise, 40))
        with Player.open(self.serve("noise.rdv", PlainHandler)) as player:
            self.assertRaises(ValueError, player.seek, SECOND)
            self.assert_same(player.play().pictures(), split(noise, 40))
