"""Reads into GPU memory and writes from it, with PyTorch and, where they are installed, CuPy and JAX."""

import gc
import json
import multiprocessing
import os
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rdv
import torch
from support import CHECKOUT, CODECS, GOLDEN, assert_same, run, screen_frames, write

BUSY_CYCLES = 300_000_000  # They keep a stream busy for much longer than a call of ours takes.


@pytest.fixture(autouse=True)
def gpu():
    if not (torch.cuda.is_available() and rdv.cuda_devices()):
        (pytest.fail if os.environ.get("RDV_REQUIRE_GPU") == "1" else pytest.skip)("needs a GPU, and PyTorch for it")


def on_host(array):
    tensor = torch.from_dlpack(array)
    assert tensor.is_cuda
    return tensor.cpu().numpy()


@pytest.mark.parametrize("codec", CODECS)
def test_frames_are_read_into_gpu_memory(tmp_path, frames, codec):
    path = write(tmp_path / "a.rdv", frames, codec=codec, key_interval=0.5)
    video = rdv.VideoDecoder(path, device=torch.device("cuda"))
    assert_same(on_host(video[17]), frames[17])
    assert_same(on_host(video.get_frames_at([50, 2, 50, 31]).data), frames[[50, 2, 50, 31]])
    assert_same(np.stack([on_host(picture) for picture in video]), frames)
    assert_same(on_host(video[:][10:40:7]), frames[10:40:7])
    assert on_host(video[5:5]).shape == (0, 90, 150, 3)
    batch = rdv.load_frames([(path, 9), (path.read_bytes(), 44)], device="cuda:0", dimension_order="NCHW")
    assert_same(on_host(batch.data), frames[[9, 44]].transpose(0, 3, 1, 2))
    assert_same(on_host(pickle.loads(pickle.dumps(video))[3]), frames[3])


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_the_gpu_gives_the_same_bytes_as_the_cpu(path):
    for pixel_format in ("rgb24", "bgra"):
        cpu, cuda = (rdv.VideoDecoder(path, device=device, pixel_format=pixel_format) for device in ("cpu", "cuda"))
        for ours, expected in zip(cuda, cpu, strict=True):
            assert_same(on_host(ours), expected)
    if cpu.metadata.pixel_format != "pal8":
        planes = cuda.get_planes_at(-1)
        for name, expected in cpu.get_planes_at(-1).items():
            assert_same(on_host(planes[name]), expected)


def test_archive_encodes_gpu_tensors_on_the_cpu(tmp_path, frames):
    with rdv.VideoEncoder(tmp_path / "a.rdv", codec="archive") as out:
        out.write(torch.from_numpy(frames.copy()).cuda())
    assert out.device == "cpu"
    assert_same(rdv.VideoDecoder(tmp_path / "a.rdv")[:], frames)


def test_no_pixels_visit_the_host(tmp_path):
    pictures = torch.from_numpy(screen_frames(20, 1000, 1000)).cuda()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        back = torch.from_dlpack(rdv.VideoDecoder(write(tmp_path / "a.rdv", pictures), device="cuda")[:])
    assert torch.equal(back, pictures)
    profile.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    crossing = [event["args"]["bytes"] for event in events if re.match("Memcpy (HtoD|DtoH)", event["name"])]
    assert 0 < sum(crossing) < pictures.numel() // 20


def test_memory_is_not_reused_while_a_consumers_stream_has_yet_to_read_it(clip, frames):
    video = rdv.VideoDecoder(clip, device="cuda")
    copies = []
    video[0]
    with torch.cuda.stream(torch.cuda.Stream()):
        for number in range(6):
            tensor = torch.from_dlpack(video[number])
            torch.cuda._sleep(BUSY_CYCLES)
            copies.append(tensor.clone())
            del tensor
    torch.cuda.synchronize()
    assert_same(torch.stack(copies).cpu().numpy(), frames[:6])


@pytest.mark.parametrize("device", [None, "cpu"])
def test_writing_waits_for_the_producers_stream_and_copies_before_it_returns(tmp_path, frames, device):
    pictures = torch.from_numpy(frames[:4]).cuda()
    canvas = torch.zeros_like(pictures[0])
    torch.cuda.synchronize()
    with rdv.VideoEncoder(tmp_path / "a.rdv", device=device) as out, torch.cuda.stream(torch.cuda.Stream()):
        for picture in pictures:
            torch.cuda._sleep(BUSY_CYCLES)
            canvas.copy_(picture)
            out.write(canvas)
            canvas.zero_()
        assert out.device == (device or "cuda:0")
    assert_same(rdv.VideoDecoder(tmp_path / "a.rdv")[:], frames[:4])


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_tensors_with_any_strides_give_the_same_frames_as_arrays(tmp_path, channels):
    pictures = screen_frames(5, channels=channels)
    planar = torch.from_numpy(pictures).cuda().permute(0, 3, 1, 2).contiguous()[:, :, 3::2, 1:]
    ours = write(tmp_path / "gpu.rdv", planar, dimension_order="NCHW")
    expected = write(tmp_path / "cpu.rdv", pictures[:, 3::2, 1:], device="cuda")
    assert_same(*(rdv.VideoDecoder(path, pixel_format="rgba")[:] for path in (ours, expected)))
    assert_same(rdv.VideoDecoder(ours)[:][..., 0], pictures[:, 3::2, 1:, 0])


def test_a_recording_can_be_copied_on_the_gpu(tmp_path, clip, frames):
    path = write(tmp_path / "a.rdv", [frames[0], *rdv.VideoDecoder(clip, device="cuda")], device="cuda")
    assert_same(rdv.VideoDecoder(path)[1:], frames)


def test_cupy_takes_and_gives_frames(tmp_path, clip, frames):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        array = cupy.from_dlpack(rdv.VideoDecoder(clip, device="cuda")[:])
        assert_same(rdv.VideoDecoder(write(tmp_path / "a.rdv", array[:, ::-1]))[:], frames[:, ::-1])


def test_jax_takes_and_gives_frames(tmp_path, clip, frames, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    video = rdv.VideoDecoder(clip, device="cuda")
    assert_same(rdv.VideoDecoder(write(tmp_path / "a.rdv", jax.dlpack.from_dlpack(video[:])))[:], frames)
    for picture, expected in zip(video, frames, strict=True):
        assert_same(np.asarray(jax.dlpack.from_dlpack(picture)), expected)


def test_threads_read_side_by_side_and_gpu_memory_stays_flat(clip, frames):
    def read(seed):
        numbers = np.random.default_rng(seed).integers(60, size=1 + seed % 9)
        assert_same(
            on_host(rdv.load_frames([(clip, number) for number in numbers], device="cuda").data), frames[numbers]
        )
        assert_same(on_host(rdv.VideoDecoder(clip, device="cuda")[seed % 60]), frames[seed % 60])

    def free_bytes_after(reads):
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(read, range(reads)))
        gc.collect()
        rdv.empty_cache()
        return torch.cuda.mem_get_info()[0]

    assert free_bytes_after(20) - free_bytes_after(150) < 8 << 20


def read_on_the_cpu_but_not_on_the_gpu(video, path):
    assert rdv.load_frames([(path, 5)]).data.shape == (1, 90, 150, 3)
    with pytest.raises(rdv.Error, match="fork"):
        video[5]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_is_told_why_it_cannot_use_the_gpu(clip, frames):
    video = rdv.VideoDecoder(clip, device="cuda")
    video[0], rdv.load_frames([(clip, 5), (clip, 45)], device="cuda")
    child = multiprocessing.get_context("fork").Process(target=read_on_the_cpu_but_not_on_the_gpu, args=(video, clip))
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert_same(on_host(video[1]), frames[1])


def test_the_data_loader_example_runs_on_the_gpu(clip):
    output = run(sys.executable, CHECKOUT / "examples" / "data_loader.py", "--device", "cuda", clip)
    assert output.decode().splitlines() == ["[32, 3, 90, 150] on cuda:0", "[28, 3, 90, 150] on cuda:0"]
