"""Writes recordings."""

import math
import multiprocessing.util
import os
import threading
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeVar

from . import _native
from ._arguments import DimensionOrder, device_name, is_channels_first, thread_count
from .arrays import DLPACK_CUDA

_DLPACK_CUDA_MANAGED = 13
_LEGACY_DEFAULT_STREAM = 1
_MAX_TICKS = 1 << 53

_Self = TypeVar("_Self", bound="VideoEncoder")


def _exact_rate(frame_rate: float | Fraction | str) -> Fraction:
    try:
        rate = Fraction(frame_rate if isinstance(frame_rate, (str, Fraction)) else float(frame_rate))
    except (ArithmeticError, ValueError):
        rate = Fraction(0)
    if not Fraction(1, 1000) <= rate <= 1_000_000:
        raise ValueError(f"frame_rate must be from 0.001 to 1000000, such as 30 or '30000/1001', not {frame_rate!r}")
    return rate.limit_denominator(2000)


def _nanoseconds(name: str, seconds: float | None) -> int | None:
    if seconds is not None and (isinstance(seconds, str) or not 0 < seconds < 1e9):
        raise ValueError(f"{name} must be a positive number of seconds, not {seconds!r}")
    return None if seconds is None else math.ceil(seconds * 1e9)


def _export(frame: Any) -> object:
    """Return a DLPack capsule of the frame. On a GPU, its producer makes the default stream wait for the pixels."""
    if not hasattr(frame, "__dlpack__"):
        raise TypeError(f"a frame must be a NumPy array or a DLPack tensor, not {type(frame).__name__}")
    if not str(getattr(frame, "dtype", "uint8")).endswith("uint8"):
        raise ValueError(f"a frame must hold uint8 values, not {frame.dtype}")
    if frame.__dlpack_device__()[0] in (DLPACK_CUDA, _DLPACK_CUDA_MANAGED):
        return frame.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)
    return frame


def _finish_writer(writer: _native.Writer, lock: threading.Lock, may_be_empty: bool) -> None:
    with lock:
        writer.finish(may_be_empty)


class VideoEncoder:
    """Writes frames into a new recording, losslessly. Use it in a `with` statement, or call close().

    The first frame creates the file, which only its owner can read. Frames are copied before write() returns and are
    encoded on other threads, so a failure may come out of a later call. A crash loses about half a second.

    Args:
        path: The file to write.
        frame_rate: Frames a second, such as 30 or "30000/1001". Every frame starts at a multiple of one over this.
        device: "cpu", "cuda", "cuda:N" or a torch.device. By default, frames are encoded where the first one is.
        dimension_order: "NHWC" for frames of height x width x channels, or "NCHW" if the channels come first.
        pixel_format: "rgb24", "bgr24", "rgba", "bgra", "rgb0", "bgr0" or "gray". By default it is "gray", "rgb24" or
            "rgba", by the number of channels.
        codec: One of rdv's codecs. All are lossless. "archive" makes the smallest files, but is far slower than
            "screen" and runs only on the CPU.
        effort: "fast", "default" or "max".
        seek_time: Places key frames so that one core reaches any frame in about this many seconds, such as 0.02. That
            suits a dataset, and makes the file larger.
        key_interval: The most seconds from one key frame to the next.
        tags: Names and values to store, such as {"title": "Checkout test"}.
        overwrite: Whether an existing file may be replaced. It stays as it is until the first frame is on the disk.
        num_threads: How many threads encode. With 0, there is one for each core.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        frame_rate: float | Fraction | str = 30,
        device: object = None,
        dimension_order: DimensionOrder = "NHWC",
        pixel_format: str | None = None,
        codec: str = "screen",
        effort: str = "default",
        seek_time: float | None = None,
        key_interval: float | None = None,
        tags: Mapping[str, str] | None = None,
        overwrite: bool = False,
        num_threads: int = 0,
    ) -> None:
        self._name = os.fsdecode(path)
        if not self._name or "\0" in self._name:
            raise ValueError(f"the path must not be empty or have a null character: {self._name!r}")
        if not all(isinstance(text, str) for tag in (tags or {}).items() for text in tag):
            raise TypeError("the names and the values of tags must be strings")
        self._rate = _exact_rate(frame_rate)
        self._channels_first = is_channels_first(dimension_order)
        self._pixel_format = pixel_format
        self._device: str | None = None
        self._next_tick = 0
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._writer = _native.Writer(
            os.fsencode("./-" if self._name == "-" else self._name),  # The core takes "-" for standard output.
            (self._rate.denominator, self._rate.numerator),
            str(codec),
            str(effort),
            _nanoseconds("key_interval", key_interval),
            _nanoseconds("seek_time", seek_time),
            device_name(device, "auto"),
            thread_count(num_threads),
            bool(overwrite),
            list((tags or {}).items()),
        )
        # An encoder that is dropped, or is still open when Python exits, finishes its file as a file object does.
        # Unlike weakref.finalize, this also runs at the end of a multiprocessing worker, and never in a forked child.
        multiprocessing.util.Finalize(self, _finish_writer, (self._writer, self._lock, True), exitpriority=0)

    @property
    def device(self) -> str | None:
        """Where the frames are encoded, as "cpu" or "cuda:N". It is None before the first frame."""
        return self._device

    def write(
        self, frame: Any, *, pts_seconds: float | None = None, duration_seconds: float | None = None, key: bool = False
    ) -> None:
        """Add a frame, or each frame of a batch with four dimensions. The size may change from frame to frame.

        Args:
            frame: uint8 pixels in a NumPy array or any DLPack tensor, on the CPU or a GPU and with any strides.
            pts_seconds: When the frame starts, which is rounded to the frame rate. The default and the earliest time is
                where the frame before ends. For irregular times, use a rate such as 1000.
            duration_seconds: How long it lasts at least. The default is one over the frame rate. A frame always shows
                until the next one starts, so this matters mainly for the last.
            key: Whether it must become a key frame, at which decoding can start.
        """
        if os.getpid() != self._process:
            raise ValueError(f"{self._name!r}: the encoder belongs to the process that opened it, before fork()")
        with self._lock:
            tick = self._next_tick if pts_seconds is None else self._ticks("pts_seconds", pts_seconds)
            if tick < self._next_tick:
                raise ValueError(
                    f"{self._name!r}: a frame at {pts_seconds} s starts before the previous frame ends, at "
                    f"{float(self._next_tick / self._rate)} s with a frame rate of {self._rate}"
                )
            ticks = 1 if duration_seconds is None else self._duration_ticks(tick, pts_seconds, duration_seconds)
            for one in frame if getattr(frame, "ndim", None) == 4 else [frame]:
                self._writer.write(_export(one), self._channels_first, self._pixel_format, tick, ticks, bool(key))
                self._device = self._writer.device
                tick = self._next_tick = tick + ticks

    def close(self) -> None:
        """Finish the file, and wait until it is on the disk. It is an error if no frame was written."""
        self._finish(may_be_empty=False)

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        """Finish the file, also after an exception, so that the frames so far are kept."""
        self._finish(may_be_empty=kind is not None)

    def _ticks(self, name: str, seconds: float) -> int:
        ticks = float(seconds) * self._rate
        if not 0 <= ticks < _MAX_TICKS:
            raise ValueError(f"{name} is out of range: {seconds}")
        return round(ticks)

    def _duration_ticks(self, tick: int, pts_seconds: float | None, duration_seconds: float) -> int:
        """Round the frame's end instead of its duration, so that a frame that starts there never overlaps it."""
        self._ticks("duration_seconds", duration_seconds)  # This only checks its range.
        start = float(tick / self._rate if pts_seconds is None else pts_seconds)
        return max(self._ticks("the frame's end", start + float(duration_seconds)) - tick, 1)

    def _finish(self, may_be_empty: bool) -> None:
        if os.getpid() == self._process:
            _finish_writer(self._writer, self._lock, may_be_empty)
