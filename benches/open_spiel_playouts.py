"""Print the CPU time that OpenSpiel takes for some random games, played wholly in its C++."""

import importlib
import sys
import time


def main() -> None:
    pyspiel = importlib.import_module("pyspiel")
    game, games = pyspiel.load_game(sys.argv[1]), int(sys.argv[2])
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in (0, 1)]
    start = time.process_time()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    print(f"{1000 * (time.process_time() - start):.1f} ms")


if __name__ == "__main__":
    main()
