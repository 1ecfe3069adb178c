"""Measures reading batches of RGB frames into PyTorch's GPU tensors, through librdv and the Python package."""

import ctypes
import importlib
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from speed.clip import Clip
from speed.librdv import RDV_CONVERT, RDV_ON_DEVICE, Frame, Librdv
from speed.measuring import MeasuringError, Options, find_module, megabytes
from speed.report import Figures, Report

BATCH = 256
FILES = 64

# Holds the index of a reader and the number of a frame for each request of one call.
Batch = list[tuple[int, int]]
ReadBatch = Callable[[Batch], object]


def in_order(frames: int) -> Iterator[Batch]:
    while True:
        for first in range(0, frames, BATCH):
            yield [(0, number) for number in range(first, min(first + BATCH, frames))]


def at_random(frames: int) -> Iterator[Batch]:
    chance = random.Random(0)
    while True:
        yield [(chance.randrange(FILES), chance.randrange(frames)) for _ in range(BATCH)]


def frames_in(tensor: Any) -> "ctypes.Array[Frame]":
    frames = (Frame * BATCH)()
    for index, picture in enumerate(tensor):
        height, width, _ = picture.shape
        frames[index] = Frame(ctypes.sizeof(Frame), RDV_ON_DEVICE | RDV_CONVERT, width, height, b"rgb24")
        frames[index].planes[0] = picture.data_ptr()
        frames[index].strides[0] = 3 * width
    return frames


def frames_a_second(read: ReadBatch, batches: Iterator[Batch], seconds: int) -> float:
    """Leaves out the first batch, for which the decoders are made."""
    read(next(batches))
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < seconds:
        batch = next(batches)
        read(batch)
        done += len(batch)
    return done / (time.perf_counter() - start)


def measure_gpu_reading(clip: Clip, options: Options, report: Report) -> None:
    try:
        torch = importlib.import_module("torch")
        shape = (BATCH, clip.info["height"], clip.info["width"], 3)
        tensor = torch.empty(shape, dtype=torch.uint8, device="cuda")
    except (ImportError, RuntimeError, AssertionError) as error:  # A PyTorch without CUDA raises the last.
        raise MeasuringError(f"this needs PyTorch and a GPU: {error}") from error
    librdv, rdv = Librdv(options.library), find_module("rdv")
    frames = frames_in(tensor)

    @contextmanager
    def open_with_librdv(path: Path, files: int) -> Iterator[ReadBatch]:
        with ExitStack() as stack:
            handles = [stack.enter_context(librdv.opened(path, "")) for _ in range(files)]
            yield lambda batch: librdv.read_frames([handles[i] for i, _ in batch], [n for _, n in batch], frames)

    @contextmanager
    def open_with_python(path: Path, files: int) -> Iterator[ReadBatch]:
        """Makes a new tensor for each batch. load_frames also opens the files each time."""
        if files == 1:
            with rdv.VideoDecoder(path, device="cuda") as video:
                yield lambda batch: torch.from_dlpack(video.get_frames_at(number for _, number in batch).data)
        else:
            with tempfile.TemporaryDirectory() as folder:
                links = [Path(folder, str(index)) for index in range(files)]
                for link in links:
                    link.symlink_to(path)
                yield lambda batch: torch.from_dlpack(
                    rdv.load_frames([(links[i], n) for i, n in batch], device="cuda").data
                )
        rdv.empty_cache()

    count = clip.info["frames"]
    openers = {"librdv": open_with_librdv, **({"Python": open_with_python} if rdv else {})}
    for remark, path in {"": clip.rdv, **clip.seekable_copies()}.items():
        for name, opener in openers.items():
            figures: Figures = {"MB": megabytes(path)}
            for case, files, batches in ("In order", 1, in_order), (f"At random over {FILES} files", FILES, at_random):
                with opener(path, files) as read:
                    figures[case] = frames_a_second(read, batches(count), options.seconds)
            report.add(
                f"Reading rgb24 into GPU memory, {BATCH} a call, in frames a second", clip.name, name + remark, figures
            )
