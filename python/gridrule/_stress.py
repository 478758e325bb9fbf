"""Runs a Python function as a judge would run a program."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from numbers import Number
from typing import NamedTuple

from ._streams import Streams


class Counterexample(NamedTuple):
    """The smallest input that was found on which a function fails. It prints as a report."""

    input: str
    answer: str
    """What the rules print."""
    output: str
    """What the function gave."""
    exception: BaseException | None
    """What it raised."""
    objection: str | None
    """What the rules' `accept` block has against the output."""
    seed: int

    def __str__(self) -> str:
        import traceback

        crash = (
            "".join(traceback.format_exception(self.exception))
            if self.exception
            else None
        )
        sections = {
            "Input": self.input,
            "One right answer" if self.objection else "Right answer": self.answer,
            "Your answer": self.output.rstrip() or "(nothing)",
            "What is wrong": self.objection or crash,
        }
        shown = [
            f"{title}:\n{text.rstrip()}" for title, text in sections.items() if text
        ]
        return "\n\n".join(
            [f"{'Crash' if crash else 'Wrong answer'} (seed {self.seed}).", *shown]
        )


def _takes_text(solution: Callable[..., object]) -> bool:
    import inspect

    if not callable(solution):
        raise TypeError(f"give stress a function, not {type(solution).__name__}")
    try:
        signature = inspect.signature(solution)
    except ValueError:
        return True  # Many built-in functions have no signature.
    for arguments in (), ("",):
        with suppress(TypeError):
            signature.bind(*arguments)
            return bool(arguments)
    raise TypeError(
        f"the function must take the input's text or nothing, not {signature}"
    )


def _as_answer(returned: object) -> str:
    if isinstance(returned, bytes):
        return returned.decode(errors="replace")
    if not isinstance(returned, str | Number):
        raise TypeError(
            f"return the answer as a text or a number, not as {type(returned).__name__}"
        )
    return str(returned)


def as_program(
    solution: Callable[..., object],
) -> Callable[[str], tuple[str, BaseException | None]]:
    """From an input to the answer, and the exception that ended the function if one did."""
    takes_text, streams = _takes_text(solution), Streams(solution)

    def program(text: str) -> tuple[str, BaseException | None]:
        returned: object = None
        crash: BaseException | None = None
        with streams.replaced(text) as printed:
            try:
                returned = solution(text) if takes_text else solution()
            except SystemExit as ending:
                crash = ending if ending.code else None
            except Exception as error:  # noqa: BLE001
                crash = error
        if crash and crash.__traceback__:
            crash.__traceback__ = crash.__traceback__.tb_next
        # A `main` that prints its answer often returns 0.
        is_printed = returned is None or (not takes_text and printed.getvalue())
        return _as_answer(printed.getvalue() if is_printed else returned), crash

    return program
