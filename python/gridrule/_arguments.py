"""Checks and converts what users pass."""

from __future__ import annotations

import operator
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._core import _Asked

Option = bool | int | str
Agents = str | Sequence[str]


def check_kind(what: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(
            f"{what} must be a gridrule.{kind.__name__}, not {type(value).__name__}"
        )


def plain(name: str, value: Any) -> Option:
    """NumPy's numbers and truth values stand for Python's."""
    own = value.item() if getattr(value, "shape", None) == () else value
    if not isinstance(own, Option):
        raise TypeError(
            f"the option {name} must be an int, a bool or a str, not {value!r}"
        )
    return own


def written(name: str, value: Option) -> str:
    """The value as `--set` takes it."""
    own = plain(name, value)
    return str(own).lower() if isinstance(own, bool) else str(own)


def settings(options: Mapping[str, Option]) -> dict[str, str]:
    return {name: written(name, value) for name, value in options.items()}


def encoded(text: str | bytes) -> bytes:
    if not isinstance(text, str | bytes):
        raise TypeError(
            f"give the text as a str or as bytes, not as {type(text).__name__}"
        )
    return text.encode() if isinstance(text, str) else text


def positive(name: str, number: int) -> int:
    if operator.index(number) < 1:
        raise ValueError(f"{name} must be at least 1, not {number}")
    return operator.index(number)


def positive_if_given(name: str, number: int | None) -> int | None:
    return None if number is None else positive(name, number)


def any_seed(seed: int | None) -> int:
    """A new one is short enough to type."""
    if seed is None:
        return int.from_bytes(os.urandom(4), "big") % 1_000_000_000
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return operator.index(seed)


def experiment(
    games: int | None, seed: int, agent: Agents, playouts: int, max_plies: int | None
) -> _Asked:
    return (
        positive_if_given("games", games),
        any_seed(seed),
        agent.split(",") if isinstance(agent, str) else list(agent),
        positive("playouts", playouts),
        positive_if_given("max_plies", max_plies),
    )
