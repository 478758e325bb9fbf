"""Print the CPU time that OpenSpiel takes for some random games, played wholly in its C++."""

import importlib
import sys
import time


def main() -> None:
    pyspiel = importlib.import_module("pyspiel")
    game, games = pyspiel.load_game(sys.argv[1]), int(sys.argv[2])
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in (0, 1)]
    start, moves = time.process_time(), 0
    for seed in range(games):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        moves += state.move_number()
    print(f"{moves} moves in {1000 * (time.process_time() - start):.1f} ms")


if __name__ == "__main__":
    main()
