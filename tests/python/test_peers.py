"""Compares frames and their times with what TorchCodec and PyAV read from the source of a recording."""

import av
import numpy as np
import pytest
import rdv
import torchcodec.decoders
from support import assert_same, encode, ffmpeg


def assert_same_batch(ours, theirs):
    assert_same(ours.data, theirs.data.numpy())
    np.testing.assert_allclose(ours.pts_seconds, theirs.pts_seconds.numpy(), atol=1e-9)


def test_the_same_calls_give_the_same_frames_as_torchcodec(uneven_video):
    ours = rdv.decoders.VideoDecoder(encode(uneven_video, "-f", "--keyint", "1"), dimension_order="NCHW")
    theirs = torchcodec.decoders.VideoDecoder(uneven_video, dimension_order="NCHW")
    assert len(ours) == len(theirs) == 80
    for name in ["width", "height", "num_frames", "begin_stream_seconds", "end_stream_seconds", "duration_seconds"]:
        assert getattr(ours.metadata, name) == pytest.approx(getattr(theirs.metadata, name)), name
    for key in [0, 79, -3, slice(10, 70, 9)]:
        assert_same(ours[key], theirs[key].numpy())
    for method, *arguments in [
        ("get_frames_at", [70, 5, 5, 51]),
        ("get_frames_in_range", 45, 60, 2),
        ("get_frames_played_at", [3.01, 0.0, 1.5, 2.1]),
        ("get_frames_played_in_range", 1.9, 2.5),
        ("get_frames_played_in_range", 2.15, 2.2),
    ]:
        assert_same_batch(getattr(ours, method)(*arguments), getattr(theirs, method)(*arguments))
    data, start, duration = ours.get_frame_played_at(1.23)
    their_data, *their_times = theirs.get_frame_played_at(1.23)
    assert_same(data, their_data.numpy())
    assert [start, duration] == pytest.approx(their_times)


def test_frames_and_times_are_those_of_pyav(uneven_video):
    batch = rdv.VideoDecoder(encode(uneven_video, "-f")).get_frames_in_range(0, 80)
    with av.open(uneven_video) as container:
        theirs = [(frame.to_ndarray(format="rgb24"), frame.time) for frame in container.decode(video=0)]
    assert_same(batch.data, [picture for picture, _ in theirs])
    assert batch.pts_seconds.tolist() == [seconds for _, seconds in theirs]


def make_video(folder, pixel_format, size="70x38", *flags):
    path = folder / "source.mkv"
    source = f"mandelbrot=s=128x96:r=5,trim=end_frame=4,scale={size}"
    ffmpeg("-f", "lavfi", "-i", source, "-pix_fmt", pixel_format, *flags, "-c:v", "ffv1", path)
    return path


@pytest.mark.parametrize(
    ("pixel_format", "names"),
    [("yuv420p", "yuv"), ("yuv422p10le", "yuv"), ("yuva444p", "yuva"), ("gbrp12le", "gbr"), ("gray16le", "y")],
)
def test_stored_planes_are_those_of_pyav(tmp_path, pixel_format, names):
    source = make_video(tmp_path, pixel_format, "71x39")
    video = rdv.VideoDecoder(encode(source))
    planes = video.get_planes_at(range(4))
    assert sorted(planes) == sorted(names)
    dtype = np.uint16 if pixel_format.endswith("le") else np.uint8
    with av.open(source) as container:
        for number, frame in enumerate(container.decode(video=0)):
            for name, plane in zip(names, frame.planes, strict=True):
                expected = np.frombuffer(plane, dtype).reshape(plane.height, -1)[:, : plane.width]
                assert_same(planes[name][number], expected)
                assert_same(video.get_planes_at(number)[name], expected)


@pytest.mark.parametrize("matrix", ["bt709", "smpte170m"])
@pytest.mark.parametrize("levels", ["tv", "pc"])
def test_yuv_comes_as_the_rgb_that_ffmpeg_makes_of_it(tmp_path, matrix, levels):
    source = make_video(tmp_path, "yuv444p", "96x64", "-colorspace", matrix, "-color_range", levels)
    ours = rdv.VideoDecoder(encode(source))[:].astype(int)
    converted = ffmpeg("-i", source, "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    assert np.abs(ours - np.frombuffer(converted, np.uint8).reshape(ours.shape)).max() <= 2
    if levels == "tv":  # TorchCodec 0.10 takes this source's full range for the limited one.
        assert np.abs(ours - torchcodec.decoders.VideoDecoder(source, dimension_order="NHWC")[:].numpy()).max() <= 2
