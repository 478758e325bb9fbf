"""One game in progress."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._arguments import (
    Agents,
    any_seed,
    check_kind,
    experiment,
    positive,
    positive_if_given,
)
from ._batch import Batch, array
from ._core import Game as Core

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._rules import Rules

    # The rules, the position and the first player.
    Origin = tuple[Rules, str | None, str | None]


def _report(text: str) -> dict[str, Any]:
    import json

    return dict(json.loads(text))


class Game:
    """A game in progress, from `Rules.game`. Forced passes are made for you."""

    _origin: Origin
    _core: Core

    def __init__(self, *_: object) -> None:
        raise TypeError("start a game with gridrule.load(...).game()")

    @staticmethod
    def _of(origin: Origin, core: Core) -> Game:
        game = Game.__new__(Game)
        game._origin, game._core = origin, core
        return game

    @property
    def players(self) -> list[str]:
        """Their names, in turn order."""
        return self._core.players()

    @property
    def mover(self) -> str:
        """The player whose turn it is, or `chance`, whose outcomes are then the moves.

        It means nothing once there is a `result`.
        """
        return self._core.mover()

    @property
    def result(self) -> str | None:
        """None while it goes on. Then the winner's name, `draw`, or `lost` in a game for one."""
        return self._core.result()

    def moves(self) -> list[str]:
        """The legal moves, written like `f5` or `a2-a3`. There are none once the game is over."""
        return self._core.moves()

    def actions(self) -> dict[int, str]:
        """The legal moves of a player, by the numbers that a batch or an environment has for them."""
        pairs = zip(self._core.actions(), self.moves(), strict=True)
        return {action: move for action, move in pairs if action is not None}

    def play(self, moves: str | Iterable[str], /) -> None:
        """Play a move, or several in a text or a list. After an error the game is as it was."""
        self._core = self._core.after(
            moves if isinstance(moves, str) else " ".join(moves)
        )

    def record(self) -> list[str]:
        """The moves so far."""
        return self._core.record()

    def copy(self) -> Game:
        return Game._of(self._origin, self._core)

    def board(self) -> NDArray[np.int64]:
        """The code in each cell, from the top row. A character is given as its `ord`."""
        return array(self._core.codes(), "int64", self._core.shape())

    def pieces(self) -> NDArray[np.str_]:
        """The name of the piece in each cell. A hole has an empty name."""
        import numpy as np

        return np.array(self._core.pieces()).reshape(self._core.shape())

    def suggest(
        self,
        *,
        playouts: int | None = None,
        time: float | None = None,
        seed: int | None = None,
    ) -> str | None:
        """The computer's move, or a throw if it is the turn of chance, or None if the game is over.

        It takes 0.7 s unless it has a limit. With just `playouts`, a seed gives the same move.
        """
        return self._core.suggest(
            positive_if_given("playouts", playouts), time, any_seed(seed)
        )

    def batch(
        self, games: int, *, seed: int | None = None, max_moves: int = 10_000
    ) -> Batch:
        """So many games that start from here, and are cut short after `max_moves`."""
        if self.result is not None:
            raise ValueError("this game is over, so no batch can start from it")
        sizes = (
            positive("games", games),
            any_seed(seed),
            positive("max_moves", max_moves),
        )
        return Batch(self.copy(), *sizes)

    def simulate(
        self,
        games: int | None = None,
        *,
        seed: int = 1,
        agent: Agents = "random",
        playouts: int = 1000,
        max_plies: int | None = None,
    ) -> dict[str, Any]:
        """Play many games from here, and give what `gridrule simulate --json` prints."""
        return _report(
            self._core.simulate(experiment(games, seed, agent, playouts, max_plies))
        )

    def compare(
        self,
        variant: Game,
        games: int | None = None,
        *,
        seed: int = 1,
        agent: Agents = "random",
        playouts: int = 1000,
        max_plies: int | None = None,
    ) -> dict[str, Any]:
        """Play the same games from both, and give what `gridrule compare --json` prints."""
        check_kind("the variant", variant, Game)
        asked = experiment(games, seed, agent, playouts, max_plies)
        return _report(self._core.compare(variant._core, asked))

    def solve(self, *, time: float | None = None, memory: int = 64) -> dict[str, Any]:
        """Find the result of perfect play, and give what `gridrule solve --json` prints.

        It gives up after `time` seconds. Its table of positions takes `memory` megabytes.
        """
        return _report(self._core.solve(time, positive("memory", memory)))

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Only what a user could type, which every later release can read."""
        rules, position, turn = self._origin
        return {
            "rules": rules,
            "position": position,
            "turn": turn,
            "moves": self.record(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        game = state["rules"].game(position=state["position"], turn=state["turn"])
        game.play(state["moves"])
        vars(self).update(vars(game))

    def __repr__(self) -> str:
        return self._core.text()

    def _repr_svg_(self) -> str:
        return self._core.svg()
