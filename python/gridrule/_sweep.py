"""Simulates many settings in parts. A game follows from the seed and its number, so how the games
are cut into parts, and where those are played, changes nothing in the result."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _core
from ._arguments import Agents, Option, experiment, plain, positive, written
from ._errors import UnmetRequirement
from ._saved_parts import Part, SavedParts

if TYPE_CHECKING:
    from ._core import _Asked
    from ._rules import Rules

MOST_SETTINGS = 1000

# The games, the seed, the agents and the most plies.
Wishes = tuple[int | None, int, Agents, int | None]


class Task(NamedTuple):
    """Some games of one row."""

    key: str
    rules: Rules
    asked: _Asked
    first: int
    end: int

    def play(self) -> Part:
        tally = self.rules.game()._core.play_part(self.asked, self.first, self.end)
        return Part(self.key, self.first, self.end, _core.VERSION, tally)


def _key(rules: Rules, asked: _Asked) -> str:
    """Stands for all that settles a row's games. Saved parts are found by it, so it must not change."""
    _, seed, agents, playouts, max_plies = asked
    texts = [text.replace("\r\n", "\n") for _, text in rules._core.files()]
    source = texts or rules._name.replace("\\", "/").split("/")[-1].removesuffix(
        ".rules"
    )
    facts = [source, rules._options, seed, agents, playouts, max_plies]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


def _variants(
    rules: Rules, options: Mapping[str, Iterable[Option]]
) -> list[tuple[dict[str, Option], Rules]]:
    """With the last option changing fastest."""
    choices = []
    for name, values in options.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(
                f"give a list or a range of values for {name}, not {values!r}"
            )
        listed = itertools.islice(values, MOST_SETTINGS + 1)
        choices.append(
            list(
                {written(name, value): plain(name, value) for value in listed}.values()
            )
        )
    combinations = list(
        itertools.islice(itertools.product(*choices), MOST_SETTINGS + 1)
    )
    if not 0 < len(combinations) <= MOST_SETTINGS:
        raise ValueError(f"a sweep has from 1 to {MOST_SETTINGS} settings")
    variants, unmet = [], []
    for combination in combinations:
        labels = dict(zip(options, combination, strict=True))
        try:
            variants.append((labels, rules.with_options(**labels)))
        except UnmetRequirement as error:
            unmet.append((labels, error))
    if not variants:
        raise unmet[0][1]
    for labels, _ in unmet:
        warnings.warn(
            f"{labels} is left out, as the rules `require` otherwise", stacklevel=4
        )
    return variants


def _gaps(parts: list[Part], games: int, size: int) -> Iterator[tuple[int, int]]:
    """The games that the parts, which are in order, leave out."""
    ends, firsts = (
        [0, *(part.end for part in parts)],
        [*(part.first for part in parts), games],
    )
    for low, high in zip(ends, firsts, strict=True):
        yield from (
            (first, min(first + size, high)) for first in range(low, high, size)
        )


def _play_here(tasks: Iterable[Task]) -> Generator[Part, None, None]:
    yield from map(Task.play, tasks)


def sweep(
    rules: Rules,
    options: Mapping[str, Iterable[Option]],
    wishes: Wishes,
    playouts: list[int],
    save: str | os.PathLike[str] | None,
    on_ray: bool,
) -> list[dict[str, Any]]:
    def asked(strength: int) -> _Asked:
        games, seed, agent, max_plies = wishes
        return experiment(games, seed, agent, strength, max_plies)

    play, threads = _play_here, rules._threads or os.cpu_count() or 1
    if on_ray:
        from ._ray import play_on_cluster

        play, threads, rules = play_on_cluster, 1, rules.with_limits(threads=1)
    positive("the number of strengths", len(playouts))
    variants = _variants(rules, options)
    plans = [
        variant.game()._core.plan_parts(
            asked(1), [positive("playouts", own) for own in playouts]
        )
        for _, variant in variants
    ]
    strengths, games, fewest = plans[0]

    def tasks(saved: SavedParts) -> Iterator[Task]:
        for (_, variant), strength in itertools.product(variants, strengths):
            key = _key(variant, asked(strength))
            for first, end in _gaps(saved.within(key, games), games, fewest * threads):
                yield Task(key, variant, asked(strength), first, end)

    with closing(SavedParts(save)) as saved, closing(play(tasks(saved))) as played:
        for part in played:
            saved.add(part)

    rows = []
    for labels, variant in variants:
        parts = [saved.within(_key(variant, asked(own)), games) for own in strengths]
        if any(len({part.version for part in own}) > 1 for own in parts):
            text = f"different releases of gridrule played the games of {labels}"
            warnings.warn(text, stacklevel=3)
        tallies = [[part.tally for part in own] for own in parts]
        for row in json.loads(
            variant.game()._core.join_parts(asked(1), strengths, tallies)
        ):
            rows.append(row | {"options": labels} if labels else row)
    return rows
