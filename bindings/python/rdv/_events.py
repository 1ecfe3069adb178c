"""Reads the events of a recording when they are asked for."""

import heapq
from collections.abc import Iterator, Sequence
from typing import overload

from . import _native
from ._recording import Recording
from .metadata import Event


class LazyEvents(Sequence[Event]):
    """A loop reads the file only as far as it goes, and keeps nothing. A length or an index reads and keeps all."""

    def __init__(self, recording: Recording, chapters: list[Event]) -> None:
        self._recording = recording
        self._chapters = chapters
        self._kept: list[Event] | None = None

    def __iter__(self) -> Iterator[Event]:
        # This is a generator so that list(), which asks for the length after the iterator, reads the file only once.
        if self._kept is None:
            yield from heapq.merge(self._chapters, self._stored(), key=lambda event: event["time"])
        else:
            yield from self._kept

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def __len__(self) -> int:
        return len(self._all())

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> list[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | list[Event]:
        return self._all()[index]

    def __eq__(self, other: object) -> bool:
        return self._all() == other

    def __repr__(self) -> str:
        return repr(self._all())

    def _all(self) -> list[Event]:
        if self._kept is None:
            self._kept = list(iter(self))
        return self._kept

    def _stored(self) -> Iterator[Event]:
        with self._recording.reader() as reader:
            stream = None if _native.index_has_all_events(reader) else _native.EventStream(reader)
            events = _native.indexed_marks(reader) if stream is None else stream.read()
        while events:
            yield from events
            with self._recording.reader():
                events = [] if stream is None else stream.read()
