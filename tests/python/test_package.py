"""Checks what the installed package holds and needs, and runs the examples of its page."""

import re
import sys
from pathlib import Path

import rdv
from support import CHECKOUT, encode, ffmpeg, run

FOLDER = Path(rdv.__file__).parent


def test_the_package_is_installed_outside_the_checkout_with_its_types():
    assert not FOLDER.is_relative_to(CHECKOUT)
    assert (FOLDER / "py.typed").exists()
    assert f"rdvenc {rdv.__version__}" in run("rdvenc", "--version").decode()


def test_the_stub_of_the_native_module_matches_it():
    stated = re.findall(r"^(?:class |def )?([A-Za-z]\w*)[(:]", (FOLDER / "_native.pyi").read_text(), re.MULTILINE)
    assert sorted(stated) == [name for name in dir(rdv._native) if not name.startswith("_")]


def test_the_module_needs_only_the_c_library_and_exports_only_its_entry_point():
    needed = re.findall(r"NEEDED.*\[([\w+-]+)", run("readelf", "-d", rdv._native.__file__).decode())
    assert "libc" in needed
    assert [name for name in needed if not re.fullmatch("ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s)", name)] == []
    assert run("nm", "-D", "--defined-only", "--just-symbols", rdv._native.__file__).split() == [b"PyInit__native"]


def test_frames_need_neither_pytorch_nor_pyav(clip):
    script = "import sys, rdv; rdv.VideoDecoder(sys.argv[1])[0]; print({'av', 'torch'} & set(sys.modules))"
    assert run(sys.executable, "-c", script, clip) == b"set()\n"


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs = ("-f", "lavfi", "-i", "testsrc=s=64x48:r=15:d=70", "-f", "lavfi", "-i", "sine=d=70")
    ffmpeg(*inputs, "-pix_fmt", "yuv420p", "-c:v", "ffv1", "-c:a", "flac", "source.mkv")
    for name in ("demo.rdv", "a.rdv", "b.rdv"):
        encode("source.mkv", output=name)
    pages = (CHECKOUT / "README.md").read_text() + (CHECKOUT / "docs" / "python.md").read_text()
    examples = re.findall(r"^```python\n(.*?)^```", pages, re.M | re.S)
    names = {}
    for example in examples:
        exec(example if rdv.cuda_devices() else example.replace('"cuda"', '"cpu"'), names)
    assert len(rdv.VideoDecoder("out.rdv")) > 0
