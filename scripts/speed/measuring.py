"""Runs and times commands."""

import functools
import importlib
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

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


@functools.cache
def find_module(name: str) -> Any:
    """Returns None for a module that cannot be imported, and says that its figures are left out."""
    try:
        return importlib.import_module(name)
    except (ImportError, RuntimeError) as error:  # TorchCodec raises the second if it finds no FFmpeg that suits it.
        print(f"The module {name} is left out: {str(error).splitlines()[0]}", file=sys.stderr)
        return None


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
