"""Reads the frames of one recording."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, SupportsFloat, SupportsIndex, TypeVar

from . import _native
from ._arguments import DimensionOrder
from ._events import LazyEvents
from ._output import OutputForm, make_batch, size_text
from ._recording import Recording, Source
from .arrays import Array, allocate
from .frames import Frame, FrameBatch
from .metadata import Event, VideoStreamMetadata

# A GPU is fast only on many frames at once, so a loop decodes about this many bytes ahead there.
_BYTES_AHEAD_ON_GPU = 512 << 20
_MAX_FRAMES_AHEAD_ON_GPU = 256
# A time within a microsecond of a frame's start selects that frame, so this far before it selects the one before.
_JUST_BEFORE = 2e-6

_Self = TypeVar("_Self", bound="VideoDecoder")


class VideoDecoder:
    """Gives the frames of a recording by number and by time. Every frame is checked against its stored digest.

    Frames are uint8 RGB, also where YUV is stored. They are NumPy arrays on the CPU, and DeviceArray on a GPU.
    Threads may share a decoder, but then take turns. It can be pickled, and works in forked children.

    Args:
        source: A path, the bytes of a file, or a binary file object that can seek.
        device: "cpu", "cuda", "cuda:N" or a torch.device. The frames are decoded there, and stay there. Those of the
            "archive" codec are decoded on the CPU, and copied there.
        dimension_order: "NHWC" for height x width x channels, or "NCHW" for a view with the channels first.
        pixel_format: "rgb24", "bgr24", "rgba", "bgra", "rgb0" or "bgr0".
        num_threads: How many threads decode. With 0, all decoders share one thread for each core.
        max_memory: The most bytes that decoding may take, beside the frames that are returned. The default is 4 GiB.
        num_ffmpeg_threads: TorchCodec's name for num_threads.
        seek_mode: "exact" or "approximate", as in TorchCodec. Seeking is always exact.
        stream_index: None or 0, since only a recording's first video stream can be decoded.
    """

    def __init__(
        self,
        source: Source,
        *,
        device: object = "cpu",
        dimension_order: DimensionOrder = "NHWC",
        pixel_format: str = "rgb24",
        num_threads: int = 0,
        max_memory: int | None = None,
        num_ffmpeg_threads: int | None = None,
        seek_mode: str = "exact",
        stream_index: int | None = None,
    ) -> None:
        if seek_mode not in ("exact", "approximate"):
            raise ValueError(f"seek_mode must be 'exact' or 'approximate', not {seek_mode!r}")
        if stream_index not in (None, 0):
            raise ValueError(f"only stream 0 of a recording can be decoded as video, not stream {stream_index}")
        self._form = OutputForm(device, pixel_format, dimension_order)
        self._recording = Recording(source, num_ffmpeg_threads or num_threads, max_memory)
        self.stream_index = 0

    @property
    def metadata(self) -> VideoStreamMetadata:
        """The size, the length, the tags, the tracks and the wall-clock time of the recording."""
        return self._recording.metadata

    @cached_property
    def events(self) -> Sequence[Event]:
        """The marks, the pointer's and the keys' events and the starts of the chapters, in the order of time.

        A loop reads the file only as far as it goes. Asking for the length or for an index reads all events once.
        """
        return LazyEvents(self._recording, self._chapter_events())

    @property
    def marks(self) -> list[Event]:
        """The events of the type "mark". They come from the file's index, which lists the first 50,000."""
        with self._recording.reader() as reader:
            return _native.indexed_marks(reader)

    def __len__(self) -> int:
        return self._recording.frame_count

    def __getitem__(self, key: SupportsIndex | slice) -> Array:
        """Return the pixels of a frame, or those of a slice of frames stacked."""
        if isinstance(key, slice):
            return self._read(range(len(self))[key]).data
        return self.get_frame_at(key).data

    def __iter__(self) -> Iterator[Array]:
        """Give the pixels of each frame in turn."""
        return (frame.data for frame in self._read_in_turn(range(len(self))))

    def get_frame_at(self, index: SupportsIndex) -> Frame:
        """Return a frame by its number, which counts from 0, or from the end if it is negative."""
        number = self._recording.frame_number(index)
        with self._recording.reader() as reader:
            buffer, data = self._form.allocate(1, reader.size_of(number))
            times = _native.read_frames([(reader, number, [buffer], 0)], self._form.pixel_format, None)
        start, duration, wall_clock = times[0]
        return Frame(data[0], start, duration, number, wall_clock)

    def get_frames_at(self, indices: Iterable[SupportsIndex]) -> FrameBatch:
        """Return frames by their numbers, in any order and with repeats. It is much faster than one at a time."""
        return self._read([self._recording.frame_number(index) for index in indices])

    def get_frames_in_range(self, start: int, stop: int, step: int = 1) -> FrameBatch:
        """Return the frames of the slice [start:stop:step]."""
        return self._read(range(len(self))[start:stop:step])

    def get_frame_played_at(self, seconds: SupportsFloat) -> Frame:
        """Return the frame that shows at that time since the first frame. A frame shows until the next one starts."""
        return self.get_frame_at(self._numbers_played_at([seconds])[0])

    def get_frames_played_at(self, seconds: Iterable[SupportsFloat]) -> FrameBatch:
        """Return the frames that show at those times."""
        return self._read(self._numbers_played_at(seconds))

    def get_frames_played_in_range(self, start_seconds: float, stop_seconds: float) -> FrameBatch:
        """Return all frames that show from the first time up to, but not at, the second."""
        if not start_seconds <= stop_seconds:
            raise ValueError(f"the range from {start_seconds} s to {stop_seconds} s ends before it starts")
        if start_seconds == stop_seconds:
            return self._read([])
        end = min(stop_seconds, self.metadata.duration_seconds) - _JUST_BEFORE
        first, last = self._numbers_played_at([start_seconds, max(end, start_seconds)])
        return self._read(range(first, last + 1))

    def changed_frames(self) -> Iterator[Frame]:
        """Give the first frame, and each one that differs from the one before. Repeats cost nothing."""
        with self._recording.reader() as reader:
            numbers = reader.changed_frames()
        return self._read_in_turn(numbers)

    def get_planes_at(self, indices: SupportsIndex | Iterable[SupportsIndex]) -> dict[str, Array]:
        """Return the stored samples of a frame, or of several frames stacked, without converting their colours.

        The keys are "y", "u" and "v", or "r", "g" and "b", and "a" if there is alpha. Each plane has its own size, and
        is uint16 if its samples have more than 8 bits.
        """
        if not isinstance(indices, Iterable) or getattr(indices, "ndim", 1) == 0:
            single: Any = indices
            return {name: planes[0] for name, planes in self.get_planes_at([single]).items()}
        numbers = [self._recording.frame_number(index) for index in indices]
        with self._recording.reader() as reader:
            planes = reader.planes_of(numbers[0] if numbers else 0)
            for number in numbers:
                if reader.planes_of(number) != planes:
                    raise ValueError(f"{self._name}: frames {numbers[0]} and {number} have different planes")
            arrays = {
                name: allocate((len(numbers), rows, columns), sample_bytes, self._form.device)
                for name, rows, columns, sample_bytes in planes
            }
            buffers = [buffer for buffer, _ in arrays.values()]
            _native.read_frames([(reader, number, buffers, slot) for slot, number in enumerate(numbers)], None, None)
        return {name: data for name, (_, data) in arrays.items()}

    def close(self) -> None:
        """Close the file and free the decoder's memory now. The frames that it has returned stay valid."""
        self._recording.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<VideoDecoder of {self._name}, with {len(self)} frames>"

    @property
    def _name(self) -> str:
        return repr(self._recording.name)

    def _chapter_events(self) -> list[Event]:
        last = max(self.metadata.duration_seconds - _JUST_BEFORE, 0)
        chapters = self.metadata.chapters
        numbers = self._numbers_played_at(min(max(chapter.start_seconds, 0), last) for chapter in chapters)
        return [
            Event(time=chapter.start_seconds, frame=number, type="chapter", text=chapter.tags.get("title", ""))
            for chapter, number in zip(chapters, numbers, strict=True)
        ]

    def _numbers_played_at(self, times: Iterable[SupportsFloat]) -> list[int]:
        if isinstance(times, (str, bytes)):
            raise TypeError(f"the times must be a sequence of numbers, not {times!r}")
        duration = self.metadata.duration_seconds
        numbers = []
        with self._recording.reader() as reader:
            for seconds in map(float, times):
                if not (0 <= seconds < duration or seconds == 0):
                    raise IndexError(f"{self._name} has no frame at {seconds} s; it lasts from 0 to {duration} s")
                numbers.append(reader.frame_at(seconds))
        return numbers

    def _read(self, numbers: Sequence[int]) -> FrameBatch:
        with self._recording.reader() as reader:
            size = reader.size_of(numbers[0] if numbers else 0)
            for number in numbers:
                if reader.size_of(number) != size:
                    raise ValueError(
                        f"{self._name}: frame {numbers[0]} is {size_text(size)} and frame {number} is "
                        f"{size_text(reader.size_of(number))}; rdv.load_frames with stack=False takes different sizes"
                    )
            buffer, data = self._form.allocate(len(numbers), size)
            requests = [(reader, number, [buffer], slot) for slot, number in enumerate(numbers)]
            return make_batch(data, numbers, _native.read_frames(requests, self._form.pixel_format, None))

    def _size_of(self, number: int) -> tuple[int, int]:
        with self._recording.reader() as reader:
            return reader.size_of(number)

    def _read_in_turn(self, numbers: Iterable[int]) -> Iterator[Frame]:
        if self._form.device is None:
            yield from map(self.get_frame_at, numbers)
            return
        for (height, width), run in itertools.groupby(numbers, self._size_of):
            count = min(_BYTES_AHEAD_ON_GPU // (height * width * self._form.channels) + 1, _MAX_FRAMES_AHEAD_ON_GPU)
            while batch := list(itertools.islice(run, count)):
                yield from self._read(batch)
