"""Reads and writes .rdv files, which are lossless screen recordings.

The names follow TorchCodec's. Frames are NumPy arrays on the CPU, and DLPack tensors on a GPU::

    video = rdv.VideoDecoder("demo.rdv")
    video[120]                                   # uint8 RGB, height x width x 3
    video.get_frames_played_at([1.5, 62.0]).data

    rdv.load_frames([("a.rdv", 5), ("b.rdv", 900)], device="cuda")

    with rdv.VideoEncoder("out.rdv", frame_rate=30) as out:
        out.write(video[0])
"""

from . import _native, decoders
from .arrays import DeviceArray
from .audio_decoder import AudioDecoder
from .errors import DamagedError, DamageWarning, Error
from .frames import AudioSamples, Frame, FrameBatch
from .loading import empty_cache, load_frames
from .metadata import AudioStreamMetadata, Chapter, Event, TrackMetadata, VideoStreamMetadata
from .video_decoder import VideoDecoder
from .video_encoder import VideoEncoder

__version__: str = _native.version

__all__ = [
    "AudioDecoder",
    "AudioSamples",
    "AudioStreamMetadata",
    "Chapter",
    "DamageWarning",
    "DamagedError",
    "DeviceArray",
    "Error",
    "Event",
    "Frame",
    "FrameBatch",
    "TrackMetadata",
    "VideoDecoder",
    "VideoEncoder",
    "VideoStreamMetadata",
    "cuda_devices",
    "decoders",
    "empty_cache",
    "load_frames",
]


def cuda_devices() -> list[str]:
    """Return the GPUs that this build can use, such as ["cuda:0"].

    The list is empty without a driver, and in a build without CUDA. The call starts CUDA, which forked children of
    this process can then no longer use.
    """
    return _native.cuda_devices()
