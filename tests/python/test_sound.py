"""Compares the samples of audio tracks with those that FFmpeg and TorchCodec decode, and that rdvdec exports."""

import pickle

import numpy as np
import pytest
import rdv
import torchcodec.decoders
from rdv._sound_track import PacketDecoder
from support import assert_same, encode, ffmpeg, run

RATE = 48000
SOUND = f"aevalsrc=0.5*sin(2*PI*(200+100*t)*t)|0.3*sin(2*PI*700*t):s={RATE}:d=3"
CODECS = {"pcm_s16le": "mkv", "pcm_u8": "nut", "pcm_s24le": "mov", "flac": "mkv", "aac": "mov", "libopus": "mkv"}
CODECS |= {"libvorbis": "mkv", "libmp3lame": "mkv", "alac": "mov"}


def make_source(folder, codec, *flags):
    path = folder / f"source.{CODECS[codec]}"
    inputs = ("-f", "lavfi", "-i", "testsrc=s=32x32:r=10:d=3", "-f", "lavfi", "-i", SOUND)
    ffmpeg(*inputs, "-c:v", "png", "-c:a", codec, *flags, path)
    return path


def decode_with_ffmpeg(path):
    return np.frombuffer(ffmpeg("-i", path, "-f", "f32le", "-"), np.float32).reshape(-1, 2).T


@pytest.mark.parametrize("codec", CODECS)
def test_a_track_has_the_samples_of_its_source_at_their_times(tmp_path, codec):
    source = make_source(tmp_path, codec)
    audio = rdv.AudioDecoder(encode(source))
    assert (audio.metadata.sample_rate, audio.metadata.num_channels) == (RATE, 2)
    data, start, duration, rate = audio.get_all_samples()
    assert (rate, duration) == (RATE, data.shape[1] / RATE)
    assert duration == pytest.approx(3, abs=0.025)
    np.testing.assert_allclose(data[:, : 3 * RATE - 2000], decode_with_ffmpeg(source)[:, : 3 * RATE - 2000], atol=1e-4)
    part = audio.get_samples_played_in_range(1, 1.5)
    assert part.pts_seconds == pytest.approx(1, abs=1 / RATE)
    first = round((1 - start) * RATE)
    assert_same(part.data, data[:, first : first + RATE // 2])


@pytest.mark.parametrize("codec", ["flac", "aac", "libopus"])
def test_a_cut_has_the_samples_that_showed_with_its_frames(tmp_path, codec):
    whole = encode(make_source(tmp_path, codec))
    part = encode(whole, "--from", "1.25", "--to", "2.5", output=tmp_path / "cut.rdv")
    run("rdvdec", "-q", part, "-o", tmp_path / "export.nut")
    cut = rdv.AudioDecoder(part).get_all_samples()
    assert cut.pts_seconds == pytest.approx(0, abs=1 / RATE)
    np.testing.assert_allclose(cut.data, decode_with_ffmpeg(tmp_path / "export.nut"), atol=1e-4)
    # A lossy decoder that starts in the middle of a track takes a moment to reach the same samples.
    settled, tolerance = (0, 0) if codec == "flac" else (RATE // 10, 0.02)
    expected = rdv.AudioDecoder(whole).get_samples_played_in_range(1.25, 2.5).data
    np.testing.assert_allclose(cut.data[:, settled:], expected[:, settled:], atol=tolerance)


def test_ranges_in_any_order_give_the_same_samples_and_rising_ones_decode_each_packet_once(tmp_path, monkeypatch):
    path = encode(make_source(tmp_path, "aac"))
    packets = []
    decode = PacketDecoder.decode
    monkeypatch.setattr(PacketDecoder, "decode", lambda self, data: packets.append(data) or decode(self, data))
    data = rdv.AudioDecoder(path).get_samples_played_in_range(0).data
    count = len(packets)

    def check(start, stop):
        part = audio.get_samples_played_in_range(start, stop).data
        assert_same(part, data[:, round(start * RATE) : round(stop * RATE)])

    with rdv.AudioDecoder(path) as audio:
        for start, stop in [(0, 0), (0, 1), (0.5, 0.75), (0.5, 2), (2.5, 2.5), (2.5, 3)]:
            check(start, stop)
        assert len(packets) == 2 * count
        check(1, 2)
        audio = pickle.loads(pickle.dumps(audio))
        check(1.5, 2.5)


def test_a_gap_is_filled_as_in_an_export(tmp_path):
    path = encode(make_source(tmp_path, "pcm_s16le", "-af", r"aselect=not(between(t\,1\,2))"))
    run("rdvdec", "-q", path, "-o", tmp_path / "export.mov")
    data = rdv.AudioDecoder(path).get_all_samples().data
    assert not data[:, round(1.1 * RATE) : round(1.9 * RATE)].any()
    assert_same(data, decode_with_ffmpeg(tmp_path / "export.mov"))


def test_resampling_and_mixing_agree_with_torchcodec(tmp_path):
    source = make_source(tmp_path, "flac")
    ours = pickle.loads(pickle.dumps(rdv.AudioDecoder(encode(source), sample_rate=16000, num_channels=1)))
    theirs = torchcodec.decoders.AudioDecoder(source, sample_rate=16000, num_channels=1)
    np.testing.assert_allclose(ours.get_all_samples().data, theirs.get_all_samples().data.numpy(), atol=1e-3)


def test_what_is_missing_is_named(tmp_path, clip):
    with pytest.raises(ValueError, match="clip.rdv' has no sound"):
        rdv.AudioDecoder(clip)
    path = encode(make_source(tmp_path, "flac"))
    with pytest.raises(ValueError, match=r"no sound in stream 2, but in the streams \[1\]"):
        rdv.AudioDecoder(path, stream_index=2)
    with pytest.raises(IndexError, match="no sound from 5"):
        rdv.AudioDecoder(path).get_samples_played_in_range(5, 6)


def test_lost_sound_is_an_error_and_not_silence(tmp_path):
    data = bytearray(encode(make_source(tmp_path, "pcm_s24le")).read_bytes())
    data[len(data) // 2] ^= 1
    audio = rdv.AudioDecoder(data)
    with pytest.raises(rdv.DamagedError):
        audio.get_all_samples()
    with pytest.raises(rdv.DamagedError):
        audio.get_samples_played_in_range(1.25, 1.75)
    expected = decode_with_ffmpeg(tmp_path / "source.mov")
    assert_same(audio.get_samples_played_in_range(0, 1.25).data, expected[:, : RATE * 5 // 4])
    assert_same(audio.get_samples_played_in_range(2, 3).data, expected[:, 2 * RATE :])
