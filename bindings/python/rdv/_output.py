"""Makes the arrays and the batches into which frames are read, in the form that the user has asked for."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from . import _native
from ._arguments import device_name, is_channels_first
from .arrays import Array, allocate
from .frames import FrameBatch

Request: TypeAlias = tuple[_native.Reader, int, list[_native.Buffer], int]
Times: TypeAlias = tuple[float, float, float]  # the start, the duration and the wall-clock time


class OutputForm:
    """Holds the device, the pixel format and the order of dimensions of the arrays that are returned."""

    def __init__(self, device: object, pixel_format: str, dimension_order: str) -> None:
        self.device = _native.cuda_index(device_name(device, "cpu"))
        self.pixel_format = pixel_format
        self.channels = _native.pixel_bytes(str(pixel_format))
        self.channels_first = is_channels_first(dimension_order)

    def allocate(self, count: int, size: tuple[int, int]) -> tuple[_native.Buffer, Array]:
        """Return a buffer for that many frames of a height and a width, and the array that shows it."""
        buffer, data = allocate((count, *size, self.channels), 1, self.device)
        return buffer, data.transpose(0, 3, 1, 2) if self.channels_first else data


def make_batch(data: Array, numbers: Sequence[int], times: Sequence[Times]) -> FrameBatch:
    starts, durations, wall_clocks = np.array(times, np.float64).reshape(-1, 3).T.copy()
    return FrameBatch(data, starts, durations, np.array(numbers, np.int64), wall_clocks)


def size_text(size: tuple[int, int]) -> str:
    return f"{size[1]}x{size[0]}"
