"""Checks that bad arguments and bad files raise ordinary exceptions, which name the file and the frame."""

import io
import os
import pickle

import numpy as np
import pytest
import rdv
import torch
from support import assert_same, screen_frames, write


def test_a_missing_file_or_a_folder_raises_what_open_raises(tmp_path):
    with pytest.raises(FileNotFoundError, match="gone.rdv"):
        rdv.VideoDecoder(tmp_path / "gone.rdv")
    with pytest.raises(IsADirectoryError):
        rdv.load_frames([(tmp_path, 0)])


@pytest.mark.parametrize("contents", [b"", b"\0\0\0\x18ftypmp42" + bytes(100)])
def test_another_kind_of_file_is_refused_by_its_name(tmp_path, contents):
    (tmp_path / "other.rdv").write_bytes(contents)
    with pytest.raises(rdv.Error, match=r"other\.rdv: .*(empty|not an)") as caught:
        rdv.VideoDecoder(tmp_path / "other.rdv")
    assert caught.value.file == str(tmp_path / "other.rdv")


def test_a_pipe_is_refused_without_waiting_for_a_writer(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ValueError, match="pipe"):
        rdv.VideoDecoder(tmp_path / "pipe")


@pytest.mark.parametrize("index", [60, -61, 1 << 70])
def test_a_frame_that_does_not_exist_is_named(clip, index):
    video = rdv.VideoDecoder(clip)
    for read in (
        video.__getitem__,
        lambda one: video.get_frames_at([0, one]),
        lambda one: rdv.load_frames([(clip, one)]),
    ):
        with pytest.raises(IndexError, match=f"clip.rdv' has no frame {index}; it has 60"):
            read(index)


@pytest.mark.parametrize("seconds", [-0.1, 3, float("nan"), float("inf")])
def test_a_time_outside_the_recording_is_named(clip, seconds):
    with pytest.raises(IndexError, match="clip.rdv' has no frame at .* lasts from 0 to 3.0 s"):
        rdv.VideoDecoder(clip).get_frame_played_at(seconds)


@pytest.mark.parametrize(
    "options",
    [
        {"device": "tpu"},
        {"device": "auto"},
        {"pixel_format": None},
        {"pixel_format": "nv12"},
        {"dimension_order": "HWC"},
        {"num_threads": -1},
        {"max_memory": 0},
        {"stream_index": 2},
    ],
)
def test_a_bad_option_is_quoted(clip, options):
    with pytest.raises(ValueError, match=str(*options.values())):
        rdv.VideoDecoder(clip, **options)


def test_a_wrong_type_is_refused(clip):
    with pytest.raises(TypeError, match="not int"):
        rdv.VideoDecoder(3)
    with clip.open() as text, pytest.raises(TypeError, match="'rb'"):
        rdv.VideoDecoder(text)
    with pytest.raises(TypeError, match="float"):
        rdv.VideoDecoder(clip)[1.5]
    with pytest.raises(TypeError, match="'12'"):
        rdv.VideoDecoder(clip).get_frames_played_at("12")


@pytest.mark.parametrize("kind", [list, np.array, torch.tensor])
def test_a_mask_is_not_taken_for_the_numbers_0_and_1(clip, kind):
    with pytest.raises(TypeError, match="mask"):
        rdv.VideoDecoder(clip).get_frames_at(kind([False, True, False]))


def test_more_frames_than_the_machine_can_hold_are_refused(tmp_path):
    video = rdv.VideoDecoder(write(tmp_path / "a.rdv", [np.zeros((4000, 4000), np.uint8)]))
    with pytest.raises(MemoryError, match="fewer at a time"):
        video.get_frames_at([0] * 500_000)


def test_too_little_memory_names_the_option(clip):
    with pytest.raises(rdv.Error, match=r"clip\.rdv.*max_memory"):
        rdv.VideoDecoder(clip, max_memory=10_000)[0]


def test_a_gpu_that_is_not_there_is_an_error(clip):
    with pytest.raises(rdv.Error, match="CUDA|cuda"):
        rdv.VideoDecoder(clip, device="cuda:63")[0]


def test_archive_cannot_be_encoded_on_a_gpu(tmp_path):
    with pytest.raises(ValueError, match="the archive codec runs only on the CPU"):
        rdv.VideoEncoder(tmp_path / "a.rdv", codec="archive", device="cuda")
    assert not list(tmp_path.iterdir())


def test_a_closed_decoder_says_so(clip):
    video = rdv.VideoDecoder(clip)
    video.close()
    with pytest.raises(ValueError, match="closed"):
        video[0]


def test_the_exception_of_a_file_object_comes_through(clip, frames):
    class Unreliable(io.RawIOBase):
        def __init__(self):
            self.file = io.BytesIO(clip.read_bytes())
            self.seek, self.tell, self.fails = self.file.seek, self.file.tell, False

        def read(self, size):
            if self.fails:
                raise ConnectionResetError("the server has gone")
            return self.file.read(min(size, 1000))

    source = Unreliable()
    video = rdv.VideoDecoder(source)
    source.fails = True
    with pytest.raises(ConnectionResetError, match="the server has gone"):
        video.get_frames_at([25, 5, 45])
    source.fails = False
    assert_same(video[:], frames)


def test_damage_costs_only_the_frames_up_to_the_next_key_frame(tmp_path, clip, frames):
    data = bytearray(clip.read_bytes())
    data[len(data) // 2] ^= 0x40
    (tmp_path / "hurt.rdv").write_bytes(data)
    video = rdv.VideoDecoder(tmp_path / "hurt.rdv")
    lost = []
    for number in range(60):
        try:
            assert_same(video[number], frames[number])
        except rdv.DamagedError as error:
            lost.append(number)
            caught = pickle.loads(pickle.dumps(error))
            assert caught.file == str(tmp_path / "hurt.rdv")
            assert lost[0] <= caught.frame <= number
            assert f"hurt.rdv: frame {caught.frame}: " in str(caught)
    assert lost == [*range(lost[0], lost[0] // 10 * 10 + 10)]
    for read_all in (lambda: video[:], lambda: list(video), lambda: list(video.changed_frames())):
        with pytest.raises(rdv.DamagedError):
            read_all()


def test_an_unfinished_recording_warns_and_gives_its_whole_frames(clip, frames):
    data = clip.read_bytes()
    with pytest.warns(rdv.DamageWarning) as warned:
        video = rdv.VideoDecoder(data[: len(data) * 2 // 3])
    assert warned[0].filename == __file__
    assert not video.metadata.finished
    assert 30 < len(video) < 60
    assert_same(video[:], frames[: len(video)])


@pytest.mark.filterwarnings("ignore::rdv.DamageWarning")
def test_no_changed_byte_gives_a_wrong_picture(tmp_path):
    pictures = screen_frames(6, 20, 20)
    data = write(tmp_path / "a.rdv", pictures, key_interval=0.1).read_bytes()
    refused = 0
    for position in range(0, len(data), 3):
        try:
            batch = rdv.VideoDecoder(data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :])[:]
        except rdv.Error:
            refused += 1
        else:
            assert np.array_equal(batch, pictures[: len(batch)]), position
    assert refused > len(data) // 6
