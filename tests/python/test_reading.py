"""Reads frames in every way, and compares them with the pictures that were written."""

import gc
import gzip
import io
import math
import os
import shutil
import time

import numpy as np
import pytest
import rdv
import torch
from support import CODECS, assert_same, encode, ffmpeg, screen_frames, write


@pytest.mark.parametrize("codec", CODECS)
def test_every_codec_gives_its_frames_in_any_order(tmp_path, frames, codec):
    video = rdv.VideoDecoder(write(tmp_path / "a.rdv", frames, codec=codec, key_interval=0.5))
    assert video.metadata.codec == codec
    assert_same(np.stack(list(video)), frames)
    for number in [59, 0, 31, 30, 30, 14, -1, -60]:
        assert_same(video[number], frames[number])


@pytest.mark.parametrize("part", [slice(None), slice(5, 50, 7), slice(None, None, -9), slice(50, 99), slice(7, 7)])
def test_slices_follow_python(clip, frames, part):
    assert_same(rdv.VideoDecoder(clip)[part], frames[part])


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, torch.tensor])
def test_a_batch_keeps_the_order_and_the_repeats(clip, frames, kind):
    batch = rdv.VideoDecoder(clip).get_frames_at(kind([45, 3, 45, -1, 17]))
    assert_same(batch.data, frames[[45, 3, 45, 59, 17]])
    assert batch.indices.tolist() == [45, 3, 45, 59, 17]
    assert batch.pts_seconds.tolist() == [2.25, 0.15, 2.25, 2.95, 0.85]
    assert batch.duration_seconds.tolist() == [0.05] * 5
    assert [frame.index for frame in batch[1:3]] == [3, 45]


def test_a_time_gives_the_frame_that_shows_then(clip):
    video = rdv.VideoDecoder(clip)
    assert video.get_frames_played_at([0, 0.049, 0.05, 0.1 + 0.05, 2.9999]).indices.tolist() == [0, 0, 1, 3, 59]
    assert video.get_frames_played_at(video.get_frames_in_range(0, 60).pts_seconds).indices.tolist() == [*range(60)]
    assert video.get_frames_played_in_range(0.07, 0.2).indices.tolist() == [1, 2, 3]
    assert video.get_frames_played_in_range(2.9, 3).indices.tolist() == [58, 59]


def test_changed_frames_leaves_out_repeats_even_at_key_frames(tmp_path, frames):
    path = write(tmp_path / "a.rdv", frames[[0, 0, 1, 1, 1, 1, 1, 2, 0, 0]], frame_rate=10, key_interval=0.3)
    changed = list(rdv.VideoDecoder(path).changed_frames())
    assert [frame.index for frame in changed] == [0, 2, 7, 8]
    assert_same(np.stack([frame.data for frame in changed]), frames[[0, 1, 2, 0]])


def test_the_channels_can_come_first_or_in_another_order(clip, frames):
    assert_same(rdv.VideoDecoder(clip, dimension_order="NCHW")[3], frames[3].transpose(2, 0, 1))
    assert_same(rdv.VideoDecoder(clip, pixel_format="bgr24")[3], frames[3, :, :, ::-1])
    assert_same(
        rdv.VideoDecoder(clip, pixel_format="rgba")[3], np.dstack([frames[3], np.full_like(frames[3], 255)])[..., :4]
    )


def test_frames_are_the_callers_own(tmp_path):
    large = screen_frames(12, 400, 400)
    with rdv.VideoDecoder(write(tmp_path / "a.rdv", large)) as video:
        video[0][:] = 0
        kept = [torch.from_dlpack(video[number])[1:] for number in range(6)]
        gc.collect()
        assert_same(video[6:], large[6:])
        for number in range(6, 12):
            assert_same(video[number], large[number])
    assert_same(torch.stack(kept).numpy(), large[:6, 1:])


def test_a_source_may_be_a_path_bytes_or_a_file_object(tmp_path, clip, frames):
    data = clip.read_bytes()
    odd_name = os.fsdecode(os.fsencode(tmp_path) + b"/-\xff \xc3\xa9%d.rdv")
    shutil.copy(clip, odd_name)
    (tmp_path / "a.gz").write_bytes(gzip.compress(data))
    tensor = torch.frombuffer(bytearray(data), dtype=torch.uint8)
    with open(tmp_path / "unflushed", "w+b", buffering=1 << 20) as file, gzip.open(tmp_path / "a.gz") as packed:
        file.write(data)
        for source in [clip, str(clip), odd_name, data, bytearray(data), tensor, io.BytesIO(data), file, packed]:
            assert_same(rdv.VideoDecoder(source).get_frames_at([55, 2, 33]).data, frames[[55, 2, 33]])


def test_the_size_may_change(tmp_path, frames):
    small = screen_frames(2, 33, 41)
    path = write(tmp_path / "a.rdv", [frames[0], *small])
    video = rdv.VideoDecoder(path)
    assert [picture.shape for picture in video] == [(90, 150, 3), (33, 41, 3), (33, 41, 3)]
    assert_same(video[1:], small)
    with pytest.raises(ValueError, match="frame 0 is 150x90 and frame 1 is 41x33"):
        video[:]
    with pytest.raises(ValueError, match="stack=False"):
        rdv.load_frames([(path, 0), (path, 2)])
    first, last = rdv.load_frames([(path, 0), (path, 2)], stack=False)
    assert_same(first.data, frames[0])
    assert_same(last.data, small[1])


def test_load_frames_reads_more_files_than_it_may_have_open(tmp_path, clip, frames):
    other = screen_frames(60, seed=1)
    sources = [clip, write(tmp_path / "other.rdv", other, codec="rle")]
    wanted = []
    for count in range(1100):
        (tmp_path / f"{count}.rdv").symlink_to(sources[count % 2])
        wanted.append((tmp_path / f"{count}.rdv", count * 7 % 60))
    descriptors = len(os.listdir("/proc/self/fd"))
    batch = rdv.load_frames(wanted)
    assert len(os.listdir("/proc/self/fd")) == descriptors
    assert_same(batch.data, [(frames, other)[count % 2][number] for count, (_, number) in enumerate(wanted)])
    assert len(rdv.load_frames([])) == 0


def test_tags_chapters_and_tracks_are_described(tmp_path):
    (tmp_path / "tags.txt").write_text(
        ";FFMETADATA1\ntitle=Caf\u00e9 <b>\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=12\ntitle=Log in\n"
        "[CHAPTER]\nTIMEBASE=1/10\nSTART=12\nEND=20\ntitle=Pay\n"
    )
    inputs = (
        "-f",
        "lavfi",
        "-i",
        "testsrc=s=64x48:r=10:d=2",
        "-f",
        "lavfi",
        "-i",
        "sine=d=2",
        "-i",
        tmp_path / "tags.txt",
    )
    ffmpeg(*inputs, "-map_metadata", 2, "-pix_fmt", "yuv444p", "-c:v", "ffv1", "-c:a", "flac", tmp_path / "a.mkv")
    video = rdv.VideoDecoder(encode(tmp_path / "a.mkv"))
    stated = video.metadata
    assert (stated.width, stated.height, stated.num_frames, stated.pixel_format) == (64, 48, 20, "yuv444p")
    assert (stated.duration_seconds, stated.average_fps, stated.finished) == (2, 10, True)
    assert stated.tags["title"] == "Caf\u00e9 <b>"
    assert [(track.kind, track.codec) for track in stated.tracks] == [("audio", "flac")]
    assert [(event["time"], event["frame"], event["text"]) for event in video.events] == [
        (0, 0, "Log in"),
        (1.2, 12, "Pay"),
    ]
    assert stated.wall_clock is None
    assert math.isnan(video.get_frame_at(0).wall_clock_seconds)


@pytest.mark.parametrize("degrees", [90, -90])
def test_a_rotation_is_stated_as_pyav_states_it(tmp_path, degrees):
    av = pytest.importorskip("av")
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x48:d=0.1", "-c:v", "png", tmp_path / "flat.mov")
    ffmpeg("-i", tmp_path / "flat.mov", "-c", "copy", "-metadata:s:v", f"rotate={degrees}", tmp_path / "a.mov")
    with av.open(tmp_path / "a.mov") as container:
        expected = next(container.decode(video=0)).rotation
    assert abs(expected) == 90
    assert rdv.VideoDecoder(encode(tmp_path / "a.mov")).metadata.rotation == expected


def test_wall_clock_times_count_from_the_moment_at_which_the_first_frame_was_written(tmp_path, frames):
    with rdv.VideoEncoder(tmp_path / "a.rdv") as out:
        before = time.time()
        out.write(frames[0])
        after = time.time()
        out.write(frames[1], pts_seconds=100)
    video = rdv.VideoDecoder(tmp_path / "a.rdv")
    start = video.metadata.wall_clock.timestamp()
    assert before - 0.01 <= start <= after + 0.01
    assert video.get_frames_at([0, 1]).wall_clock_seconds - start == pytest.approx([0, 100], abs=0.001)
