"""What the plugin's tests share: clips, a playbin that collects what it plays, and a server on loopback."""

import contextlib
import http.server
import shlex
import subprocess
import tempfile
import threading
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # noqa: E402

Gst.init(None)
SECOND: int = Gst.SECOND
TENTH = SECOND // 10
TIMEOUT = 60 * SECOND
FLAGS = Gst.SeekFlags
EXACT = FLAGS.FLUSH | FLAGS.ACCURATE
TIME, FRAMES = Gst.Format.TIME, Gst.Format.DEFAULT
SET, NONE = Gst.SeekType.SET, Gst.SeekType.NONE
SOURCES = Path(__file__).parents[2]


def sh(command: str) -> bytes:
    """Runs a line of Bash, which may use the functions of tests/shell/media.bash, and returns its output."""
    script = f"source {shlex.quote(str(SOURCES / 'tests/shell/media.bash'))}; {command}"
    done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command}: {done.stderr.decode()}")
    return done.stdout


def split(data: bytes, count: int) -> list[bytes]:
    size = len(data) // count
    return [data[i * size : (i + 1) * size] for i in range(count)]


def make_clip(name: str, seconds: int = 6, options: str = "--keyint 2") -> list[bytes]:
    """Makes NAME.rdv at 10 frames a second, all different, and returns them as BGRx. A box moves over still bars."""
    raw = sh(
        f"ff -f lavfi -i smptebars=s=200x136:r=10:d={seconds} -f lavfi -i testsrc=s=40x30:r=10:d={seconds}"
        f" -filter_complex \"overlay='mod(n*7,160)':50\" -pix_fmt bgr0 -f rawvideo - | tee {name}.raw"
    )
    sh(f"rdvenc {name}.raw --raw 200x136:bgr0@10 {options} -o {name}.rdv")
    return split(raw, seconds * 10)


@dataclass
class Piece:
    """A buffer that has reached a sink. Its time is stream time, and a picture's data has no padding."""

    time: int
    running_time: int
    duration: int
    number: int
    data: bytes
    caps: Any


def without_padding(data: bytes, caps: Any) -> bytes:
    info = GstVideo.VideoInfo.new_from_caps(caps)
    layout = info.finfo
    rows: list[bytes] = []
    for plane in range(layout.n_planes):
        component = layout.plane.index(plane)
        width = -(-info.width >> layout.w_sub[component]) * layout.pixel_stride[component]
        height = -(-info.height >> layout.h_sub[component])
        starts = (info.offset[plane] + y * info.stride[plane] for y in range(height))
        rows += (data[start : start + width] for start in starts)
    return b"".join(rows)


class Player:
    """Plays as fast as it can into the sinks named video, audio and text, and keeps what they get."""

    def __init__(self, pipeline: Any, sinks: dict[str, Any]) -> None:
        self.pipeline = pipeline
        self.sinks = sinks
        self.got: dict[str, list[Piece]] = {name: [] for name in sinks}
        self.messages: list[Any] = []
        for name, sink in sinks.items():
            sink.set_property("signal-handoffs", True)
            sink.connect("handoff", self._keep, name)

    @staticmethod
    def open(location: str, factory: str = "playbin") -> "Player":
        playbin = Gst.ElementFactory.make(factory)
        playbin.set_property("uri", location if "://" in location else Path(location).resolve().as_uri())
        Gst.util_set_object_arg(playbin, "flags", "video+audio+text+native-video")
        fronts = {
            "video": "identity",
            "text": "identity",
            "audio": "audioconvert dithering=none ! audio/x-raw,format=S16LE,layout=interleaved",
        }
        sinks = {}
        for name, front in fronts.items():
            sink = Gst.parse_bin_from_description(f"{front} ! fakesink name={name}", True)
            playbin.set_property(f"{name}-sink", sink)
            sinks[name] = sink.get_by_name(name)
        return Player(playbin, sinks)

    @staticmethod
    def launch(description: str) -> "Player":
        pipeline = Gst.parse_launch(description)
        return Player(pipeline, {name: sink for name in ("video", "audio") if (sink := pipeline.get_by_name(name))})

    def __enter__(self) -> "Player":
        return self

    def __exit__(self, *_: object) -> None:
        self.pipeline.set_state(Gst.State.NULL)

    def _piece(self, buffer: Any, pad: Any, name: str) -> Piece:
        segment = pad.get_sticky_event(Gst.EventType.SEGMENT, 0).parse_segment()
        caps = pad.get_current_caps()
        data = buffer.extract_dup(0, buffer.get_size())
        return Piece(
            segment.to_stream_time(TIME, buffer.pts),
            segment.to_running_time(TIME, buffer.pts),
            buffer.duration,
            buffer.offset,
            without_padding(data, caps) if name == "video" else data,
            caps,
        )

    def _keep(self, _sink: Any, buffer: Any, pad: Any, name: str) -> None:
        self.got[name].append(self._piece(buffer, pad, name))

    def wait_for(self, wanted: Any) -> Any:
        """Returns the next message of that type. An error is raised unless it is wanted."""
        while message := self.pipeline.get_bus().timed_pop(TIMEOUT):
            self.messages.append(message)
            if message.type == wanted:
                return message
            if message.type == Gst.MessageType.ERROR:
                raise RuntimeError(message.parse_error()[0].message)
        raise TimeoutError(f"no message of type {wanted}")

    def pause(self) -> "Player":
        self.pipeline.set_state(Gst.State.PAUSED)
        result = self.pipeline.get_state(TIMEOUT)[0]
        if result == Gst.StateChangeReturn.FAILURE:
            raise RuntimeError(self.wait_for(Gst.MessageType.ERROR).parse_error()[0].message)
        if result != Gst.StateChangeReturn.SUCCESS:
            raise TimeoutError("the pipeline does not pause")
        return self

    def play(self, until: Any = Gst.MessageType.EOS) -> "Player":
        self.pipeline.set_state(Gst.State.PLAYING)
        self.wait_for(until)
        return self

    def seek(self, start: int, stop: int = -1, unit: Any = TIME, flags: Any = EXACT, rate: float = 1) -> "Player":
        """Pauses, seeks, and forgets what was played before."""
        self.pause()
        if not self.pipeline.seek(rate, unit, flags, SET, start, SET, stop):
            raise ValueError("the seek is refused")
        self.pause()
        for pieces in self.got.values():
            pieces.clear()
        return self

    def shown(self) -> Piece:
        """Returns the picture that shows while the pipeline is paused."""
        sink = self.sinks["video"]
        return self._piece(sink.get_property("last-sample").get_buffer(), sink.get_static_pad("sink"), "video")

    def pictures(self) -> list[bytes]:
        return [piece.data for piece in self.got["video"]]

    def numbers(self) -> list[int]:
        return [piece.number for piece in self.got["video"]]

    def sound(self) -> bytes:
        return b"".join(piece.data for piece in self.got["audio"])

    def warnings(self) -> list[str]:
        """Returns those of the plugin."""
        return [
            m.parse_warning()[0].message
            for m in self.messages
            if m.type == Gst.MessageType.WARNING and m.src.name.startswith("rdvdemux")
        ]

    def tag(self, name: str) -> list[str]:
        lists = [m.parse_tag() for m in self.messages if m.type == Gst.MessageType.TAG]
        return [tags.get_string_index(name, i)[1] for tags in lists for i in range(tags.get_tag_size(name))]


class PlainHandler(http.server.SimpleHTTPRequestHandler):
    """Serves the files of the current folder, and ignores ranges."""

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


class RangeHandler(PlainHandler):
    """Serves them from the offset that a request names."""

    def do_GET(self) -> None:
        data = Path(Path(self.path).name).read_bytes()
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").split("-")[0])
        self.send_response(206 if "Range" in self.headers else 200)
        if "Range" in self.headers:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Accept-Ranges", "bytes")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        try:
            self.wfile.write(data[start:])
        except ConnectionError:
            pass  # The client has sought to another offset.


class Workspace(unittest.TestCase):
    """Runs each test in an empty folder of its own."""

    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def serve(self, name: str, handler: type[PlainHandler] = RangeHandler) -> str:
        """Returns the address of that file on a server which lasts as long as the test."""
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/{name}"

    def pipe(self, name: str) -> str:
        """Returns the address of a pipe that carries that file."""
        writer = self.enterContext(subprocess.Popen(["cat", name], stdout=subprocess.PIPE))
        assert writer.stdout
        return f"fd://{writer.stdout.fileno()}"

    def assert_same(self, got: list[bytes], expected: list[bytes]) -> None:
        """Compares two lists of pictures without printing their bytes."""
        self.assertEqual(len(got), len(expected))
        self.assertEqual([i for i, picture in enumerate(got) if picture != expected[i]], [], "these pictures differ")
