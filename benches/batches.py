"""Print the nanoseconds of CPU time for a random move from Python, with an observation and a mask.

Each line has them for gridrule's batch, and then for OpenSpiel in the two ways that it offers.
"""

import importlib
import random
import sys
import time
from collections.abc import Callable

GAMES = 4096
SECONDS = 0.5
ROUNDS = 7

# It makes some moves, and says how many.
Player = Callable[[], int]


def batch(name: str) -> Player:
    games = importlib.import_module("gridrule").load(name).batch(GAMES, seed=1)

    def play() -> int:
        return len(games.step(games.random_actions()).masks)

    return play


def open_spiel(name: str, in_place: bool) -> Player:
    """Its observation is a new list, or is written into one NumPy array."""
    game = importlib.import_module("pyspiel").load_game(name)
    seen = importlib.import_module("open_spiel.python.observation").make_observation(
        game
    )

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            if in_place:
                seen.set_from(state, state.current_player())
            else:
                state.observation_tensor()
            state.legal_actions_mask()
            state.apply_action(random.choice(state.legal_actions()))
        return int(state.move_number())

    return play


def nanoseconds(play: Player) -> float:
    start, moves = time.process_time(), 0
    while time.process_time() - start < SECONDS:
        moves += sum(play() for _ in range(10))
    return 1e9 * (time.process_time() - start) / moves


def main() -> None:
    own, other = sys.argv[1:]
    players = [batch(own), open_spiel(other, False), open_spiel(other, True)]
    for _ in range(ROUNDS):
        print(*(nanoseconds(play) for play in players))


if __name__ == "__main__":
    main()
