"""Checks the arguments that decoders and encoders share."""

import operator
from typing import Literal, TypeAlias

DimensionOrder: TypeAlias = Literal["NHWC", "NCHW"]


def is_channels_first(dimension_order: str) -> bool:
    if dimension_order not in ("NHWC", "NCHW"):
        raise ValueError(f"dimension_order must be 'NHWC' or 'NCHW', not {dimension_order!r}")
    return dimension_order == "NCHW"


def device_name(device: object, default: str) -> str:
    """Return the name of a device that is given as a string or a torch.device."""
    name = default if device is None else str(device)
    return "cpu" if name == "cpu:0" else name


def thread_count(num_threads: int) -> int:
    if operator.index(num_threads) < 0:
        raise ValueError(f"num_threads must be positive, or 0 for all cores, not {num_threads}")
    return operator.index(num_threads)
