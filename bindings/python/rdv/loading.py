"""Reads frames from many recordings in one call."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Literal, SupportsIndex, TypeAlias, overload

from . import _native
from ._arguments import DimensionOrder
from ._output import OutputForm, Request, Times, make_batch, size_text
from ._recording import Recording, Source
from .arrays import Array
from .frames import Frame, FrameBatch

Wanted: TypeAlias = Iterable[tuple[Source, SupportsIndex]]

# This stays well below the 1024 files that a process may usually have open.
_MAX_OPEN_FILES = 256

# Making a decoder takes longer than a short seek, above all on a GPU. So decoders are kept between calls.
_decoders = _native.SharedDecoders()


def empty_cache() -> None:
    """Free the decoders that load_frames keeps, and the memory that is kept for the next arrays."""
    global _decoders
    _decoders = _native.SharedDecoders()
    _native.release_idle_buffers()


os.register_at_fork(after_in_child=empty_cache)


class _Loader:
    """Fills one stacked array, or an array for each frame, from one set of open files after another."""

    def __init__(self, count: int, form: OutputForm, stack: bool) -> None:
        self._form = form
        self._stack = stack
        self._first: tuple[_native.Buffer, tuple[int, int], str] | None = None  # the stack, its size, and whose it is
        self.arrays: list[Array] = [None] * (1 if stack else count)
        self.numbers = [0] * count
        self.times: list[Times] = [(0.0, 0.0, 0.0)] * count

    def request(self, slot: int, recording: Recording, reader: _native.Reader, index: SupportsIndex) -> Request:
        number = self.numbers[slot] = recording.frame_number(index)
        size = reader.size_of(number)
        if not self._stack:
            buffer, self.arrays[slot] = self._form.allocate(1, size)
            return reader, number, [buffer], 0
        what = f"frame {number} of {recording.name!r} is {size_text(size)}"
        if self._first is None:
            buffer, self.arrays[0] = self._form.allocate(len(self.numbers), size)
            self._first = buffer, size, what
        buffer, first_size, first_what = self._first
        if size != first_size:
            raise ValueError(f"{first_what}, but {what}; stack=False takes frames of different sizes")
        return reader, number, [buffer], slot


@overload
def load_frames(
    frames: Wanted,
    *,
    stack: Literal[True] = True,
    device: object = ...,
    dimension_order: DimensionOrder = ...,
    pixel_format: str = ...,
    num_threads: int = ...,
    max_memory: int | None = ...,
) -> FrameBatch: ...
@overload
def load_frames(
    frames: Wanted,
    *,
    stack: Literal[False],
    device: object = ...,
    dimension_order: DimensionOrder = ...,
    pixel_format: str = ...,
    num_threads: int = ...,
    max_memory: int | None = ...,
) -> list[Frame]: ...
@overload
def load_frames(
    frames: Wanted,
    *,
    stack: bool,
    device: object = ...,
    dimension_order: DimensionOrder = ...,
    pixel_format: str = ...,
    num_threads: int = ...,
    max_memory: int | None = ...,
) -> FrameBatch | list[Frame]: ...
def load_frames(
    frames: Wanted,
    *,
    stack: bool = True,
    device: object = "cpu",
    dimension_order: DimensionOrder = "NHWC",
    pixel_format: str = "rgb24",
    num_threads: int = 0,
    max_memory: int | None = None,
) -> FrameBatch | list[Frame]:
    """Return frames of any number of recordings, which are decoded side by side on threads or on the GPU.

    The files are open only during the call, so a dataset may have any number of them.

    Args:
        frames: Pairs of a source and the number of a frame. The result has the frames in this order.
        stack: With False, the result is a list of Frame instead of a FrameBatch, and the frames may differ in size.

    The other arguments are those of VideoDecoder.
    """
    form = OutputForm(device, pixel_format, dimension_order)
    wanted = list(frames)
    slots_by_source: dict[object, list[int]] = defaultdict(list)
    for slot, (source, _) in enumerate(wanted):
        slots_by_source[os.fspath(source) if isinstance(source, (str, os.PathLike)) else id(source)].append(slot)
    files = list(slots_by_source.values())

    loader = _Loader(len(wanted), form, stack)
    for first in range(0, len(files), _MAX_OPEN_FILES):
        with ExitStack() as open_files:
            requests: dict[int, Request] = {}
            for slots in files[first : first + _MAX_OPEN_FILES]:
                recording = Recording(wanted[slots[0]][0], num_threads, max_memory)
                open_files.callback(recording.close)
                reader = open_files.enter_context(recording.reader())
                requests.update((slot, loader.request(slot, recording, reader, wanted[slot][1])) for slot in slots)
            times = _native.read_frames(list(requests.values()), pixel_format, _decoders)
            for slot, one in zip(requests, times, strict=True):
                loader.times[slot] = one

    if stack:
        return make_batch(loader.arrays[0] if wanted else form.allocate(0, (0, 0))[1], loader.numbers, loader.times)
    return [
        Frame(data[0], start, duration, number, wall_clock)
        for data, number, (start, duration, wall_clock) in zip(loader.arrays, loader.numbers, loader.times, strict=True)
    ]
