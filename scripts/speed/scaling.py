"""Compares thread counts and devices, with rdvbench for the codec alone and then with whole commands."""

import os
from pathlib import Path
from typing import Any

from speed.clip import Clip
from speed.measuring import Command, Options, json_of, time_command
from speed.report import Figures, Report

WAYS = ("encode", "decode")
BENCHED_FRAMES = 300  # rdvbench holds them all in memory.


def benchmark(clip: Clip, options: Options, *flags: str) -> Any:
    frames = f"0:{min(BENCHED_FRAMES, clip.info['frames'])}"
    repeats = ("--repeats", str(options.runs), "--seconds", f"{options.seconds / 10}")
    return json_of("rdvbench", clip.path, "-c", "screen", "--frames", frames, *repeats, *flags)["results"]


def whole_commands(clip: Clip) -> dict[str, tuple[Command, Path | None]]:
    """Returns commands to which further flags can be added after the program's name, each with its output."""
    return {
        "`rdvenc`": (["rdvenc", "-q", "--no-audio", clip.path, "-o"], clip.output("ours.rdv")),
        "`rdvdec --verify`": (["rdvdec", "-q", "--verify", clip.rdv], None),
        "`rdvdec --to 10 -o -`": (["rdvdec", "-q", "--no-audio", "--to", "10", clip.rdv, "-o", "-"], None),
    }


def seconds_with(options: Options, command: Command, output: Path | None, *flags: str) -> float:
    return time_command(options.runs, [command[0], *flags, *command[1:]], output).seconds


def measure_threads(clip: Clip, options: Options, report: Report) -> None:
    cores = len(os.sched_getaffinity(0))
    results = benchmark(clip, options, "--device", "cpu", "-j", f"1,{cores}")
    for way in WAYS:
        one, many = results[0][way]["gpx_per_s"], results[-1][way]["gpx_per_s"]
        figures: Figures = {"One": one, "All": many, "Times as fast": many / one}
        report.add(f"`screen` on 1 thread and on {cores}, in Gpx/s", clip.name, way, figures)
    for case, (command, output) in whole_commands(clip).items():
        one, many = (seconds_with(options, command, output, "--device", "cpu", "-j", str(j)) for j in (1, cores))
        figures = {"One": one, "All": many, "Times as fast": one / many}
        report.add(f"Commands on 1 thread and on {cores}, in seconds", clip.name, case, figures)


def measure_gpu(clip: Clip, options: Options, report: Report) -> None:
    for result in benchmark(clip, options, "--device", "cuda"):
        figures: Figures = {way.capitalize(): result.get(way, {}).get("gpx_per_s") for way in WAYS}
        report.add("`screen` on the GPU, in Gpx/s", clip.name, f"frames in {result['memory']} memory", figures)
    for case, (command, output) in whole_commands(clip).items():
        cpu, cuda, auto = (seconds_with(options, command, output, "--device", d) for d in ("cpu", "cuda", "auto"))
        figures = {"`cpu`": cpu, "`cuda`": cuda, "`auto`": auto, "`auto` against the better": auto / min(cpu, cuda)}
        report.add("Commands on each device, in seconds", clip.name, case, figures)
