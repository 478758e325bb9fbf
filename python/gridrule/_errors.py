"""What goes wrong."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """A place that an error points at. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str


class Error(Exception):
    """Bad rules, bad input, an illegal move or a limit. It prints as the command shows it."""

    code: str
    """A stable name for the kind of problem, such as `bad-input`."""
    message: str
    """The problem in one line."""
    spans: list[Span]
    """A place in the input or the moves comes before those in the rules."""

    def __init__(
        self,
        drawn: str,
        code: str,
        message: str,
        spans: Iterable[tuple[str, int, int, int, int, str]] = (),
    ) -> None:
        self.code, self.message = code, message
        self.spans = [Span(*span) for span in spans]
        super().__init__(drawn, code, message, self.spans)

    def __str__(self) -> str:
        return str(self.args[0])


class UnmetRequirement(Error):
    """The rules `require` other options, so a sweep leaves these out."""


class InputWarning(UserWarning):
    """An input breaks a promise of the statement, or the rules fail on inputs that were made."""
