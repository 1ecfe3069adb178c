"""Calls the few functions of rdv.h that are measured, through ctypes."""

import ctypes
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from speed.measuring import MeasuringError

RDV_ON_DEVICE = 1
RDV_CONVERT = 16


class Frame(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_size_t),
        ("flags", ctypes.c_uint32),
        ("width", ctypes.c_int32),
        ("height", ctypes.c_int32),
        ("pix_fmt", ctypes.c_char_p),
        ("planes", ctypes.c_void_p * 4),
        ("strides", ctypes.c_ssize_t * 4),
        ("time", ctypes.c_int64),
        ("duration", ctypes.c_int64),
    ]


class PackedPicture:
    """Holds an RGB picture without gaps, and the rdv_frame that points to it."""

    def __init__(self, width: int, height: int, pixel_format: str) -> None:
        stride = width * (3 if pixel_format.endswith("24") else 4)
        self.pixels = ctypes.create_string_buffer(stride * height)
        self.frame = Frame(ctypes.sizeof(Frame), RDV_CONVERT, width, height, pixel_format.encode())
        self.frame.planes[0] = ctypes.addressof(self.pixels)
        self.frame.strides[0] = stride


def find_library() -> str:
    """Returns the library that was built or installed with rdvenc, or else leaves the search to the loader."""
    beside = Path(shutil.which("rdvenc") or ".").resolve().parent.parent / "lib" / "librdv.so.0"
    return str(beside) if beside.exists() else beside.name


class Librdv:
    def __init__(self, path: str | None) -> None:
        self.library = ctypes.CDLL(path or find_library())
        self.library.rdv_last_error.restype = ctypes.c_char_p

    def check(self, status: int) -> None:
        if status != 0:
            raise MeasuringError(self.library.rdv_last_error().decode())

    @contextmanager
    def opened(self, path: Path, options: str) -> Iterator[ctypes.c_void_p]:
        handle = ctypes.c_void_p()
        self.check(self.library.rdv_reader_open(ctypes.byref(handle), os.fsencode(path), options.encode()))
        try:
            yield handle
        finally:
            self.library.rdv_reader_close(handle)

    @contextmanager
    def reader(self, path: Path, options: str) -> Iterator[Callable[[int, PackedPicture], None]]:
        """Gives a function that reads the frame with a number into a picture."""
        with self.opened(path, options) as handle:
            yield lambda number, picture: self.check(
                self.library.rdv_reader_read(handle, ctypes.c_int64(number), ctypes.byref(picture.frame))
            )

    def read_frames(self, handles: list[ctypes.c_void_p], numbers: list[int], frames: "ctypes.Array[Frame]") -> None:
        count = len(numbers)
        arrays = (ctypes.c_void_p * count)(*handles), (ctypes.c_int64 * count)(*numbers)
        self.check(self.library.rdv_read_frames(*arrays, frames, ctypes.c_size_t(count)))

    def write(self, path: Path, options: str, pictures: Iterable[PackedPicture]) -> None:
        handle = ctypes.c_void_p()
        self.check(self.library.rdv_writer_open(ctypes.byref(handle), os.fsencode(path), options.encode()))
        try:
            for picture in pictures:
                picture.frame.flags = picture.frame.duration = 0  # Each lasts one tick, whatever a reader has set.
                self.check(self.library.rdv_writer_write(handle, ctypes.byref(picture.frame)))
        finally:
            status = self.library.rdv_writer_close(handle)
        self.check(status)
