"""Any game as a PettingZoo environment, in which the players take turns."""

from __future__ import annotations

import operator
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as missing:
    raise ImportError(
        'this needs the extra: pip install "gridrule[pettingzoo]"'
    ) from missing

from ._arguments import Option, any_seed
from ._batch import array, packed
from ._game import Game
from ._rules import Rules, load

__all__ = ["Env", "env"]

Observation = dict[str, NDArray[np.int8]]


def env(
    rules: str | os.PathLike[str] | Rules | Game,
    /,
    *,
    render_mode: str | None = None,
    max_moves: int = 10_000,
    **options: Option,
) -> AECEnv[str, Observation, int | None]:
    """An environment for a built-in name, a path or some rules, or one that starts as a game stands."""
    if isinstance(rules, Game) and options:
        raise TypeError("a game has its options already; give them to gridrule.load")
    if not isinstance(rules, Game):
        own = (
            rules.with_options(**options)
            if isinstance(rules, Rules)
            else load(rules, **options)
        )
        rules = own.game()
    return OrderEnforcingWrapper(
        Env(rules, render_mode=render_mode, max_moves=max_moves)
    )


class Env(AECEnv[str, Observation, int | None]):
    """The agents are the players. Chance and forced passes are played for them."""

    action_spaces: dict[str, spaces.Space[Any]]
    observation_spaces: dict[str, spaces.Space[Any]]

    def __init__(
        self, start: Game, *, render_mode: str | None = None, max_moves: int = 10_000
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.metadata = {
            "name": f"gridrule_{os.path.basename(start._origin[0]._name)}",
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(
                f"render_mode is 'ansi', 'human' or None, not {render_mode!r}"
            )
        self.render_mode, self.possible_agents = render_mode, start.players
        self._start, self._max_moves = start.copy(), max_moves
        self._seeds = np.random.default_rng()
        self._replay(0, [])
        actions, shape = self._batch.action_count, self._batch.observation_shape
        self.action_spaces = {
            agent: spaces.Discrete(actions) for agent in start.players
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in start.players
        }

    def _replay(self, seed: int, actions: list[int]) -> None:
        self._seed, self._actions = seed, list(actions)
        self._batch = self._start.batch(1, seed=seed, max_moves=self._max_moves)
        for action in actions:
            self._batch._core.step(packed([action]))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_batch"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._replay(self._seed, self._actions)

    @property
    def game(self) -> Game:
        """A copy of the game as it stands."""
        return self._batch.game(0)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[Any, Any] | None = None
    ) -> None:
        if seed is not None:
            self._seeds = np.random.default_rng(any_seed(seed))
        self._replay(int(self._seeds.integers(2**63)), [])
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos = {agent: {} for agent in self.agents}
        self._settle()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = operator.index(action)  # type: ignore[arg-type]
        self._batch._core.step(packed([number]))
        self._actions.append(number)
        self._cumulative_rewards[agent] = 0.0
        self._settle()

    def _mover(self) -> int:
        return int(array(self._batch._core.movers(), "int64")[0])

    def _settle(self) -> None:
        rewards, ended, cut = self._batch._core.results()
        self.rewards = dict(
            zip(self.agents, array(rewards, "float32").tolist(), strict=True)
        )
        self.terminations = dict.fromkeys(self.agents, bool(ended[0]))
        self.truncations = dict.fromkeys(self.agents, bool(cut[0]))
        self._accumulate_rewards()
        self.agent_selection = self.agents[max(self._mover(), 0)]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise KeyError(f"the agents are {self.possible_agents}, not {agent!r}")
        seat, core = self.possible_agents.index(agent), self._batch._core
        mask = (
            core.masks()
            if seat == self._mover()
            else bytearray(self._batch.action_count)
        )
        return {
            "observation": array(
                core.observe(seat), "int8", self._batch.observation_shape
            ),
            "action_mask": array(mask, "int8"),
        }

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
            return None
        return repr(self.game)

    def close(self) -> None:
        """It holds nothing that needs closing."""
