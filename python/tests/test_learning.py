import copy
import pickle
import warnings

import gridrule
import numpy as np
import pytest
from conftest import GAMES, PROJECT
from pettingzoo.test import api_test, seed_test

THREE_PLAYERS = """
board 3 by 4
pieces empty = 0, red = 1, green = 2, blue = 3
players red, green, blue
move place(spot in empty) { spot -> mover; if spot.row == 1 { again } }
when moved and any(/mine{3}/ along (E | S)): mover wins
when stuck: draw
"""


def expected_planes(game, others):
    seat = game.players.index(game.mover)
    names = game.players[seat:] + game.players[:seat] + others
    seats = [
        np.full(game.board().shape, seat == own) for own in range(1, len(game.players))
    ]
    return np.array([game.pieces() == name for name in names] + seats)


def follow(rules, count, steps, others=None):
    """Holds a batch to games that are played by written moves. Gives how many ended."""
    batch, ended = rules.batch(count, seed=1), 0
    games, step = [batch.game(index) for index in range(count)], batch.observe()
    for _ in range(steps):
        actions = batch.random_actions()
        for index, game in enumerate(games):
            moves = game.actions()
            assert len(moves) == len(game.moves())
            assert sorted(moves) == np.flatnonzero(step.masks[index]).tolist()
            assert game.players[step.movers[index]] == game.mover
            if others is not None:
                assert (step.observations[index] == expected_planes(game, others)).all()
            game.play(moves[actions[index]])
        step = batch.step(actions)
        for index, game in enumerate(games):
            if game.mover == "chance":
                game.play(" ".join(batch.game(index).record()[len(game.record()) :]))
            assert step.terminated[index] == (game.result is not None)
            rewards = [
                0 if game.result in (None, "draw") else 1 if game.result == own else -1
                for own in game.players
            ]
            assert step.rewards[index].tolist() == rewards
            if game.result is not None:
                games[index], ended = batch.game(index), ended + 1
            assert (games[index].board() == batch.game(index).board()).all()
    return ended


@pytest.mark.parametrize("name", GAMES)
def test_a_batch_plays_as_single_games_do(name):
    follow(gridrule.load(name), 2, 12)


@pytest.mark.parametrize(
    ("rules", "steps"),
    [
        (lambda: gridrule.load("othello", size=4), 15),
        (lambda: gridrule.load("connect-four", size=5), 22),
        (lambda: gridrule.load("omok", size=9, length=3), 25),
        (lambda: gridrule.load("havannah", size=3), 20),
        (lambda: gridrule.compile(THREE_PLAYERS), 14),
        (lambda: gridrule.load(PROJECT / "examples/qubic.rules"), 20),
    ],
)
def test_passes_endings_and_planes_in_more_games_than_fill_the_lanes(rules, steps):
    assert follow(rules(), 67, steps, ["empty"]) > 0


def test_kinds_and_ranges_have_their_planes():
    seen = gridrule.load("chess").batch(1).step([52 * 64 + 36]).observations[0]
    assert (
        seen.shape == (14, 8, 8)
        and seen[0, 1].all()
        and seen[6, 4, 4]
        and seen[13].all()
    )
    batch = gridrule.load("2048").batch(3, seed=2)
    for _ in range(30):
        seen = batch.step(batch.random_actions()).observations
    tiles = np.tensordot(2 ** np.arange(21), seen[2, 2:], 1)
    assert (tiles == batch.game(2).board()).all() and (seen[2, 1] == (tiles > 0)).all()


def test_a_bad_action_moves_no_game_and_a_long_game_is_cut():
    batch = gridrule.load("tic-tac-toe").batch(2, max_moves=2)
    batch.step([4, 4])
    for actions in [0, 4], [0, 9], [0, -1], [0]:
        with pytest.raises(gridrule.Error):
            batch.step(actions)
    with pytest.raises(TypeError):
        batch.step([0.5, 1])
    assert batch.game(0).record() == ["b2"]
    step = batch.step(np.array([0, 1], np.uint8))
    assert step.truncated.all() and not step.terminated.any() and step.masks.all()


@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo_accepts_each_game(name):
    rules = gridrule.load(name)
    with warnings.catch_warnings():
        # It advises against dictionaries and plain names, except in its own board games.
        warnings.simplefilter("ignore", UserWarning)
        api_test(gridrule.pettingzoo.env(rules), num_cycles=20)
        seed_test(lambda: gridrule.pettingzoo.env(rules), num_cycles=20)


def test_an_environment_rewards_its_winner_and_seeds_chance():
    env = gridrule.pettingzoo.env("tic-tac-toe", misere=True, render_mode="ansi")
    env.reset()
    for action in 0, 3, 1, 4, 2:
        env.step(action)
    last = {}
    for agent in env.agent_iter():
        last[agent] = env.last()[1:3]
        env.step(None)
    assert last == {"first": (-1, True), "second": (1, True)}
    assert env.render().endswith("second wins")

    env, starts = gridrule.pettingzoo.env("2048"), []
    for seed in 1, None, 1, None:
        env.reset(seed)
        starts.append(env.unwrapped.game.record())
    assert starts[:2] == starts[2:] and starts[0] != starts[1]


def test_a_copy_of_an_environment_has_the_same_chance_and_goes_its_own_way():
    env = gridrule.pettingzoo.env("2048")
    env.reset(1)
    env.step(env.last()[0]["action_mask"].argmax())
    envs = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    for own in envs:
        own.step(own.last()[0]["action_mask"].argmax())
    records = [own.unwrapped.game.record() for own in envs]
    assert (
        records == [records[0]] * 3 and sum("=" not in move for move in records[0]) == 2
    )
