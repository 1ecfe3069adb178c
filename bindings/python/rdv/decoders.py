"""Offers the decoders where TorchCodec has them, so that switching takes only a change of the import."""

from .audio_decoder import AudioDecoder
from .metadata import AudioStreamMetadata, VideoStreamMetadata
from .video_decoder import VideoDecoder

__all__ = ["AudioDecoder", "AudioStreamMetadata", "VideoDecoder", "VideoStreamMetadata"]
