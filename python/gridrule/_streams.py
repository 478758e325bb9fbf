"""Gives a function an input to read and catches what it prints, however it has named the streams.

The descriptors are left alone, as a Windows console and a notebook do not go through them.
"""

from __future__ import annotations

import builtins
import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# The streams belong to the whole process.
_TURNS = threading.RLock()


class _Captured(io.BytesIO):
    def close(self) -> None:
        """What was printed is read after the function has ended, so it must stay."""


def _streams() -> list[Any]:
    return [
        sys.stdin,
        sys.stdout,
        *(getattr(own, "buffer", own) for own in (sys.stdin, sys.stdout)),
    ]


class Streams:
    def __init__(self, solution: Callable[..., object]) -> None:
        """Finds the globals that stand for a stream, as after `input = sys.stdin.readline`."""
        own = [
            vars(module)
            for name, module in list(sys.modules.items())
            if type(module) is type(sys)
            and name.split(".")[0] not in sys.stdlib_module_names
        ]
        with _TURNS:
            places = {
                id(stream): place
                for place, stream in reversed(list(enumerate(_streams())))
            }
            places.pop(id(None), None)
            # Each is a namespace, a name in it, which stream that is, and which of its methods.
            self._aliases: list[tuple[dict[str, Any], str, int, str | None]] = []
            for names in [*own, getattr(solution, "__globals__", {})]:
                for name, value in list(names.items()):
                    is_method = type(value) in (type(len), type(self.replaced))
                    stream, method = (
                        (value.__self__, value.__name__) if is_method else (value, None)
                    )
                    if id(stream) in places:
                        self._aliases.append((names, name, places[id(stream)], method))

    @contextmanager
    def replaced(self, text: str) -> Iterator[io.BytesIO]:
        """Gives what is printed."""
        printed, real_open = _Captured(), io.open

        def opened(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
            if file not in (0, 1, "/dev/stdin", "/dev/stdout"):
                return real_open(file, mode, *more, **named)
            return fakes[(file in (1, "/dev/stdout")) + 2 * ("b" in mode)]

        # Unlike `StringIO`, these have the `buffer` that fast solutions use.
        given = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
        caught = io.TextIOWrapper(printed, "utf-8", newline="\n", write_through=True)
        fakes: list[Any] = [given, caught, given.buffer, printed]
        changes: list[tuple[dict[str, Any], str, Any]] = [
            (vars(sys), "stdin", given),
            (vars(sys), "stdout", caught),
            (vars(builtins), "open", opened),
        ]
        for names, name, place, method in self._aliases:
            changes.append(
                (names, name, getattr(fakes[place], method or "", fakes[place]))
            )
        with _TURNS:
            before = [(names, name, names.get(name)) for names, name, _ in changes]
            try:
                for names, name, value in changes:
                    names[name] = value
                yield printed
            finally:
                for names, name, value in before:
                    names[name] = value
