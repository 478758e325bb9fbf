"""Many games side by side, through NumPy arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._game import Game


def array(data: bytearray, dtype: str, shape: Sequence[int] = (-1,)) -> NDArray[Any]:
    # Importing NumPy at the top would slow every start of the command.
    import numpy as np

    return np.frombuffer(data, dtype).reshape(shape)


def packed(actions: ArrayLike) -> bytes:
    import numpy as np

    numbers = np.asarray(actions)
    if numbers.dtype.kind not in "iu" or numbers.ndim != 1:
        kind = f"{numbers.dtype} in the shape {numbers.shape}"
        raise TypeError(f"give one whole number for each game, not {kind}")
    return numbers.astype(np.int64, copy=False).tobytes()


class Step(NamedTuple):
    """How a batch stands. Each array has an entry for each game, and is yours to keep."""

    observations: NDArray[np.int8]
    """Planes of zeros and ones, as the player to move sees them."""
    masks: NDArray[np.bool_]
    """Which actions are legal."""
    movers: NDArray[np.int64]
    """The player to move, as a place in `players`."""
    rewards: NDArray[np.float32]
    """For each player, 1 or -1 if the last move won or lost the game, and otherwise 0."""
    terminated: NDArray[np.bool_]
    """Whether the last move ended the game. The first three arrays then show a new one."""
    truncated: NDArray[np.bool_]
    """The same for a game that has had `max_moves`."""


class Batch:
    """Many games that each make one move a call, from `Rules.batch` or `Game.batch`."""

    players: list[str]
    action_count: int
    observation_shape: tuple[int, ...]

    def __init__(self, start: Game, games: int, seed: int, max_moves: int) -> None:
        self._start, self._games = start, games
        self._core = start._core.batch(games, seed, max_moves)
        self.players, self.action_count = start.players, self._core.actions()
        self.observation_shape = (self._core.planes(), *start._core.shape())
        self._results = self._core.results()

    def __len__(self) -> int:
        return self._games

    def observe(self) -> Step:
        """How the games stand now."""
        rewards, terminated, truncated = map(bytearray, self._results)
        return Step(
            array(
                self._core.observe(None), "int8", (len(self), *self.observation_shape)
            ),
            array(self._core.masks(), "bool", (len(self), self.action_count)),
            array(self._core.movers(), "int64"),
            array(rewards, "float32", (len(self), len(self.players))),
            array(terminated, "bool"),
            array(truncated, "bool"),
        )

    def step(self, actions: ArrayLike) -> Step:
        """Make a move in each game, and restart those that end. If one is illegal, none is made."""
        self._core.step(packed(actions))
        self._results = self._core.results()
        self._core.restart()
        return self.observe()

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as another."""
        return array(self._core.random_actions(), "int64")

    def game(self, index: int) -> Game:
        """A copy of one game."""
        if not -len(self) <= index < len(self):
            raise IndexError(f"a batch of {len(self)} has no game {index}")
        core = self._core.game(index % len(self))
        return self._start._of(self._start._origin, core)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a batch cannot be copied or pickled, but each `batch.game(i)` can"
        )
