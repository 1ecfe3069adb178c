"""Checks what data loaders rely on: threads, other processes, and memory that does not grow."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import tarfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import rdv
from support import CHECKOUT, assert_same, run, screen_frames, write

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def test_a_pickled_decoder_keeps_its_options_and_finds_its_file_from_another_folder(clip, frames, monkeypatch):
    monkeypatch.chdir(clip.parent)
    stored = pickle.dumps(rdv.VideoDecoder(clip.name, pixel_format="bgr24"))
    assert len(stored) < 1000
    monkeypatch.chdir("/")
    assert_same(pickle.loads(stored)[7], frames[7, :, :, ::-1])
    assert_same(pickle.loads(pickle.dumps(rdv.VideoDecoder(clip.read_bytes())))[7], frames[7])


def send_frames(video, path, connection):
    connection.send([video.get_frames_at([50, 5, 25]), rdv.load_frames([(path, 50), (path, 5), (path, 25)])])


def assert_child_reads(method, video, path, frames):
    context = multiprocessing.get_context(method)
    ours, theirs = context.Pipe()
    child = context.Process(target=send_frames, args=(video, path, theirs), daemon=True)
    child.start()
    assert ours.poll(120)
    for batch in ours.recv():
        assert_same(batch.data, frames[[50, 5, 25]])
    child.join()
    assert child.exitcode == 0


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_a_decoder_that_has_been_used_works_in_a_child(clip, frames, method):
    video = rdv.VideoDecoder(clip)
    assert_same(video[:], rdv.load_frames([(clip, number) for number in range(60)]).data)
    assert_child_reads(method, video, clip, frames)
    assert_same(video[:], frames)


def test_a_child_can_be_forked_while_another_thread_reads(clip, frames):
    video = rdv.VideoDecoder(clip)
    stop = threading.Event()

    def read_on():
        while not stop.is_set():
            assert np.array_equal(video[:], frames)
            rdv.load_frames([(clip, 9), (clip, 29)])

    with ThreadPoolExecutor() as threads:
        reading = threads.submit(read_on)
        try:
            for _ in range(20):
                assert_child_reads("fork", video, clip, frames)
        finally:
            stop.set()
        reading.result()


def run_in_forked_child(function):
    child = multiprocessing.get_context("fork").Process(target=function, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_a_file_object_whose_position_a_forked_child_would_share_is_refused(tmp_path, clip, frames):
    def read():
        with pytest.raises(ValueError, match="open it in the child"):
            video[5]

    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(clip, "a.rdv")
    with tarfile.open(tmp_path / "a.tar") as archive:
        video = rdv.VideoDecoder(archive.extractfile("a.rdv"))
        run_in_forked_child(read)
        assert_same(video[:], frames)


@pytest.mark.filterwarnings("ignore::rdv.DamageWarning")
def test_a_file_that_has_grown_is_whole_in_a_child_and_after_pickling(tmp_path, clip):
    def check(video):
        assert len(video) == video.metadata.num_frames == len(list(video.changed_frames())) == 60

    data = clip.read_bytes()
    (tmp_path / "a.rdv").write_bytes(data[: len(data) // 2])
    video = rdv.VideoDecoder(tmp_path / "a.rdv")
    assert video.metadata.num_frames < 60
    (tmp_path / "a.rdv").write_bytes(data)
    check(pickle.loads(pickle.dumps(video)))
    run_in_forked_child(lambda: check(video))


def test_an_encoder_that_a_worker_leaves_open_is_finished(tmp_path, frames):
    kept = []

    def write_and_return():
        kept.append(rdv.VideoEncoder(tmp_path / "a.rdv"))
        kept[0].write(frames)

    run_in_forked_child(write_and_return)
    assert_same(rdv.VideoDecoder(tmp_path / "a.rdv")[:], frames)


@pytest.mark.parametrize(
    "work",
    [
        "rdv.VideoDecoder(clip)[:]",
        "rdv.VideoDecoder(open(clip, 'rb'))[:]",
        "out.write(numpy.zeros((900, 900, 3), 'uint8').transpose(1, 0, 2))",
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call(tmp_path, clip, work):
    script = f"""
import contextlib, sys, threading, time, numpy, rdv
clip, out = sys.argv[1], rdv.VideoEncoder(sys.argv[2], overwrite=True)
def repeat():
    with contextlib.suppress(ValueError):
        while True:
            {work}
threading.Thread(target=repeat, daemon=True).start()
time.sleep(0.1)
"""
    for _ in range(4):
        subprocess.run([sys.executable, "-c", script, clip, tmp_path / "a.rdv"], check=True, timeout=60)


def test_threads_can_share_a_decoder_and_load_frames(clip, frames):
    video = rdv.VideoDecoder(clip)

    def read(seed):
        numbers = np.random.default_rng(seed).integers(60, size=5)
        assert_same(video.get_frames_at(numbers).data, frames[numbers])
        assert_same(rdv.load_frames([(clip, number) for number in numbers]).data, frames[numbers])

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(read, range(200)))


@pytest.mark.parametrize("job", ["reading", "writing"])
def test_other_threads_run_during_a_call(tmp_path, job):
    noise = np.random.default_rng(0).integers(0, 256, (4, 700, 700, 3), np.uint8)
    video = rdv.VideoDecoder(write(tmp_path / "noise.rdv", noise))
    video[0]
    out = rdv.VideoEncoder(tmp_path / "out.rdv")
    ticks = 0
    stop = threading.Event()

    def count():
        nonlocal ticks
        while not stop.is_set():
            ticks += 1
            time.sleep(0.0001)

    # With this interval, Python never takes the GIL from a thread that does not give it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    counter = threading.Thread(target=count)
    counter.start()
    try:
        before = ticks
        video[:] if job == "reading" else [out.write(noise) for _ in range(5)]
        during = ticks - before
    finally:
        stop.set()
        sys.setswitchinterval(interval)
        counter.join()
    assert during >= 3


@pytest.mark.parametrize("threads", [1, 2])
def test_a_signal_handler_runs_during_a_long_call_and_can_end_it(tmp_path, threads):
    grain = np.random.default_rng(0).integers(0, 16, (30, 400, 400, 3), np.uint8)
    path = write(tmp_path / "a.rdv", grain)
    links = [tmp_path / f"{count}.rdv" for count in range(250)]
    for link in links:
        link.symlink_to(path)
    places = []

    # Signals that wait for the end of a call are handled as one, so two at the same instruction came during the call.
    def interrupt_within_a_call(number, frame):
        places.append((frame.f_code.co_name, frame.f_lasti))
        if places[-1][0] == "load_frames" and places[-3:] == [places[-1]] * 3:
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt_within_a_call)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            rdv.load_frames([(link, 29) for link in links], num_threads=threads)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert_same(rdv.load_frames([(path, 29), (path, 3)]).data, grain[[29, 3]])


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_memory_stays_flat_over_a_million_reads(tmp_path):
    path = write(tmp_path / "a.rdv", np.repeat(screen_frames(20, 16, 16), 50, axis=0), key_interval=10)
    video = rdv.VideoDecoder(path, num_threads=1)
    chance = np.random.default_rng(0)

    def read_ten_thousand():
        for number in range(0, 1000, 2):
            video[number]
        video.get_frames_at(chance.integers(1000, size=8000))
        video.get_frames_played_at(chance.uniform(0, 30, size=1000))
        for _ in range(10):
            rdv.load_frames([(path, number) for number in chance.integers(1000, size=50)])

    for _ in range(5):
        read_ten_thousand()
    before = resident_bytes()
    for _ in range(100):
        read_ten_thousand()
    assert resident_bytes() - before < 2_000_000


@pytest.mark.parametrize("workers", [0, 2])
def test_the_data_loader_example_runs(tmp_path, clip, workers):
    other = write(tmp_path / "other.rdv", screen_frames(10, seed=1))
    output = run(sys.executable, CHECKOUT / "examples" / "data_loader.py", "--workers", workers, clip, other)
    assert output.decode().splitlines() == ["[32, 3, 90, 150] on cpu"] * 2 + ["[6, 3, 90, 150] on cpu"]
