"""Measures reading and writing through librdv and the Python package, beside TorchCodec and a pipe to FFmpeg."""

import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from speed.clip import Clip
from speed.librdv import Librdv, PackedPicture
from speed.measuring import FFMPEG, X264, Options, ffmpeg_has, find_module, megabytes
from speed.report import Figures, Report, ratio

FRAMES_IN_ORDER = 3000
FRAMES_AT_RANDOM = 200
WRITTEN_BYTES = 1 << 30

# Opens a file, and gives a function that reads the frame with a number as RGB.
Opener = Callable[[], AbstractContextManager[Callable[[int], object]]]


class Pattern(NamedTuple):
    numbers: Sequence[int]
    reopens: bool = False  # Each frame gets a reader of its own.


def frames_a_second(opener: Opener, pattern: Pattern, seconds: int) -> float:
    """Stops early once the time is up. Opening counts only where it is done for each frame."""

    def reopen_and_read(number: int) -> None:
        with opener() as read_once:
            read_once(number)

    with nullcontext(reopen_and_read) if pattern.reopens else opener() as read:
        start = time.perf_counter()
        done = 0
        for number in pattern.numbers:
            read(number)
            done += 1
            elapsed = time.perf_counter() - start
            if elapsed > seconds:
                break
    return done / elapsed


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def open_with_python(rdv: Any, path: Path) -> Iterator[Callable[[int], object]]:
    with rdv.VideoDecoder(path, num_threads=1) as decoder:
        yield decoder.__getitem__


@contextmanager
def open_with_torchcodec(torchcodec: Any, path: Path) -> Iterator[Callable[[int], object]]:
    # The exact mode would scan the whole file first. The approximate one is quicker, and right for a constant rate.
    decoder = torchcodec.VideoDecoder(str(path), dimension_order="NHWC", num_ffmpeg_threads=1, seek_mode="approximate")
    yield lambda number: decoder[min(number, len(decoder) - 1)]


def measure_reading(clip: Clip, options: Options, report: Report) -> None:
    librdv = Librdv(options.library)
    picture = PackedPicture(clip.info["width"], clip.info["height"], "rgb24")

    @contextmanager
    def open_with_librdv(path: Path) -> Iterator[Callable[[int], object]]:
        with librdv.reader(path, "device=cpu threads=1") as read:
            yield lambda number: read(number, picture)

    def measure(opener: Opener, pattern: Pattern) -> float:
        with one_core():
            return frames_a_second(opener, pattern, options.seconds)

    in_order = range(min(clip.info["frames"], FRAMES_IN_ORDER))
    at_random = random.Random(0).choices(range(clip.info["frames"]), k=FRAMES_AT_RANDOM)
    patterns = {
        "in order": Pattern(in_order),
        "backwards": Pattern(in_order[::-1]),
        "at random, one reader": Pattern(at_random),
        "at random, a reader each": Pattern(at_random, reopens=True),
    }
    copies = clip.seekable_copies()
    rdv, torchcodec = find_module("rdv"), find_module("torchcodec.decoders")
    if torchcodec:
        find_module("torch").set_num_threads(1)
    peers = {"lossy": clip.lossy, "lossless": clip.lossless} if torchcodec else {}
    in_order_rate = None
    for case, pattern in patterns.items():
        rates = {name: measure(partial(open_with_torchcodec, torchcodec, p), pattern) for name, p in peers.items()}
        for remark, path in {"": clip.rdv, **(copies if pattern.numbers is at_random else {})}.items():
            ours = measure(partial(open_with_librdv, path), pattern)
            in_order_rate = in_order_rate or ours
            figures: Figures = {"MB": megabytes(path), "librdv": ours, "% of in order": 100 * ours / in_order_rate}
            figures["Python"] = measure(partial(open_with_python, rdv, path), pattern) if rdv else None
            for name, rate in rates.items():
                figures |= {f"TorchCodec, {name}": rate, f"librdv, times {name}": ours / rate}
            report.add("Reading rgb24 on one core, in frames a second", clip.name, case + remark, figures)


def pipe_to_x264(pictures: list[PackedPicture], output: Path) -> None:
    frame = pictures[0].frame
    source = ("-f", "rawvideo", "-s", f"{frame.width}x{frame.height}", "-pix_fmt", frame.pix_fmt.decode(), "-i", "-")
    with subprocess.Popen([*FFMPEG, *source, *X264, output], stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        ffmpeg.stdin.writelines(memoryview(picture.pixels) for picture in pictures)
    if ffmpeg.returncode != 0:
        raise subprocess.CalledProcessError(ffmpeg.returncode, ffmpeg.args)


def write_with_python(rdv: Any, pictures: list[PackedPicture], output: Path) -> None:
    frame, numpy = pictures[0].frame, find_module("numpy")
    with rdv.VideoEncoder(output, pixel_format=frame.pix_fmt.decode(), overwrite=True) as encoder:
        for picture in pictures:
            encoder.write(numpy.frombuffer(picture.pixels, "uint8").reshape(frame.height, frame.width, -1))


def measure_writing(clip: Clip, options: Options, report: Report) -> None:
    """Writes the clip's first frames from memory, on all cores. Closing the file counts."""
    librdv, rdv = Librdv(options.library), find_module("rdv")
    width, height = clip.info["width"], clip.info["height"]
    count = min(clip.info["frames"], max(1, WRITTEN_BYTES // (4 * width * height)))

    def best_rate(write: Callable[[], None]) -> float:
        times = []
        for _ in range(options.runs):
            start = time.perf_counter()
            write()
            times.append(time.perf_counter() - start)
        return float(count / min(times))

    for pixel_format in ("bgr0", "rgb24"):
        pictures = [PackedPicture(width, height, pixel_format) for _ in range(count)]
        with librdv.reader(clip.rdv, "device=cpu") as read:
            for number, picture in enumerate(pictures):
                read(number, picture)
        ours = best_rate(partial(librdv.write, clip.folder / "written.rdv", "device=cpu overwrite=1", pictures))
        piping = partial(pipe_to_x264, pictures, clip.folder / "piped.mkv")
        peer = best_rate(piping) if ffmpeg_has("libx264rgb") else None
        figures: Figures = {"librdv": ours, "A pipe to x264rgb ultrafast": peer, "Times as fast": ratio(ours, peer)}
        figures["Python"] = (
            best_rate(partial(write_with_python, rdv, pictures, clip.folder / "written.rdv")) if rdv else None
        )
        report.add("Writing from memory, in frames a second", clip.name, pixel_format, figures)
        pictures.clear()
