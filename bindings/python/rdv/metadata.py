"""What a recording states about itself. Times are in seconds since its first frame."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from typing import Any, Literal, TypedDict

from . import _native

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


@dataclass(frozen=True)
class TrackMetadata:
    """A stream beside the video."""

    kind: str
    """One of "audio", "subtitles", "video", "data" and "attachment"."""
    codec: str
    parameters: dict[str, str]
    tags: dict[str, str]


@dataclass(frozen=True)
class Chapter:
    start_seconds: float
    end_seconds: float
    tags: dict[str, str]


class _EventBase(TypedDict):
    time: float
    frame: int
    """The number of the frame that shows at that time."""
    type: Literal["chapter", "mark", "move", "button_down", "button_up", "wheel", "key_down", "key_up", "key_repeat"]


class Event(_EventBase, total=False):
    """Something that happens at one moment. It has a time, a frame and a type, which decides the other fields."""

    text: str
    """The text of a mark, the title of a chapter, or what a key types if it types anything."""
    x: int
    y: int
    """The pointer's place in the picture's pixels, which may lie outside the picture."""
    button: str
    """One of "left", "middle", "right", "back" and "forward", or else the button's number."""
    dx: int
    dy: int
    """The wheel's steps to the right and downwards."""
    key: str
    """The name of the key's symbol in XKB, such as "A" or "Return"."""
    code: int
    """The key's code in Linux, which does not depend on the layout."""
    implied: bool
    """It is present if the real press or release lies outside what was recorded."""


@dataclass(frozen=True)
class VideoStreamMetadata:
    """Describes a recording. If the size or the pixel format changes, this has those of the first frame."""

    width: int
    height: int
    num_frames: int
    duration_seconds: float
    begin_stream_seconds: float
    end_stream_seconds: float
    average_fps: float
    bit_rate: float
    """The bits of the whole file for each second."""
    codec: str
    pixel_format: str
    """The format in which the pixels are stored, by FFmpeg's name."""
    pixel_aspect_ratio: Fraction
    rotation: float
    """The degrees counterclockwise by which a player turns the picture. Frames come as they are stored."""
    stream_index: int
    wall_clock: datetime | None
    """When the first frame was recorded."""
    finished: bool
    """False if the end of the file is missing or damaged."""
    tags: dict[str, str]
    video_tags: dict[str, str]
    tracks: list[TrackMetadata]
    """The other streams. The video has the stream index 0, and these follow from 1 on."""
    chapters: list[Chapter]


@dataclass(frozen=True)
class AudioStreamMetadata:
    """Describes an audio track as it is stored."""

    codec: str
    sample_rate: int
    num_channels: int
    sample_format: str | None
    stream_index: int
    tags: dict[str, str]


def _wall_clock(microseconds: int | None) -> datetime | None:
    try:
        return None if microseconds is None else _EPOCH + timedelta(microseconds=microseconds)
    except OverflowError:  # The format allows years beyond Python's 9999.
        return None


def _rotation(matrix: list[int] | None) -> float:
    return 0.0 if matrix is None else math.degrees(math.atan2(-matrix[1], matrix[0]))


def describe_video(reader: _native.Reader) -> VideoStreamMetadata:
    stated: dict[str, Any] = reader.describe()
    seconds = stated["seconds"]
    return VideoStreamMetadata(
        width=stated["width"],
        height=stated["height"],
        num_frames=reader.frame_count,
        duration_seconds=seconds,
        begin_stream_seconds=0.0,
        end_stream_seconds=seconds,
        average_fps=reader.frame_count / seconds if seconds > 0 else 0.0,
        bit_rate=8 * stated["bytes"] / seconds if seconds > 0 else 0.0,
        codec=stated["codec"],
        pixel_format=stated["pixel_format"],
        pixel_aspect_ratio=Fraction(*stated["pixel_aspect"]) if min(stated["pixel_aspect"]) > 0 else Fraction(1),
        rotation=_rotation(stated["display_matrix"]),
        stream_index=0,
        wall_clock=_wall_clock(stated["wall_clock"]),
        finished=reader.damage is None,
        tags=stated["tags"],
        video_tags=stated["video_tags"],
        tracks=[TrackMetadata(one["kind"], one["codec"], one["parameters"], one["tags"]) for one in stated["tracks"]],
        chapters=[Chapter(**chapter) for chapter in stated["chapters"]],
    )
