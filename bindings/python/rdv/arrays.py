"""The arrays in which frames are returned: NumPy's on the CPU, and DeviceArray on a GPU."""

import math
import operator
from collections.abc import Iterator
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from . import _native

DLPACK_CUDA = 2  # DLPack's number for memory on a CUDA device

# This stands for numpy.ndarray or DeviceArray. Which one it is depends on a device that is chosen at run time.
Array: TypeAlias = Any


class DeviceArray:
    """Pixels in the memory of a GPU, for torch.from_dlpack, cupy.from_dlpack or jax.dlpack.from_dlpack.

    Those share the memory without a copy. The pixels are complete before the array is returned, so any stream may read
    them at once. The memory is reused only after the last tensor has gone and every stream has done its work.
    """

    def __init__(
        self,
        buffer: _native.Buffer,
        index: int,
        dtype: np.dtype[Any],
        shape: tuple[int, ...],
        strides: tuple[int, ...],
        offset: int = 0,
    ) -> None:
        self._buffer = buffer
        self._index = index
        self._strides = strides  # These and the offset count elements.
        self._offset = offset
        self.dtype = dtype
        self.shape = shape

    @property
    def device(self) -> str:
        """The GPU that holds the pixels, such as "cuda:0"."""
        return f"cuda:{self._index}"

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: SupportsIndex | slice) -> "DeviceArray":
        """Return a view of a part of the first dimension."""
        if isinstance(key, slice):
            part = range(len(self))[key]
            if part.step < 0:
                raise ValueError("the step must be positive, since PyTorch cannot take negative strides")
            shape, strides = (len(part), *self.shape[1:]), (part.step * self._strides[0], *self._strides[1:])
            return self._view(shape, strides, part.start if part else 0)
        return self._view(self.shape[1:], self._strides[1:], range(len(self))[operator.index(key)])

    def __iter__(self) -> Iterator["DeviceArray"]:
        return (self[i] for i in range(len(self)))

    def transpose(self, *axes: int) -> "DeviceArray":
        """Return a view whose dimensions are in this order."""
        if sorted(axes) != list(range(self.ndim)):
            raise ValueError(f"the axes must name each of the {self.ndim} dimensions once")
        return self._view(tuple(self.shape[axis] for axis in axes), tuple(self._strides[axis] for axis in axes), 0)

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        size = self.dtype.itemsize
        return self._buffer.device_view(self._offset * size, self.shape, self._strides, size).__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self._index

    def __array__(self, *arguments: object, **options: object) -> Any:
        raise TypeError(f"the array is on {self.device}; use torch.from_dlpack(array).cpu(), or decode on the CPU")

    def __reduce__(self) -> Any:
        raise TypeError(f"an array on {self.device} cannot be pickled; convert it with torch.from_dlpack first")

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"

    def _view(self, shape: tuple[int, ...], strides: tuple[int, ...], first: int) -> "DeviceArray":
        offset = self._offset + first * self._strides[0]
        return DeviceArray(self._buffer, self._index, self.dtype, shape, strides, offset)


def allocate(shape: tuple[int, ...], item_bytes: int, device: int | None) -> tuple[_native.Buffer, Array]:
    """Return a buffer, and an array of unsigned integers without gaps that shows it."""
    dtype = np.dtype(np.uint8 if item_bytes == 1 else np.uint16)
    buffer = _native.Buffer(math.prod(shape) * item_bytes, device)
    if device is None:
        return buffer, buffer.host_bytes().view(dtype).reshape(shape)
    strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    return buffer, DeviceArray(buffer, device, dtype, shape, strides)
