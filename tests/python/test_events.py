"""Reads marks and input events, and compares them with what rdvdec prints."""

import io
import json
import pickle

import pytest
import rdv
from support import CHECKOUT, run

PATH = CHECKOUT / "testdata" / "events.rdv"
CHAPTER = {"time": 2.0, "frame": 10, "type": "chapter", "text": "Checkout"}
MARKS = [
    {"time": 1.0, "frame": 5, "type": "mark", "text": "logged in"},
    {"time": 8.0, "frame": 40, "type": "mark", "text": "Caf\u00e9 <b> %s ##"},
    {"time": 8.0, "frame": 40, "type": "mark", "text": "bad \ufffd"},
]


class CountingFile:
    def __init__(self, data: bytes) -> None:
        self._file = io.BytesIO(data)
        self.seek, self.tell = self._file.seek, self._file.tell
        self.bytes_read = 0

    def read(self, size: int) -> bytes:
        data = self._file.read(size)
        self.bytes_read += len(data)
        return data


def test_events_are_those_of_rdvdec_and_the_chapters() -> None:
    printed = [json.loads(line) for line in run("rdvdec", "-q", "--events", PATH).splitlines()]
    events = rdv.VideoDecoder(PATH).events
    expected = [*printed[:4], CHAPTER, *printed[4:]]
    assert [event for event in events] == expected
    assert (len(events), events[4], events[-2:], events) == (13, CHAPTER, expected[-2:], expected)
    assert events[3] == {"time": 1.5, "frame": 7, "type": "button_up", "x": -2, "y": 40, "button": "left"}
    assert events[-1]["implied"] is True
    assert {event["type"] for event in events} >= {"move", "wheel", "key_down", "key_repeat", "mark"}


def test_the_file_is_read_only_when_input_events_are_asked_for() -> None:
    file = CountingFile(PATH.read_bytes())
    video = rdv.VideoDecoder(file)
    opened = file.bytes_read
    assert video.marks == MARKS
    assert file.bytes_read == opened

    events = video.events
    before = file.bytes_read
    assert len(events) == 13
    after = file.bytes_read
    assert after > before
    assert list(video.events)[-1] == video.events[-1]
    assert file.bytes_read == after


def test_a_recording_without_input_has_its_marks_as_events(tmp_path, clip) -> None:
    run("rdvenc", "-q", PATH, "--no-input", "-o", tmp_path / "a.rdv")
    assert rdv.VideoDecoder(tmp_path / "a.rdv").events == [MARKS[0], CHAPTER, *MARKS[1:]]
    plain = rdv.VideoDecoder(clip)
    assert not plain.events
    assert plain.marks == []


def test_an_unfinished_recording_has_the_events_so_far() -> None:
    data = PATH.read_bytes()
    with pytest.warns(rdv.DamageWarning):
        video = rdv.VideoDecoder(data[: data.index(b"Caf")])
    assert video.marks == MARKS[:1]
    assert list(video.events) == rdv.VideoDecoder(PATH).events[:9]


def test_damage_is_an_error_after_the_events_before_it() -> None:
    events = iter(rdv.VideoDecoder(PATH.read_bytes().replace(b"Caf", b"xxx", 1)).events)
    assert [next(events) for _ in range(9)] == rdv.VideoDecoder(PATH).events[:9]
    with pytest.raises(rdv.DamagedError):
        next(events)


def test_events_survive_pickling_but_not_closing() -> None:
    video = rdv.VideoDecoder(PATH)
    events = video.events
    assert len(pickle.loads(pickle.dumps(video)).events) == 13
    video.close()
    with pytest.raises(ValueError, match="closed"):
        list(events)
