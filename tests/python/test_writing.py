"""Writes recordings from arrays of every layout, and reads them back."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import rdv
import torch
from support import assert_same, ffmpeg, run, screen_frames, write


def test_the_commands_and_ffmpeg_get_back_what_was_written(tmp_path, frames):
    path = write(tmp_path / "a.rdv", frames, frame_rate="30000/1001", tags={"title": "Caf\u00e9"}, effort="max")
    run("rdvdec", "-q", "--verify", path)
    run("rdvdec", "-q", path, "-o", tmp_path / "a.nut")
    assert ffmpeg("-i", tmp_path / "a.nut", "-f", "rawvideo", "-pix_fmt", "rgb24", "-") == frames.tobytes()
    video = rdv.VideoDecoder(path)
    assert video.metadata.tags["title"] == "Caf\u00e9"
    assert video.get_frame_at(30).pts_seconds == pytest.approx(1.001)
    assert path.stat().st_mode & 0o777 == 0o600


VIEWS = {
    "a crop": lambda frames: frames[:, 3:70, 5:120],
    "every other pixel": lambda frames: frames[:, ::2, ::2],
    "flipped": lambda frames: frames[:, ::-1, ::-1, ::-1],
    "transposed": lambda frames: frames.transpose(0, 2, 1, 3),
    "in Fortran's order": np.asfortranarray,
    "read-only and broadcast": lambda frames: np.broadcast_to(frames[:, :, :1, :1], frames.shape),
    "one pixel": lambda frames: frames[:, :1, :1],
}


@pytest.mark.parametrize("view", VIEWS)
def test_any_strides_are_taken(tmp_path, frames, view):
    pictures = VIEWS[view](frames[:5])
    assert_same(rdv.VideoDecoder(write(tmp_path / "a.rdv", pictures))[:], pictures)


def test_a_batch_of_tensors_may_have_its_channels_first(tmp_path, frames):
    tensor = torch.from_numpy(frames).permute(0, 3, 1, 2).contiguous()
    assert_same(rdv.VideoDecoder(write(tmp_path / "a.rdv", [tensor], dimension_order="NCHW"))[:], frames)


@pytest.mark.parametrize(("pixel_format", "channels"), [("bgr24", 3), ("rgba", 4), ("bgra", 4)])
def test_a_pixel_format_comes_back(tmp_path, pixel_format, channels):
    pictures = screen_frames(3, channels=channels)
    path = write(tmp_path / "a.rdv", pictures, pixel_format=pixel_format)
    assert_same(rdv.VideoDecoder(path, pixel_format=pixel_format)[:], pictures)
    assert_same(rdv.VideoDecoder(path).get_planes_at(2)["r"], pictures[2, :, :, pixel_format.index("r")])


def test_grey_comes_back_at_its_own_levels(tmp_path, frames):
    video = rdv.VideoDecoder(write(tmp_path / "a.rdv", frames[..., 0]))
    assert_same(video.get_planes_at(range(60))["y"], frames[..., 0])
    assert_same(video[:], frames[..., [0, 0, 0]])


def test_a_frame_is_copied_before_write_returns(tmp_path, frames):
    canvas = np.empty_like(frames[0])
    with rdv.VideoEncoder(tmp_path / "a.rdv") as out:
        for frame in frames:
            canvas[:] = frame
            out.write(canvas)
    assert out.device == "cpu"
    assert_same(rdv.VideoDecoder(tmp_path / "a.rdv")[:], frames)


def test_frames_may_have_times_of_their_own(tmp_path, frames):
    with rdv.VideoEncoder(tmp_path / "a.rdv", frame_rate=Fraction(1000)) as out:
        out.write(frames[0])
        out.write(frames[1], pts_seconds=2.5)
        with pytest.raises(ValueError, match="starts before the previous frame ends, at 2.501 s"):
            out.write(frames[2], pts_seconds=2.5)
        out.write(frames[2], pts_seconds=7, duration_seconds=3)
        with pytest.raises(ValueError, match="ends, at 10.0 s"):
            out.write(frames[3], pts_seconds=8)
    video = rdv.VideoDecoder(tmp_path / "a.rdv")
    assert video.get_frames_played_at([2.4, 2.5, 9.9]).pts_seconds.tolist() == [0, 2.5, 7]
    assert video.metadata.duration_seconds == 10


@pytest.mark.parametrize(
    ("frame", "kind", "cause"),
    [
        (np.zeros((8, 8, 3), np.float32), ValueError, "uint8"),
        (np.zeros((8, 8, 3), ">u2"), ValueError, "uint8"),
        (np.zeros((3, 8, 8), np.uint8), ValueError, "dimension_order"),
        (np.zeros((0, 8, 3), np.uint8), ValueError, "no pixels"),
        (np.broadcast_to(np.uint8(0), (20000, 20000, 3)), (ValueError, rdv.Error), "16384"),
        ([[0]], TypeError, "not list"),
    ],
)
def test_a_bad_frame_is_refused_and_the_recording_goes_on(tmp_path, frames, frame, kind, cause):
    with rdv.VideoEncoder(tmp_path / "a.rdv") as out:
        out.write(frames[0])
        with pytest.raises(kind, match=cause):
            out.write(frame)
        out.write(frames[1])
    video = rdv.VideoDecoder(tmp_path / "a.rdv")
    assert_same(video[:], frames[:2])
    assert video.get_frame_at(1).pts_seconds == pytest.approx(1 / 30)


def test_an_existing_file_is_replaced_only_on_request_and_only_by_a_frame(tmp_path, frames):
    path = tmp_path / "a.rdv"
    path.write_text("precious")
    with pytest.raises(rdv.Error, match="a.rdv.*overwrite=True"):
        rdv.VideoEncoder(path)
    with pytest.raises((ValueError, rdv.Error), match="frame"):
        write(path, [], overwrite=True)
    assert path.read_text() == "precious"
    assert_same(rdv.VideoDecoder(write(path, frames, overwrite=True))[:], frames)
    assert os.listdir(tmp_path) == ["a.rdv"]


def test_an_exception_keeps_the_frames_before_it(tmp_path, frames):
    with pytest.raises(KeyError), rdv.VideoEncoder(tmp_path / "a.rdv") as out:
        out.write(frames)
        raise KeyError
    assert_same(rdv.VideoDecoder(tmp_path / "a.rdv")[:], frames)
    with pytest.raises(ValueError, match="closed"):
        out.write(frames[0])


def test_an_open_encoder_is_finished_at_exit_and_not_by_a_forked_child(tmp_path):
    script = """
import os, sys, numpy, rdv
out = rdv.VideoEncoder(sys.argv[1])
out.write(numpy.zeros((5, 8, 8, 3), "uint8"))
if os.fork() == 0:
    sys.exit()
assert os.wait()[1] == 0
out.write(numpy.ones((5, 8, 8, 3), "uint8"))
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.rdv"], check=True, timeout=60)
    assert rdv.VideoDecoder(tmp_path / "a.rdv")[:][:, 0, 0, 0].tolist() == [0] * 5 + [1] * 5


@pytest.mark.parametrize("options", [{"seek_time": "20ms"}, {"effort": 3}, {"num_threads": -1}, {"device": "tpu"}])
def test_a_bad_option_is_quoted(tmp_path, options):
    with pytest.raises(ValueError, match=str(*options.values())):
        rdv.VideoEncoder(tmp_path / "a.rdv", **options)


def test_a_full_disk_is_an_error(frames):
    with pytest.raises(rdv.Error, match="No space left"):
        write("/dev/full", frames)
