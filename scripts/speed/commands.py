"""Times whole commands on the CPU, beside FFmpeg doing the same with x264rgb ultrafast."""

from typing import NamedTuple

from speed.clip import Clip
from speed.measuring import FFMPEG, X264, Options, Timing, ffmpeg_has, time_command
from speed.report import Figures, Report, ratio

RDVENC = ("rdvenc", "-q", "--device", "cpu", "--no-audio")
RDVDEC = ("rdvdec", "-q", "--device", "cpu")
CODECS = ["screen", "rdvideo", "diff-index", "rle", "dpcm-gr", "archive"]


class Export(NamedTuple):
    """The flags with which FFmpeg writes what rdvdec does."""

    encoder: str
    ffmpeg_flags: str
    rdvdec_flags: str = ""


FFV1 = Export("ffv1", "-pix_fmt bgr0 -level 3 -slices 16 -g 1")
YUV = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p"
VP9 = "-crf 24 -b:v 0 -g 250 -deadline realtime -cpu-used 6 -row-mt 1 -lag-in-frames 0 -tune-content screen"
EXPORTS = {
    "mkv": FFV1,
    "avi": FFV1,
    "mov": Export("png", "-pix_fmt rgb24"),
    "apng": Export("apng", "-pix_fmt rgb24"),
    "png": Export("png", "-pix_fmt rgb24"),
    "nut": Export("rawvideo", "-pix_fmt bgr0"),
    "raw": Export("rawvideo", "-pix_fmt bgr0 -f rawvideo"),
    "y4m": Export("wrapped_avframe", "-pix_fmt yuv444p", "--pix-fmt yuv444p"),
    "mp4": Export("libx264", f"{YUV} -crf 18 -preset veryfast -bf 0 -movflags +faststart"),
    "webm": Export("libvpx-vp9", f"{YUV} {VP9}"),
    "gif": Export("gif", "-vf split[a][b];[b]palettegen[p];[a][p]paletteuse=dither=none:diff_mode=rectangle"),
    "framemd5": Export("rawvideo", "-pix_fmt bgr0 -f framemd5 -", "--framemd5"),
}


def beside(ours: Timing, peer: Timing | None) -> Figures:
    return {
        "Seconds": ours.seconds,
        "FFmpeg's": peer.seconds if peer else None,
        "Times as fast": ratio(peer.seconds, ours.seconds) if peer else None,
        "MB": ours.megabytes or None,
        "FFmpeg's MB": (peer.megabytes or None) if peer else None,
    }


def measure_commands(clip: Clip, options: Options, report: Report) -> None:
    """The column "From source" is rdvenc's time on the clip itself, against FFmpeg only decoding it."""
    runs, peer, ours = options.runs, clip.output("peer.mkv"), clip.output("ours.rdv")
    peer_encode = time_command(runs, [*FFMPEG, "-i", clip.raw, *X264], peer)
    peer_decode = time_command(runs, [*FFMPEG, "-i", peer, "-f", "null", "-"])
    source = None if clip.is_rdv else time_command(runs, [*FFMPEG, "-i", clip.path, "-an", "-f", "null", "-"])
    for coding in [*options.codecs, *(["screen -e fast"] if "screen" in options.codecs else [])]:
        rdvenc = [*RDVENC, "-c", *coding.split()]
        encode = time_command(runs, [*rdvenc, clip.raw, "-o"], ours)
        decode = time_command(runs, [*RDVDEC, "--verify", ours])
        figures: Figures = {
            "Encode, s": encode.seconds,
            "Times as fast": peer_encode.seconds / encode.seconds,
            "Decode, s": decode.seconds,
            "Times as fast, decoding": peer_decode.seconds / decode.seconds,
            "MB": encode.megabytes,
            "Times smaller": peer_encode.megabytes / encode.megabytes,
        }
        if source:
            figures["From source"] = time_command(runs, [*rdvenc, clip.path, "-o"], ours).seconds / source.seconds
        report.add("Commands on the CPU, from raw bgr0 NUT, against x264rgb ultrafast", clip.name, coding, figures)


def measure_cuts(clip: Clip, options: Options, report: Report) -> None:
    """Cuts out all but the first and the last sixth. FFmpeg must encode again, since its stream copy is not exact."""
    duration = clip.info["duration"]
    start, end = f"{duration / 6:.3f}", f"{duration * 5 / 6:.3f}"
    ffmpeg = [*FFMPEG, "-ss", start, "-to", end, "-i", str(clip.lossless), *X264]
    peer = time_command(options.runs, ffmpeg, clip.output("peer.mkv"))
    cases = {"as it is": clip.rdv, "in 10 groups": clip.encoded("groups.rdv", "--keyint", f"{duration / 10:.3f}")}
    for case, path in cases.items():
        ours = time_command(options.runs, [*RDVENC, path, "--from", start, "--to", end, "-o"], clip.output("cut.rdv"))
        report.add("Cutting out the middle two thirds", clip.name, case, beside(ours, peer))


def measure_exports(clip: Clip, options: Options, report: Report) -> None:
    for kind in options.exports:
        export = EXPORTS[kind]
        output = None if kind == "framemd5" else clip.output("%05d.png" if kind == "png" else f"export.{kind}")
        rdvdec = [*RDVDEC, str(clip.rdv), *export.rdvdec_flags.split(), *(["--no-audio", "-o"] if output else [])]
        ours = time_command(options.runs, rdvdec, output)
        peer = None
        if ffmpeg_has(export.encoder) and ffmpeg_has("libx264rgb"):
            ffmpeg = [*FFMPEG, "-i", str(clip.lossless), "-fps_mode", "passthrough", "-c:v", export.encoder]
            peer = time_command(options.runs, [*ffmpeg, *export.ffmpeg_flags.split()], output)
        report.add("Exports, against FFmpeg from x264rgb ultrafast", clip.name, kind, beside(ours, peer))
