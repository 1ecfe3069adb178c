"""Measures the player and the recorder."""

import re
from pathlib import Path

from speed.clip import Clip
from speed.measuring import MeasuringError, Options, json_of, output_of
from speed.report import Report

MEASURE_RECORDING = Path(__file__).parent.parent / "measure-recording"
RECORDING_LINE = re.compile(
    r"film, (\S+) +([\d.]+)% of a core, X server +([\d.]+)%, +(\d+) MB of memory, +([\d.]+) MB a minute, "
    r"skipped (\d+) of (\d+) ticks"
)
RECORDING_COLUMNS = ("% of a core", "X server's", "MB of memory", "MB a minute", "Ticks skipped", "Of")


def measure_playing(clip: Clip, options: Options, report: Report) -> None:
    plays = [json_of("rdvplay", "--headless", "--benchmark", clip.rdv) for _ in range(options.runs)]
    best = max(plays, key=lambda play: float(play["fps"]))
    report.add(f"Playing, drawn by {best['renderer']}", clip.name, best["device"], {"Frames a second": best["fps"]})


def measure_recording(clip: Clip, options: Options, report: Report) -> None:
    printed = output_of(MEASURE_RECORDING, "film", clip.lossless if clip.is_rdv else clip.path, str(options.seconds))
    lines = RECORDING_LINE.findall(printed)
    if not lines:
        raise MeasuringError(f"measure-recording printed no figures: {printed}")
    for recorder, *figures in lines:
        title = "Recording the clip as a 1280×720 film on a 1080p desktop, at 30 fps"
        report.add(title, clip.name, recorder, dict(zip(RECORDING_COLUMNS, map(float, figures), strict=True)))
