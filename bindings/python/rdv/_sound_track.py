"""Decodes the packets of an audio track with PyAV, and finds their times."""

import math
from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from .errors import DamagedError, Error

if TYPE_CHECKING:
    import av

# This much of a range is kept decoded, for a next range that overlaps it.
_KEPT_SECONDS = 30


def import_av() -> Any:
    try:
        import av
    except ModuleNotFoundError as error:
        raise ImportError("decoding sound needs PyAV; install it with: pip install av") from error
    return av


class PacketDecoder:
    """Decodes the packets of one track into all their samples, those that are hidden included."""

    def __init__(self, name: str, track: dict[str, Any]) -> None:
        self._av = import_av()
        self._name = name
        parameters = track["parameters"]
        try:
            self._codec = self._av.CodecContext.create(track["codec"], "r")
            self._codec.extradata = track["setup"] or None
            self._codec.sample_rate = int(parameters["sample_rate"])
            self._codec.layout = parameters["channel_layout"]
            self._codec.flags2 |= self._av.codec.context.Flags2.skip_manual
            self._codec.open()
        except (self._av.FFmpegError, AttributeError, KeyError, OverflowError, ValueError) as error:
            raise Error(f"{name!r}: PyAV cannot decode sound in the codec {track['codec']!r}", name) from error
        self.rate: int = self._codec.sample_rate
        self.layout: av.AudioLayout = self._codec.layout

    def decode(self, data: bytes | None) -> tuple[list["av.AudioFrame"], int]:
        """Return the frames, and how many samples the decoder wants to have hidden. None drains the decoder."""
        try:
            # The decoder would take an empty packet for the end of the track.
            frames = [] if data == b"" else self._codec.decode(None if data is None else self._av.Packet(data))
        except self._av.FFmpegError as error:
            raise DamagedError(f"{self._name!r}: a packet of sound cannot be decoded: {error}", self._name) from error
        marks = (frame.side_data.get("SKIP_SAMPLES") for frame in frames)
        return frames, max((int.from_bytes(bytes(mark)[:4], "little") for mark in marks if mark is not None), default=0)


class PlacedPacket(NamedTuple):
    start: float  # This and the end are the times of the audible samples.
    end: float
    frames: list["av.AudioFrame"]
    audible: slice


class TrackCursor:
    """Moves forwards through a track. It starts at the beginning, since a packet's place depends on all before it."""

    def __init__(self, name: str, reader: _native.Reader, number: int, track: dict[str, Any]) -> None:
        self._reader = reader
        self._sound = _native.SoundReader(reader, number)
        self._decoder = PacketDecoder(name, track)
        self._rate = self._decoder.rate
        self._waiting: deque[tuple[int, list[av.AudioFrame]]] = deque()  # These have no place yet.
        self._placed: deque[PlacedPacket] = deque()
        self._earliest = -math.inf  # The packets before this time are gone.
        self._ended = False
        self._damage: DamagedError | None = None
        self.begin, self.end = math.inf, -math.inf  # of the track, as far as it has been read

    def can_reach(self, reader: _native.Reader, seconds: float) -> bool:
        return reader is self._reader and seconds >= self._earliest and self._damage is None

    def packets_between(self, start: float, stop: float) -> list[PlacedPacket]:
        """Return the packets with audible samples in that range. Damage elsewhere is no error."""
        self._forget_before(start)
        while self.end < stop and not self._ended:
            self._read_packet(start)
            self._forget_before(start)
        if self.end < stop and self._damage is not None:
            raise self._damage
        packets = [packet for packet in self._placed if packet.start < stop and packet.end > start]
        self._forget_before(min(stop, self.end) - _KEPT_SECONDS)
        return packets

    def _forget_before(self, seconds: float) -> None:
        self._earliest = max(self._earliest, seconds)
        while self._placed and self._placed[0].end <= seconds:
            self._placed.popleft()

    def _read_packet(self, start: float) -> None:
        try:
            data = self._sound.next_packet(start)
        except DamagedError as error:
            data, self._damage = None, error
        self._ended = data is None
        frames, skipped = self._decoder.decode(data)
        self._rate = frames[0].sample_rate if frames else self._rate
        self._waiting.append((self._rate, frames))
        for seconds, front, back in self._sound.place(sum(frame.samples for frame in frames), self._rate, skipped):
            rate, frames = self._waiting.popleft()
            if front < back:
                self._placed.append(PlacedPacket(seconds, seconds + (back - front) / rate, frames, slice(front, back)))
                self.begin, self.end = min(self.begin, seconds), max(self.end, self._placed[-1].end)
