import json
from pathlib import Path

import gridrule
import numpy as np
import pytest
from conftest import rows_of

SAVED = Path("saved.jsonl")


def sweep(games=12, sizes=(3, 4), rules="tic-tac-toe", **more):
    rules = gridrule.load(rules).with_limits(threads=1)
    return rules.sweep({"size": sizes}, games, agent="mcts", playouts=[20, 5], **more)


def test_the_rows_are_those_of_the_command():
    assert sweep() == rows_of(
        "simulate tic-tac-toe --set size=3,4 --games 12 --agent mcts --playouts 5,20"
    )
    rules = gridrule.load("tic-tac-toe").with_limits(threads=1)
    assert rules.sweep(
        {"size": range(3, 5), "misere": [True, False]}, 20_000
    ) == rows_of(
        "simulate tic-tac-toe --set size=3..4 --set misere=true,false --games 20000"
    )


@pytest.mark.parametrize("kept", [0.1, 0.55, 0.99])
def test_only_what_a_stop_lost_is_played_again(kept):
    rows = sweep(save=SAVED)
    whole = SAVED.read_bytes()
    cut = whole[: int(kept * len(whole))]
    SAVED.write_bytes(cut)
    assert sweep(save=SAVED) == rows
    lost = whole[cut.rindex(b"\n") + 1 :]
    assert SAVED.read_bytes() == cut + b"\n" * (not cut.endswith(b"\n")) + lost


def test_a_file_serves_more_games_fewer_games_and_other_rules():
    sweep(6, [3], save=SAVED)
    for games in 12, 5, 12:
        assert sweep(games, save=SAVED) == sweep(games)
    assert sweep(4, seed=2, save=SAVED) == sweep(4, seed=2)
    for misere in "false", "true":
        Path("own.rules").write_text(f'extends "tic-tac-toe" with misere = {misere}')
        assert sweep(4, rules="own", save=SAVED) == sweep(4, rules="own")


def test_a_file_of_format_1_is_used_as_an_editor_saves_it():
    # No real games go so, which shows that these are not played again.
    tally = {
        "wins": [0, 0, 7],
        "draws": 0,
        "unfinished": 0,
        "lengths": [0, 7],
        "lines": [],
    }
    part = {
        "key": "55328688be9b1f8c4555fd0c945473d6",
        "first": 0,
        "end": 7,
        "version": "0.0.0",
        "tally": tally,
    }
    SAVED.write_text(
        f'{{"gridrule sweep": 1}}\n{json.dumps(part)}', "utf-8-sig", newline="\r\n"
    )
    rules = gridrule.load("tic-tac-toe")
    [row] = rules.sweep({"size": [3]}, 7, save=SAVED)
    assert row["wins"] == {"first": 0, "second": 7}
    with pytest.warns(UserWarning, match="different releases"):
        assert rules.sweep({"size": [3]}, 8, save=SAVED)[0]["games"] == 8


@pytest.mark.parametrize(
    "text",
    [
        b"my notes",
        b'{"gridrule sweep": Infinity}',
        b"[1]\n",
        b"\xff\xfe{",
        b'{"gridrule sweep": 2}\n',
    ],
)
def test_another_file_is_left_alone(text):
    SAVED.write_bytes(text)
    with pytest.raises(gridrule.Error, match="saved.jsonl"):
        sweep(save=SAVED)
    assert SAVED.read_bytes() == text


def test_settings_that_the_rules_refuse_are_left_out():
    rules = gridrule.compile('extends "tic-tac-toe"\nrequire size != 4')
    with pytest.warns(UserWarning, match="'size': 4"):
        rows = json.loads(json.dumps(rules.sweep({"size": np.arange(3, 6)}, 10)))
    assert [row["options"] for row in rows] == [{"size": 3}, {"size": 5}]
