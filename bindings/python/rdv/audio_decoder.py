"""Reads the sound of a recording. Tracks are stored as their own codecs made them, and PyAV decodes those."""

import math
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._recording import Recording, Source
from .errors import DamagedError, Error
from .frames import AudioSamples
from .metadata import AudioStreamMetadata

if TYPE_CHECKING:
    import av

Samples = NDArray[np.float32]  # channels x samples


def _import_av() -> Any:
    try:
        import av
    except ModuleNotFoundError as error:
        raise ImportError("decoding sound needs PyAV; install it with: pip install av") from error
    return av


class _PacketDecoder:
    """Decodes the packets of one track into all their samples, those that are hidden included."""

    def __init__(self, name: str, track: dict[str, Any]) -> None:
        self._av = _import_av()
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
        self._track = tracks[stream - 1]
        decoder = _PacketDecoder(self._recording.name, self._track)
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
        """Return the samples from the first time up to the second, or to the end, as far as the track reaches."""
        stop = math.inf if stop_seconds is None else stop_seconds
        if not start_seconds <= stop:
            raise ValueError(f"the range from {start_seconds} s to {stop_seconds} s ends before it starts")
        runs: list[tuple[float, Samples]] = []
        begin, end = math.inf, -math.inf  # of the track, as far as it has been read
        for seconds, rate, frames, audible in self._placed_packets(start_seconds):
            begin, end = min(begin, seconds), max(end, seconds + len(audible) / rate)
            if seconds < stop and seconds + len(audible) / rate > start_seconds:
                runs.append((seconds, self._stored_samples(frames, seconds)[:, audible.start : audible.stop]))
            if end >= stop:
                break
        if begin >= stop or end <= start_seconds:
            raise IndexError(f"{self._recording.name!r} has no sound from {start_seconds} s to {stop} s")

        rate = self.metadata.sample_rate
        first, last = (round((seconds - begin) * rate) for seconds in (max(start_seconds, begin), min(stop, end)))
        data = np.zeros((self.metadata.num_channels, last - first), np.float32)
        for seconds, samples in runs:
            at = round((seconds - begin) * rate) - first
            part = samples[:, max(-at, 0) : max(data.shape[1] - at, 0)]
            data[:, max(at, 0) : max(at, 0) + part.shape[1]] = part
        data = self._resample(data)
        return AudioSamples(data, begin + first / rate, data.shape[1] / self._rate, self._rate)

    def close(self) -> None:
        """Close the file now."""
        self._recording.close()

    def _placed_packets(self, start_seconds: float) -> Iterator[tuple[float, int, list["av.AudioFrame"], range]]:
        """Give the start, the rate, the frames and the range of audible samples of each packet that has such samples.

        A packet's exact place depends on all packets before it, so this always starts at the track's beginning.
        Damage is raised only after all packets before it have been given.
        """
        decoder = _PacketDecoder(self._recording.name, self._track)
        rate = decoder.rate
        waiting: deque[tuple[int, list[av.AudioFrame]]] = deque()
        damage: DamagedError | None = None
        with self._recording.reader() as reader:
            sound = _native.SoundReader(reader, self.metadata.stream_index - 1)
            data: bytes | None = b""
            while data is not None:
                try:
                    data = sound.next_packet(start_seconds)
                except DamagedError as error:
                    data, damage = None, error
                frames, skipped = decoder.decode(data)
                rate = frames[0].sample_rate if frames else rate
                waiting.append((rate, frames))
                for seconds, front, back in sound.place(sum(frame.samples for frame in frames), rate, skipped):
                    placed = waiting.popleft()
                    if front < back:
                        yield seconds, *placed, range(front, back)
        if damage is not None:
            raise damage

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
        av = _import_av()
        frame = av.AudioFrame.from_ndarray(data, format="fltp", layout=self._track["parameters"]["channel_layout"])
        frame.sample_rate = self.metadata.sample_rate
        resampler = av.AudioResampler(format="fltp", layout=f"{self._channels}c", rate=self._rate)
        frames = [*resampler.resample(frame), *resampler.resample(None)] if data.size > 0 else []
        return np.concatenate(
            [np.empty((self._channels, 0), np.float32), *(one.to_ndarray() for one in frames)], axis=1
        )
