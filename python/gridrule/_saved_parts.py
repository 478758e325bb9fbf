"""The file in which a sweep keeps its finished parts: a heading, then a line of JSON for each.

Lines are only ever added. One that a stop has cut short is passed over, and its games are played again.
"""

from __future__ import annotations

import bisect
import json
import os
from collections import defaultdict
from typing import BinaryIO, NamedTuple

from . import _core
from ._errors import Error

FORMAT = 1
HEADING = "gridrule sweep"


class Part(NamedTuple):
    key: str
    first: int
    end: int
    version: str
    tally: str

    def line(self) -> bytes:
        return (
            json.dumps(self._asdict() | {"tally": json.loads(self.tally)}).encode()
            + b"\n"
        )


def _read(line: bytes) -> Part | None:
    try:
        own = json.loads(line.decode("utf-8-sig"))
        games = range(own["first"], own["end"])
        texts = str(own["version"]), json.dumps(own["tally"])
        part = Part(str(own["key"]), games.start, games.stop, *texts)
        return part if 0 < len(games) == _core.Game.games_in_part(part.tally) else None
    except (ValueError, LookupError, TypeError, OverflowError):
        return None


def _check(heading: bytes, name: str) -> None:
    try:
        version = int(json.loads(heading.decode("utf-8-sig"))[HEADING])
    except (ValueError, LookupError, TypeError, OverflowError):
        message = f"{name} is not a saved sweep, so I leave it alone; give `save` another name"
        raise Error(message, "io", message) from None
    if version > FORMAT:
        message = f"a later gridrule saved {name}; upgrade to go on with it"
        raise Error(message, "io", message)


class SavedParts:
    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._parts: dict[str, list[Part]] = defaultdict(list)
        self._file: BinaryIO | None = None
        if path is None:
            return
        path, last = os.fspath(path), b""
        if os.path.exists(path) and os.path.getsize(path) > 0:
            with open(path, "rb") as file:
                last = file.readline(1000)
                _check(last, path)
                for last in file:
                    if part := _read(last):
                        self._parts[part.key].append(part)
        self._file = open(path, "ab")  # noqa: SIM115
        if not last:
            self._write(json.dumps({HEADING: FORMAT}).encode() + b"\n")
        elif not last.endswith(b"\n"):
            self._write(b"\n")

    def _write(self, line: bytes) -> None:
        if self._file:
            self._file.write(line)
            self._file.flush()
            os.fsync(self._file.fileno())

    def add(self, part: Part) -> None:
        self._write(part.line())
        self._parts[part.key].append(part)

    def within(self, key: str, games: int) -> list[Part]:
        """Parts of a row's first games that do not overlap, in order.

        Earlier parts are preferred, so one that was added for a gap never displaces another.
        """
        chosen: list[Part] = []
        for part in self._parts[key]:
            place = bisect.bisect(chosen, part)
            low = chosen[place - 1].end if place else 0
            high = chosen[place].first if place < len(chosen) else games
            if low <= part.first and part.end <= high:
                chosen.insert(place, part)
        return chosen

    def close(self) -> None:
        if self._file:
            self._file.close()
