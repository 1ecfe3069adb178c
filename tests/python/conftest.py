import pytest
from support import ffmpeg, screen_frames, write


@pytest.fixture(scope="session")
def frames():
    return screen_frames(60)


@pytest.fixture(scope="session")
def clip(tmp_path_factory, frames):
    """Holds `frames` at 20 a second, with a key frame every 10."""
    return write(tmp_path_factory.mktemp("clip") / "clip.rdv", frames, frame_rate=20, key_interval=0.5)


@pytest.fixture(scope="session")
def uneven_video(tmp_path_factory):
    """Is lossless RGB that other decoders read too. Two of every five frames are missing from its second half."""
    path = tmp_path_factory.mktemp("uneven") / "uneven.mkv"
    source = r"testsrc2=s=160x96:r=25:d=4,format=bgr0,select=lt(n\,50)+lt(mod(n\,5)\,3)"
    ffmpeg("-f", "lavfi", "-i", source, "-fps_mode", "passthrough", "-c:v", "ffv1", path)
    return path
