"""Reads the sound of a recording. Tracks are stored as their own codecs made them, and PyAV decodes those."""

import math
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._recording import Recording, Source
from ._sound_track import PacketDecoder, TrackCursor, import_av
from .errors import Error
from .frames import AudioSamples
from .metadata import AudioStreamMetadata

if TYPE_CHECKING:
    import av

Samples = NDArray[np.float32]  # channels x samples


_Self = TypeVar("_Self", bound="AudioDecoder")


class AudioDecoder:
    """Gives the samples of an audio track, on the clock of the recording's frames. It needs PyAV.

    Samples are where rdvdec's exports put them. Gaps are filled with silence, and what an encoder has added or a cut
    has removed is left out.

    Args:
        source: A path, the bytes of a file, or a binary file object that can seek.
        stream_index: The stream to read, where the video is stream 0. The default is the first audio track.
        sample_rate: Resamples the sound to this rate.
        num_channels: Mixes the sound to this many channels.
    """

    def __init__(
        self,
        source: Source,
        *,
        stream_index: int | None = None,
        sample_rate: int | None = None,
        num_channels: int | None = None,
    ) -> None:
        if min(1 if value is None else value for value in (sample_rate, num_channels)) < 1:
            raise ValueError("sample_rate and num_channels must be positive")
        self._recording = Recording(source, 1, None)
        with self._recording.reader() as reader:
            tracks = reader.describe()["tracks"]
        streams = [number + 1 for number, track in enumerate(tracks) if track["kind"] == "audio"]
        if not streams:
            raise ValueError(f"{self._recording.name!r} has no sound")
        stream = streams[0] if stream_index is None else stream_index
        if stream not in streams:
            raise ValueError(f"{self._recording.name!r} has no sound in stream {stream}, but in the streams {streams}")
        self.stream_index = stream
        self._track = tracks[stream - 1]
        self._cursor: TrackCursor | None = None
        decoder = PacketDecoder(self._recording.name, self._track)
        self.metadata = AudioStreamMetadata(
            codec=self._track["codec"],
            sample_rate=decoder.rate,
            num_channels=decoder.layout.nb_channels,
            sample_format=self._track["parameters"].get("sample_format"),
            stream_index=stream,
            tags=self._track["tags"],
        )
        self._rate = sample_rate or decoder.rate
        self._channels = num_channels or decoder.layout.nb_channels

    def get_all_samples(self) -> AudioSamples:
        """Return the whole track. Its pts_seconds is negative if it starts before the first frame."""
        return self.get_samples_played_in_range(-math.inf)

    def get_samples_played_in_range(self, start_seconds: float = 0, stop_seconds: float | None = None) -> AudioSamples:
        """Return the samples from the first time up to the second, or to the end, as far as the track reaches.

        Ranges in rising order cost only their own length. Going back decodes the track from its beginning again.
        """
        stop = math.inf if stop_seconds is None else stop_seconds
        if not start_seconds <= stop:
            raise ValueError(f"the range from {start_seconds} s to {stop_seconds} s ends before it starts")
        with self._recording.reader() as reader:
            # A cursor that fails is not kept.
            cursor, self._cursor = self._cursor, None
            if cursor is None or not cursor.can_reach(reader, start_seconds):
                cursor = TrackCursor(self._recording.name, reader, self.stream_index - 1, self._track)
            packets = cursor.packets_between(start_seconds, stop)
            begin, end, self._cursor = cursor.begin, cursor.end, cursor
        is_outside = begin >= stop or end <= start_seconds
        if is_outside and not begin <= start_seconds == stop <= end:
            raise IndexError(f"{self._recording.name!r} has no sound from {start_seconds} s to {stop} s")

        rate = self.metadata.sample_rate
        first, last = (round((seconds - begin) * rate) for seconds in (max(start_seconds, begin), min(stop, end)))
        data = np.zeros((self.metadata.num_channels, last - first), np.float32)
        for packet in packets:
            at = round((packet.start - begin) * rate) - first
            samples = self._stored_samples(packet.frames, packet.start)[:, packet.audible]
            part = samples[:, max(-at, 0) : max(data.shape[1] - at, 0)]
            data[:, max(at, 0) : max(at, 0) + part.shape[1]] = part
        data = self._resample(data)
        return AudioSamples(data, begin + first / rate, data.shape[1] / self._rate, self._rate)

    def close(self) -> None:
        """Close the file now."""
        self._recording.close()
        self._cursor = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cursor": None}

    def _stored_samples(self, frames: list["av.AudioFrame"], seconds: float) -> Samples:
        """Return the samples as floats, at the rate and with the channels that the track states."""
        parts = []
        for frame in frames:
            if (frame.sample_rate, frame.layout.nb_channels) != (self.metadata.sample_rate, self.metadata.num_channels):
                name = self._recording.name
                raise Error(f"{name!r}: the sound changes its rate or its channels at {seconds:.3f} s", name)
            samples = frame.to_ndarray()
            parts.append(samples if frame.format.is_planar else samples.reshape(frame.samples, -1).T)
        stored = np.concatenate(parts, axis=1)
        if stored.dtype.kind == "f":
            return stored.astype(np.float32, copy=False)
        half_range = 2 ** (8 * stored.itemsize - 1)
        result: Samples = stored.astype(np.float32) / np.float32(half_range)
        return result - np.float32(1) if stored.dtype.kind == "u" else result

    def _resample(self, data: Samples) -> Samples:
        if (self._rate, self._channels) == (self.metadata.sample_rate, self.metadata.num_channels):
            return data
        av = import_av()
        frame = av.AudioFrame.from_ndarray(data, format="fltp", layout=self._track["parameters"]["channel_layout"])
        frame.sample_rate = self.metadata.sample_rate
        resampler = av.AudioResampler(format="fltp", layout=f"{self._channels}c", rate=self._rate)
        frames = [*resampler.resample(frame), *resampler.resample(None)] if data.size > 0 else []
        return np.concatenate(
            [np.empty((self._channels, 0), np.float32), *(one.to_ndarray() for one in frames)], axis=1
        )
