"""Runs a Python function as a judge would run a program."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from typing import NamedTuple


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

    try:
        inspect.signature(solution).bind("")
    except TypeError:
        return False
    except ValueError:
        pass  # Many built-in functions have no signature.
    return True


class _Captured(io.BytesIO):
    def close(self) -> None:
        """What was printed is read after the function has ended, so it must stay."""


def as_program(
    solution: Callable[..., object],
) -> Callable[[str], tuple[str, BaseException | None]]:
    """From an input to the answer, and the exception that ended the function if one did."""
    if not callable(solution):
        raise TypeError(f"give stress a function, not {type(solution).__name__}")
    takes_text = _takes_text(solution)

    def program(text: str) -> tuple[str, BaseException | None]:
        streams, printed = (sys.stdin, sys.stdout), _Captured()
        # Unlike `StringIO`, these have the `buffer` that fast solutions use.
        sys.stdin = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
        sys.stdout = io.TextIOWrapper(
            printed, "utf-8", newline="\n", write_through=True
        )
        returned: object = None
        crash: BaseException | None = None
        try:
            returned = solution(text) if takes_text else solution()
        except SystemExit as ending:
            crash = ending if ending.code else None
        except Exception as error:  # noqa: BLE001
            crash = error
        finally:
            sys.stdin, sys.stdout = streams
        if crash and crash.__traceback__:
            crash.__traceback__ = crash.__traceback__.tb_next
        output = (
            printed.getvalue().decode(errors="replace")
            if returned is None
            else str(returned)
        )
        return output, crash

    return program
