"""The pictures that the plugin gives are those of the source, and are described rightly."""

from pathlib import Path

import numpy
from support import SOURCES, Gst, Player, Workspace, make_clip, sh, split

# For each pixel format of a source: the format that is offered first, and FFmpeg's name for that.
EXACT_FORMATS = {
    "bgr0": ("BGRx", "bgr0"),
    "rgb0": ("RGBx", "rgb0"),
    "bgra": ("BGRA", "bgra"),
    "rgba": ("RGBA", "rgba"),
    "argb": ("BGRA", "bgra"),
    "rgb565le": ("RGB16", "rgb565le"),
    "gray": ("GRAY8", "gray"),
    "gray16be": ("GRAY16_LE", "gray16le"),
    "yuv420p": ("NV12", "nv12"),
    "yuv422p": ("NV16", "nv16"),
    "yuv444p": ("Y444", "yuv444p"),
    "yuv411p": ("Y41B", "yuv411p"),
    "yuva420p": ("A420", "yuva420p"),
    "yuv420p10le": ("I420_10LE", "yuv420p10le"),
    "yuv444p10le": ("Y444_10LE", "yuv444p10le"),
    "yuv422p12le": ("I422_12LE", "yuv422p12le"),
    "pal8": ("BGRA", "bgra"),
}


def make_source(pixel_format: str, options: str = "") -> None:
    """Makes five frames of an odd size, in which only some tiles change, as a.nut and as a.rdv."""
    sh(
        "ff -y -f lavfi -i testsrc=s=203x131:r=10:d=0.1 -f lavfi -i testsrc=s=30x30:r=10:d=0.5 -filter_complex"
        f" overlay=n*37:n*21:format=rgb -pix_fmt {pixel_format} -c:v rawvideo a.nut; rdvenc -f a.nut {options}"
    )


def played_as(offered: str) -> Player:
    return Player.launch(f"filesrc location=a.rdv ! rdvdemux ! video/x-raw,format={offered} ! fakesink name=video")


def format_of(player: Player) -> str:
    return str(player.got["video"][0].caps.get_structure(0).get_string("format"))


class Pictures(Workspace):
    def test_playbin_and_playbin3_find_the_plugin_by_content(self) -> None:
        frames = make_clip("clip")
        Path("clip.rdv").rename("nameless")
        for factory in ("playbin", "playbin3"):
            with self.subTest(factory), Player.open("nameless", factory) as player:
                self.assert_same(player.play().pictures(), frames)
                self.assertEqual(player.warnings(), [])

    def test_decodebin_and_decodebin3_link_in_pull_and_push_modes(self) -> None:
        frames = make_clip("clip", 2)
        # In GStreamer 1.22, decodebin3 takes pushed bytes of any format only if they come with caps.
        for front in ("decodebin", "queue ! decodebin", "decodebin3", "queue ! typefind ! decodebin3"):
            description = f"filesrc location=clip.rdv ! {front} ! fakesink name=video"
            with self.subTest(front), Player.launch(description) as player:
                self.assert_same(player.play().pictures(), frames)

    def test_formats_that_gstreamer_has_keep_every_sample(self) -> None:
        for stored, (offered, name) in EXACT_FORMATS.items():
            make_source(stored)
            with self.subTest(stored), Player.open("a.rdv") as player:
                self.assertEqual(format_of(player.play()), offered)
                if offered == "NV16":  # FFmpeg cannot write this format, so the planar one is compared.
                    with played_as("Y42B") as planar:
                        self.assert_same(planar.play().pictures(), split(sh("rgb a.nut yuv422p"), 5))
                else:
                    self.assert_same(player.pictures(), split(sh(f"rgb a.nut {name}"), 5))

    def test_every_rgb_order_is_exact(self) -> None:
        make_source("rgb24")
        for offered, name in {"RGB": "rgb24", "BGR": "bgr24", "RGBA": "rgba", "BGRA": "bgra"}.items():
            with self.subTest(offered), played_as(offered) as player:
                self.assert_same(player.play().pictures(), split(sh(f"rgb a.nut {name}"), 5))

    def test_other_formats_come_as_rgb(self) -> None:
        for stored in ("rgb48le", "gbrpf32le", "ya8", "monob", "gray10le"):
            sh(
                f"ff -y -f lavfi -i testsrc=s=203x131:r=10:d=0.5 -pix_fmt {stored} -f rawvideo a.raw;"
                f" rdvenc -f a.raw --raw 203x131:{stored}@10"
            )
            expected = sh(f"ff -f rawvideo -s 203x131 -pix_fmt {stored} -i a.raw -pix_fmt rgb24 -f rawvideo -")
            with self.subTest(stored), played_as("RGB") as player:
                got = numpy.frombuffer(b"".join(player.play().pictures()), numpy.uint8).astype(int)
                self.assertLessEqual(numpy.max(numpy.abs(got - numpy.frombuffer(expected, numpy.uint8))), 2)

    def test_every_codec(self) -> None:
        for codec in ("rdvideo", "dpcm-gr", "diff-index", "rle", "archive"):
            make_source("yuv420p", f"-c {codec}")
            with self.subTest(codec), Player.open("a.rdv") as player:
                self.assert_same(player.play().pictures(), split(sh("rgb a.nut nv12"), 5))

    def test_a_change_of_size_and_format_renegotiates(self) -> None:
        first = make_clip("first", 1)
        make_source("gray")
        sh("rdvenc --join first.rdv a.rdv first.rdv -o all.rdv")
        with Player.open("all.rdv") as player:
            self.assert_same(player.play().pictures(), first + split(sh("rgb a.nut gray"), 5) + first)
            self.assertEqual(player.seek(12 * Gst.SECOND // 10).shown().caps.get_structure(0).get_value("width"), 203)

    def test_colours_aspect_and_interlacing_are_stated(self) -> None:
        sh(
            "ff -f lavfi -i testsrc=s=64x48:r=30000/1001:d=0.1 -vf setsar=4/3,setfield=tff -pix_fmt yuv420p"
            " -color_range pc -colorspace bt709 -color_trc bt709 -color_primaries bt709 -field_order tt"
            " -chroma_sample_location center -c:v ffv1 a.mkv; rdvenc a.mkv"
        )
        expected = Gst.Caps.from_string(
            "video/x-raw, colorimetry=1:3:5:1, pixel-aspect-ratio=4/3, framerate=30000/1001, chroma-site=jpeg,"
            " interlace-mode=interleaved, field-order=top-field-first"
        )
        with Player.open("a.rdv") as player:
            caps = player.pause().shown().caps
            self.assertTrue(caps.is_subset(expected), caps.to_string())

    def test_the_orientation_turns_the_picture_as_ffmpeg_does(self) -> None:
        sh("ff -f lavfi -i testsrc=s=64x48:r=10:d=0.1 -c:v png a.mov")
        for degrees in (90, 180, 270):
            sh(f"copy_with_rotation {degrees} a.mov b.mov; rdvenc -f b.mov")
            with (
                self.subTest(degrees),
                Player.launch(
                    "filesrc location=b.rdv ! rdvdemux ! videoflip video-direction=auto ! video/x-raw,format=RGB"
                    " ! fakesink name=video"
                ) as player,
            ):
                self.assert_same(player.play().pictures(), [sh("rgb b.mov")])

    def test_drawing_on_a_frame_leaves_the_next_ones_alone(self) -> None:
        frames = make_clip("clip", 2)
        with (
            Player.launch(
                "filesrc location=clip.rdv ! rdvdemux ! videobalance brightness=0.2 ! fakesink name=video"
            ) as ours,
            Player.launch(
                "filesrc location=clip.raw ! rawvideoparse format=bgrx width=200 height=136"
                " ! videobalance brightness=0.2 ! fakesink name=video"
            ) as plain,
        ):
            self.assert_same(ours.play().pictures(), plain.play().pictures())
            self.assertFalse(ours.pictures()[0] == frames[0])

    def test_every_golden_file_plays(self) -> None:
        for path in sorted((SOURCES / "testdata/golden").glob("*.rdv")):
            with self.subTest(path.name), Player.open(str(path)) as player:
                self.assertEqual(len(player.play().pictures()), len(sh(f"rdvdec --timestamps '{path}'").splitlines()))
                self.assertEqual(player.warnings(), [])
