"""What the decoders return. Times are in seconds since the first frame, unless they are wall-clock times."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Array


@dataclass(eq=False)
class Frame:
    """One picture with its times. It unpacks as (data, pts_seconds, duration_seconds)."""

    data: Array
    pts_seconds: float
    duration_seconds: float
    index: int
    """The frame's number in its recording, counted from 0."""
    wall_clock_seconds: float
    """When the frame was recorded, as time.time() counts. It is NaN if the file does not say."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.data, self.pts_seconds, self.duration_seconds))

    def __repr__(self) -> str:
        return f"Frame(index={self.index}, shape={self.data.shape}, pts_seconds={self.pts_seconds})"


@dataclass(eq=False)
class FrameBatch:
    """Pictures of one size, stacked along the first dimension. Indexing it or looping over it gives each Frame."""

    data: Array
    pts_seconds: NDArray[np.float64]
    duration_seconds: NDArray[np.float64]
    indices: NDArray[np.int64]
    wall_clock_seconds: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, key: Any) -> Any:
        """Return a Frame for a number, and a FrameBatch for a slice."""
        fields = (self.pts_seconds[key], self.duration_seconds[key], self.indices[key], self.wall_clock_seconds[key])
        if np.ndim(fields[0]) == 0:
            return Frame(self.data[key], *(field.item() for field in fields))
        return FrameBatch(self.data[key], *fields)

    def __iter__(self) -> Iterator[Frame]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return f"FrameBatch(shape={self.data.shape}, indices={self.indices}, pts_seconds={self.pts_seconds})"


@dataclass(eq=False)
class AudioSamples:
    """A stretch of sound. It unpacks as (data, pts_seconds, duration_seconds, sample_rate)."""

    data: NDArray[np.float32]
    """The samples from -1 to 1, as channels x samples."""
    pts_seconds: float
    duration_seconds: float
    sample_rate: int

    def __iter__(self) -> Iterator[Any]:
        return iter((self.data, self.pts_seconds, self.duration_seconds, self.sample_rate))
