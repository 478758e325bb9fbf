"""A compiled rule file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._arguments import (
    Agents,
    Option,
    any_seed,
    check_kind,
    encoded,
    positive,
    positive_if_given,
    settings,
)
from ._batch import Batch
from ._core import Rules as Core
from ._errors import InputWarning
from ._game import Game
from ._stress import Counterexample, as_program

PICKLE_FORMAT = 1


def load(rules: str | os.PathLike[str], /, **options: Option) -> Rules:
    """Compile a rule file, or the built-in rules of that name, with these options."""
    name = os.fspath(rules)
    return Rules._of(name, Core.open(name), settings(options))


def compile(text: str | bytes, name: str = "rules", /, **options: Option) -> Rules:
    """Compile the text of a rule file, which may extend built-in rules. Errors call it `name`."""
    return Rules._of(name, Core.compile(name, encoded(text)), settings(options))


def _warn(texts: list[str]) -> None:
    for text in texts:
        warnings.warn(text, InputWarning, stacklevel=3)


class Rules:
    """A checked rule file with its options settled, from `load` or `compile`. It never changes."""

    _name: str
    _core: Core
    _options: dict[str, str]
    _budget: int | None
    _threads: int | None

    def __init__(self, *_: object) -> None:
        raise TypeError("get rules from gridrule.load or gridrule.compile")

    @staticmethod
    def _of(name: str, core: Core, options: dict[str, str]) -> Rules:
        rules = Rules.__new__(Rules)
        if options:
            core = core.with_options(list(options.items()))
        rules._name, rules._options = name, options
        rules._core, rules._budget, rules._threads = (
            core.with_limits(None, None),
            None,
            None,
        )
        return rules

    def with_options(self, /, **options: Option) -> Rules:
        """The same rules with other values for some options."""
        rules = Rules._of(self._name, self._core, self._options | settings(options))
        return rules.with_limits(budget=self._budget, threads=self._threads)

    def with_limits(
        self, *, budget: int | None = None, threads: int | None = None
    ) -> Rules:
        """The same rules with other work allowed for a case or a move, or on fewer threads."""
        rules = Rules.__new__(Rules)
        rules._name, rules._options = self._name, self._options
        rules._budget = positive_if_given("budget", budget) or self._budget
        rules._threads = positive_if_given("threads", threads) or self._threads
        rules._core = self._core.with_limits(rules._budget, rules._threads)
        return rules

    def run(self, input: str | bytes, /) -> str:
        """Answer a judge's input. Bytes may be in any encoding that the command reads."""
        output, problems = self._core.run(encoded(input))
        _warn(problems)
        return output

    def generate(
        self,
        *,
        seed: int | None = None,
        cases: int | None = None,
        largest: bool = False,
        pin: Mapping[str, int] | None = None,
    ) -> str:
        """Make a random input in the judge's format, as `gridrule gen` does."""
        pins, cases = list((pin or {}).items()), positive_if_given("cases", cases)
        text, problems = self._core.generate(any_seed(seed), pins, cases, largest)
        _warn(problems)
        return text

    def stress(
        self,
        solution: Callable[[str], object] | Callable[[], object],
        /,
        *,
        runs: int = 200,
        seed: int | None = None,
        pin: Mapping[str, int] | None = None,
    ) -> Counterexample | None:
        """Find a small input on which a function fails, or give None if it passes them all.

        One that takes the input's text may return its answer. One that takes nothing reads
        standard input. Either may print its answer.
        """
        seed, pins = any_seed(seed), list((pin or {}).items())
        found, problems = self._core.stress(
            seed, pins, positive("runs", runs), as_program(solution)
        )
        _warn(problems)
        return None if found is None else Counterexample(*found, seed)

    def game(self, *, position: str | None = None, turn: str | None = None) -> Game:
        """Start a game, perhaps from the text of a position or with another player to move."""
        return Game._of((self, position, turn), self._core.game(position, turn))

    def batch(
        self, games: int, *, seed: int | None = None, max_moves: int = 10_000
    ) -> Batch:
        """`Game.batch`, from the start."""
        return self.game().batch(games, seed=seed, max_moves=max_moves)

    def simulate(
        self,
        games: int | None = None,
        *,
        seed: int = 1,
        agent: Agents = "random",
        playouts: int = 1000,
        max_plies: int | None = None,
    ) -> dict[str, Any]:
        """`Game.simulate`, from the start."""
        return self.game().simulate(
            games, seed=seed, agent=agent, playouts=playouts, max_plies=max_plies
        )

    def compare(
        self,
        variant: Rules,
        games: int | None = None,
        *,
        seed: int = 1,
        agent: Agents = "random",
        playouts: int = 1000,
        max_plies: int | None = None,
    ) -> dict[str, Any]:
        """`Game.compare`, from the start of each."""
        check_kind("the variant", variant, Rules)
        return self.game().compare(
            variant.game(),
            games,
            seed=seed,
            agent=agent,
            playouts=playouts,
            max_plies=max_plies,
        )

    def solve(self, *, time: float | None = None, memory: int = 64) -> dict[str, Any]:
        """`Game.solve`, from the start."""
        return self.game().solve(time=time, memory=memory)

    def sweep(
        self,
        options: Mapping[str, Iterable[Option]],
        games: int | None = None,
        *,
        seed: int = 1,
        agent: Agents = "random",
        playouts: int | Iterable[int] = 1000,
        max_plies: int | None = None,
        save: str | os.PathLike[str] | None = None,
        ray: bool = False,
    ) -> list[dict[str, Any]]:
        """Simulate each combination of the options' values at each strength, and give a row for each.

        Each finished part is added to the file `save`, and parts that it has are not played again.
        With `ray`, they are played on the Ray cluster that this process is connected to.
        """
        from ._sweep import sweep

        strengths = list(playouts) if isinstance(playouts, Iterable) else [playouts]
        return sweep(
            self, options, (games, seed, agent, max_plies), strengths, save, ray
        )

    def __getstate__(self) -> dict[str, Any]:
        """The user's own files are included, so that it opens on any machine."""
        return {
            "format": PICKLE_FORMAT,
            "name": self._name,
            "files": self._core.files(),
            "options": self._options,
            "budget": self._budget,
            "threads": self._threads,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > PICKLE_FORMAT:
            raise ValueError(
                "a later gridrule pickled these rules; upgrade to open them"
            )
        name, files = state["name"], state["files"]
        core = Core.of_files(files) if files else Core.built_in(name)
        rules = Rules._of(name, core, state["options"])
        vars(self).update(
            vars(rules.with_limits(budget=state["budget"], threads=state["threads"]))
        )

    def __repr__(self) -> str:
        options = "".join(f" {name}={value}" for name, value in self._options.items())
        return f"<gridrule.Rules {self._name}{options}>"
