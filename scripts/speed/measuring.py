"""Runs and times commands."""

import functools
import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Sequence

Command = Sequence[str | Path]

FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")
X264 = ("-c:v", "libx264rgb", "-qp", "0", "-preset", "ultrafast")


class MeasuringError(Exception):
    """Says why a section cannot be measured."""


@dataclass(frozen=True)
class Options:
    runs: int
    seconds: int
    codecs: list[str]
    exports: list[str]
    seek_times: list[str]
    lossy: Path | None
    lossless: Path | None
    library: str | None


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # of all that the command wrote into its output folder


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True).stdout


def json_of(*command: str | Path) -> Any:
    return json.loads(output_of(*command, "--json"))


def megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6


@functools.cache
def ffmpeg_has(encoder: str) -> bool:
    return shutil.which("ffmpeg") is not None and f" {encoder} " in output_of(*FFMPEG, "-encoders")


def time_command(runs: int, command: Command, output: Path | None = None) -> Timing:
    """Returns the quickest run. `output` becomes the last argument, and its folder is emptied before each run."""
    times = []
    for _ in range(runs):
        if output:
            shutil.rmtree(output.parent, ignore_errors=True)
            output.parent.mkdir()
        start = time.perf_counter()
        run(*command, *([output] if output else []))
        times.append(time.perf_counter() - start)
    return Timing(min(times), sum(map(megabytes, output.parent.iterdir())) if output else 0)
