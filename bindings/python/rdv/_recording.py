"""Opens a path, bytes or a file object as a recording, for threads, forked children and pickle."""

import io
import operator
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Protocol, SupportsIndex, TypeAlias, runtime_checkable

import numpy as np

from . import _native
from ._arguments import thread_count
from .errors import DamageWarning
from .metadata import VideoStreamMetadata, describe_video


class SeekableFile(Protocol):
    def read(self, size: int, /) -> bytes: ...
    def seek(self, offset: int, whence: int = ..., /) -> object: ...
    def tell(self) -> int: ...


@runtime_checkable
class ByteTensor(Protocol):
    def __dlpack__(self, *, stream: None = None) -> Any: ...


Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | SeekableFile | ByteTensor

_open_recordings: "weakref.WeakSet[Recording]" = weakref.WeakSet()


def _reading_function(file: Any, name: str) -> tuple[Callable[[int, int], bytes], int]:
    """Return a function that reads at an offset, and the size of the file."""
    if isinstance(getattr(file, "raw", file), io.FileIO) and file.seekable():
        file.flush()
        # Forked children share the position of a real file, so they must not move it.
        return lambda offset, size: os.pread(file.fileno(), size, offset), os.fstat(file.fileno()).st_size

    process = os.getpid()

    def read(offset: int, size: int) -> bytes:
        if os.getpid() != process:
            raise ValueError(
                f"{name!r}: a forked child cannot use its parent's file object, since both would move its position; "
                "open it in the child, or give a path or bytes"
            )
        file.seek(offset)
        return bytes(file.read(size))

    file.seek(0, os.SEEK_END)
    return read, file.tell()


class Recording:
    """Holds the native reader of one source, and lends it to one thread at a time."""

    def __init__(self, source: Source, threads: int, max_memory: int | None) -> None:
        self._limits = thread_count(threads), _native.DEFAULT_MAX_MEMORY if max_memory is None else int(max_memory)
        if self._limits[1] <= 0:
            raise ValueError(f"max_memory must be a positive number of bytes, not {max_memory}")
        self._lock = threading.RLock()
        self._reader: _native.Reader | None = None
        self._close_file: Callable[[], object] = lambda: None
        self._bytes: int | bytes | Callable[[int, int], bytes] | None = None
        self._size = 0
        self._frame_count = 0
        self._open(source)
        with self.reader() as reader:
            if reader.damage is not None:
                message = f"{self.name!r}: {reader.damage}; the frames that are whole can be read"
                warnings.warn(message, DamageWarning, stacklevel=3)
        _open_recordings.add(self)

    def _open(self, source: Source) -> None:
        self._source = source  # It is what pickle stores.
        if isinstance(source, (str, os.PathLike)):
            self.name = os.fsdecode(source)
            self._source = os.path.join(os.getcwd(), self.name) if not os.path.isabs(self.name) else self.name
            # Without this flag, opening a FIFO would wait for a writer.
            file = io.FileIO(self.name, opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK))
            self._close_file = weakref.finalize(self, file.close)
            self._bytes = file.fileno()
            if not file.seekable():
                raise ValueError(f"{self.name!r}: frames cannot be read by number from a pipe")
        elif isinstance(source, (bytes, bytearray, memoryview, io.BytesIO)):
            self.name = "<bytes>"
            self._source = self._bytes = source.getvalue() if isinstance(source, io.BytesIO) else bytes(source)
        elif isinstance(source, ByteTensor):
            self._open(np.from_dlpack(source).tobytes())
        elif isinstance(source, io.TextIOBase):
            raise TypeError("the file is open as text; open it with the mode 'rb'")
        elif hasattr(source, "read") and hasattr(source, "seek"):
            name = getattr(source, "name", None)
            self.name = name if isinstance(name, str) else "<file object>"
            self._bytes, self._size = _reading_function(source, self.name)
        else:
            raise TypeError(f"the source must be a path, bytes or a file object, not {type(source).__name__}")

    @contextmanager
    def reader(self) -> Iterator[_native.Reader]:
        with self._lock:
            if self._bytes is None:
                raise ValueError(f"{self.name!r}: the decoder is closed")
            if self._reader is None:
                self._reader = _native.Reader(os.fsencode(self.name), self._bytes, self._size, *self._limits)
                self._frame_count = self._reader.frame_count
            yield self._reader

    @property
    def frame_count(self) -> int:
        if self._reader is None and self._bytes is not None:
            with self.reader():  # A forked child opens the file again, and it may have grown.
                pass
        return self._frame_count

    @cached_property
    def metadata(self) -> VideoStreamMetadata:
        with self.reader() as reader:
            return describe_video(reader)

    def frame_number(self, index: SupportsIndex) -> int:
        """Check an index, which counts from the end if it is negative."""
        if isinstance(index, bool) or str(getattr(index, "dtype", "")).endswith("bool"):
            raise TypeError("frames are chosen by their numbers; numpy.flatnonzero gives those of a mask")
        number, count = operator.index(index), self.frame_count
        if not -count <= number < count:
            raise IndexError(f"{self.name!r} has no frame {number}; it has {count}, counted from 0")
        return number % count

    def close(self) -> None:
        with self._lock:
            self._reader = self._bytes = None
            self._source = b""
            self._close_file()

    def start_afresh(self) -> None:
        """Drop what a forked child cannot use: a reader that another thread was using, or one on a GPU."""
        self._lock = threading.RLock()
        self._reader = None
        vars(self).pop("metadata", None)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._bytes is None:
            raise ValueError(f"{self.name!r}: the decoder is closed")
        return Recording, (self._source, *self._limits)


def _after_fork() -> None:
    for recording in list(_open_recordings):
        recording.start_afresh()


os.register_at_fork(after_in_child=_after_fork)
