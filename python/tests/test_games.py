import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import gridrule
import pytest
from conftest import GAMES, rows_of


def perft(game, depth):
    if depth == 0:
        return 1
    total = 0
    for move in game.moves():
        later = copy.copy(game)
        later.play(move)
        total += perft(later, depth - 1)
    return total


@pytest.mark.parametrize(
    ("name", "depth", "count"), [("othello", 4, 244), ("chess", 2, 400)]
)
def test_copies_count_the_published_positions_on_any_thread(name, depth, count):
    game = gridrule.load(name).game()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(perft, [game] * 2, [depth] * 2)) == [count] * 2


@pytest.mark.parametrize("name", GAMES)
def test_a_pickle_goes_on_as_the_game_does(name):
    game, dice = gridrule.load(name).game(), random.Random(1)
    for _ in range(70):
        if game.result is None:
            game.play(dice.choice(game.moves()))
    twin = pickle.loads(pickle.dumps(game))
    for view in gridrule.Game.moves, gridrule.Game.record, repr:
        assert view(twin) == view(game)
    assert ElementTree.fromstring(game._repr_svg_()).tag.endswith("svg")


def test_a_position_is_read_played_and_pickled():
    game = gridrule.load("chess").game(position="6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1")
    assert game.board()[7, 0] == ord("R") and game.pieces()[0, 6] == "black.king"
    with pytest.raises(gridrule.Error) as caught:
        game.play("a1-a2 a2-a3")
    assert caught.value.spans[0][:3] == ("moves", 1, 7) and game.record() == []
    game.play(game.suggest(playouts=200))
    game = pickle.loads(pickle.dumps(game))
    assert (game.result, game.record(), game.suggest()) == ("white", ["a1-a8"], None)
    assert repr(game).endswith("white wins")
    assert gridrule.load("othello").game(turn="white").moves() == [
        "c5",
        "d6",
        "e3",
        "f4",
    ]


def test_a_pickle_of_format_1_opens():
    saved = (
        b"ccopy_reg\n_reconstructor\np0\n(cgridrule\nGame\np1\nc__builtin__\nobje"
        b"ct\np2\nNtp3\nRp4\n(dp5\nVrules\np6\ng0\n(cgridrule\nRules\np7\ng2\nNtp8\nRp9"
        b"\n(dp10\nVformat\np11\nI1\nsVname\np12\nVmine.rules\np13\nsVfiles\np14\n(lp"
        b'15\n(Vmine.rules\np16\nVextends "tic-tac-toe"\np17\ntp18\nasVoptions\np'
        b"19\n(dp20\nVsize\np21\nV4\np22\nssVbudget\np23\nNsVthreads\np24\nNsbsVposi"
        b"tion\np25\nNsVturn\np26\nNsVmoves\np27\n(lp28\nVb2\np29\nasb."
    )
    game = pickle.loads(saved)
    assert (game.record(), game.mover, game.board().shape) == (["b2"], "second", (4, 4))


def test_studies_give_what_the_commands_print():
    rules = gridrule.load("tic-tac-toe")
    assert [rules.simulate(500, seed=3)] == rows_of(
        "simulate tic-tac-toe --games 500 --seed 3"
    )
    assert [rules.simulate(6, agent=["mcts", "random"], playouts=20)] == rows_of(
        "simulate tic-tac-toe --games 6 --agent mcts,random --playouts 20"
    )
    assert [rules.compare(rules.with_options(misere=True), 500)] == rows_of(
        "compare tic-tac-toe --set misere=true --games 500"
    )
    game = rules.game()
    game.play("b2 b1")
    assert game.solve()["result"] == "first"
    assert [game.solve()] == rows_of("solve tic-tac-toe --after b2b1")
