"""Makes the forms of a clip that the sections need, each when it is first asked for."""

import os
import shutil
import subprocess
from functools import cached_property
from pathlib import Path
from typing import Any

from speed.measuring import FFMPEG, X264, MeasuringError, Options, json_of, run

LOSSY_H264 = ("-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-g", "15")


class Clip:
    def __init__(self, path: Path, folder: Path, options: Options) -> None:
        self.path = path
        self.name = path.stem
        self.is_rdv = path.suffix == ".rdv"
        self.folder = folder
        self.options = options

    def output(self, name: str) -> Path:
        """Returns a path for the output of a timed command. It lasts until the next one runs."""
        return self.folder / "output" / name

    @cached_property
    def rdv(self) -> Path:
        return self.path if self.is_rdv else self.encoded("clip.rdv")

    @cached_property
    def info(self) -> Any:
        return json_of("rdvdec", "--info", self.rdv)

    def encoded(self, name: str, *flags: str) -> Path:
        run("rdvenc", "-qf", "--no-audio", *flags, self.path, "-o", self.folder / name)
        return self.folder / name

    def seekable_copies(self) -> dict[str, Path]:
        """Returns a copy for each --seek-time, under a remark for the table."""
        return {
            f", `--seek-time {limit}`": self.encoded(f"seekable{index}.rdv", "--seek-time", limit)
            for index, limit in enumerate(self.options.seek_times)
        }

    @cached_property
    def raw(self) -> Path:
        needed = 4 * self.info["width"] * self.info["height"] * self.info["frames"]
        if needed > shutil.disk_usage(self.folder).free / 2:
            raise MeasuringError(f"its {needed / 1e9:.0f} GB of raw frames would take most of the room in TMPDIR")
        path = self.converted("raw.nut", "-pix_fmt", "bgr0", "-c:v", "rawvideo")
        # Without this, the system would write the file to the disk while the first programs are being timed.
        with path.open("rb") as written:
            os.fsync(written)
        return path

    @cached_property
    def lossless(self) -> Path:
        return self.options.lossless or self.converted("lossless.mp4", "-pix_fmt", "bgr0", *X264)

    @cached_property
    def lossy(self) -> Path:
        return self.options.lossy or self.converted("lossy.mp4", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", *LOSSY_H264)

    def converted(self, name: str, *flags: str) -> Path:
        """Has FFmpeg write the same frames to another file."""
        output = ("-an", "-fps_mode", "passthrough", *flags, str(self.folder / name))
        if self.is_rdv:
            export = ("rdvdec", "-q", "--no-audio", str(self.path), "-o", "-")
            with subprocess.Popen(export, stdout=subprocess.PIPE) as decoder:
                subprocess.run([*FFMPEG, "-i", "-", *output], stdin=decoder.stdout, check=True)
            if decoder.returncode != 0:
                raise subprocess.CalledProcessError(decoder.returncode, export)
        else:
            run(*FFMPEG, "-i", self.path, *output)
        return self.folder / name
