"""Makes pictures and recordings for the tests."""

import subprocess
from pathlib import Path

import numpy as np
import rdv

CHECKOUT = Path(__file__).parents[2]
GOLDEN = sorted((CHECKOUT / "testdata" / "golden").glob("*.rdv"))
CODECS = ["screen", "rdvideo", "dpcm-gr", "diff-index", "rle", "archive"]


def run(*command):
    return subprocess.run([*map(str, command)], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout


def ffmpeg(*arguments):
    return run("ffmpeg", "-v", "error", *arguments)


def encode(source, *flags, output=None):
    output = output or source.with_suffix(".rdv")
    run("rdvenc", "-q", source, *flags, "-o", output)
    return output


def screen_frames(count, height=90, width=150, channels=3, seed=0):
    """Return pictures that all differ, in each of which a small part has changed."""
    chance = np.random.default_rng(seed)
    frames = np.empty((count, height, width, channels), np.uint8)
    picture = np.repeat(chance.integers(0, 256, (height, 1, channels), np.uint8), width, axis=1)
    for frame in frames:
        top, left = chance.integers(height - 8), chance.integers(width - 8)
        picture[top : top + 8, left : left + 8] = chance.integers(0, 256, (8, 8, channels), np.uint8)
        frame[:] = picture
    return frames


def write(path, frames, **options):
    with rdv.VideoEncoder(path, **options) as out:
        for frame in frames:
            out.write(frame)
    return path


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, np.asarray(expected), strict=True)
