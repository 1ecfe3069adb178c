"""Measures reading batches of RGB frames into GPU memory, which it takes from PyTorch."""

import ctypes
import importlib
import random
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Iterator

from speed.clip import Clip
from speed.librdv import RDV_CONVERT, RDV_ON_DEVICE, Frame, Librdv
from speed.measuring import MeasuringError, Options, megabytes
from speed.report import Figures, Report

BATCH = 256
FILES = 64

# Holds the index of a reader and the number of a frame for each request of one call.
Batch = list[tuple[int, int]]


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


def measure_gpu_reading(clip: Clip, options: Options, report: Report) -> None:
    try:
        torch = importlib.import_module("torch")
        shape = (BATCH, clip.info["height"], clip.info["width"], 3)
        tensor = torch.empty(shape, dtype=torch.uint8, device="cuda")
    except (ImportError, RuntimeError, AssertionError) as error:  # A PyTorch without CUDA raises the last.
        raise MeasuringError(f"this needs PyTorch and a GPU: {error}") from error
    librdv = Librdv(options.library)
    frames = frames_in(tensor)

    def frames_a_second(path: Path, files: int, batches: Iterator[Batch]) -> float:
        """Leaves out the first batch, for which the decoders are made."""
        with ExitStack() as stack:
            handles = [stack.enter_context(librdv.opened(path, "")) for _ in range(files)]

            def read_batch() -> int:
                batch = next(batches)
                librdv.read_frames([handles[file] for file, _ in batch], [number for _, number in batch], frames)
                return len(batch)

            read_batch()
            start, done = time.perf_counter(), 0
            while time.perf_counter() - start < options.seconds:
                done += read_batch()
            elapsed = time.perf_counter() - start
        return done / elapsed

    count = clip.info["frames"]
    for remark, path in {"": clip.rdv, **clip.seekable_copies()}.items():
        figures: Figures = {
            "MB": megabytes(path),
            "In order": frames_a_second(path, 1, in_order(count)),
            f"At random over {FILES} files": frames_a_second(path, FILES, at_random(count)),
        }
        report.add("Reading rgb24 into GPU memory, in frames a second", clip.name, f"{BATCH} a call{remark}", figures)
