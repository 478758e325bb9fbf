import copy
import functools
import io
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gridrule
import numpy as np
import pytest
from conftest import command

OMOK = "".join(
    " ".join("2" if row == 2 and 3 <= col < 8 else "0" for col in range(19)) + "\n"
    for row in range(19)
)
BOUND = """
from sys import stdin, stdout
input, write = stdin.readline, stdout.write
def solve():
    input()
    return write(str(stdin.read().count("1")))
"""
HOUSES = """
pieces empty = 0, house = 1
input { n in 1..6; grid n by n }
run { print count(house) }
"""


@pytest.mark.parametrize(
    ("name", "text", "answer"),
    [
        ("othello", "1\n4 1\n1 2 1\n", "#1 4 1\n"),
        ("home-security", "1\n5 3\n1 1 0 0 0\n" + "0 0 0 0 0\n" * 4, "#1 2\n"),
        ("omok", OMOK, "2\n3 4\n"),
    ],
)
def test_the_main_problems_from_python_and_the_command(name, text, answer):
    assert gridrule.load(name).run(text) == answer
    assert (
        gridrule.load(name).run(text.replace("\n", "\r\n").encode("utf-16")) == answer
    )
    ran = command(f"run {name}", text)
    assert (ran.stdout, ran.stderr, ran.returncode) == (answer, "", 0)


def test_the_command_has_its_exit_codes_and_starts_without_numpy():
    assert [
        command(own).returncode for own in ("list", "run nothing", "rnu", "judge")
    ] == [0, 1, 2, 3]
    assert command("--version").stdout == f"gridrule {gridrule.__version__}\n"
    script = "import sys, gridrule.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_an_error_is_the_commands():
    Path("bad.rules").write_text(
        'run {\n    print "한글", hieght\n}\n', encoding="utf-8"
    )
    with pytest.raises(gridrule.Error) as caught:
        gridrule.load("bad.rules")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert str(error) == command("run bad.rules").stderr.rstrip()
        assert error.code == "unknown-name" and "hieght" in error.message
        assert error.spans[0][:5] == ("bad.rules", 2, 17, 2, 23)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: gridrule.load("otello"), gridrule.Error, "did you mean `othello`"),
        (
            lambda: gridrule.load("boj-966"),
            gridrule.Error,
            "did you mean `boj-9663-n-queens`",
        ),
        (lambda: gridrule.load("omok", sise=3), gridrule.Error, "`size`"),
        (lambda: gridrule.load("omok", size=[3, 4]), TypeError, "size must be an int"),
        (
            lambda: gridrule.load("omok").run(Path("a")),
            TypeError,
            "as a str or as bytes",
        ),
        (lambda: gridrule.load("omok").generate(seed=-1), ValueError, "a seed must be"),
        (
            lambda: gridrule.load("omok").simulate(0),
            ValueError,
            "games must be at least 1",
        ),
        (lambda: gridrule.load("omok").simulate(agent="best"), ValueError, "'mcts'"),
        (lambda: gridrule.load("omok").solve(time=-1), ValueError, "seconds"),
        (lambda: gridrule.load("omok").stress("main.py"), TypeError, "a function"),
        (lambda: gridrule.load("omok").batch(10**9), gridrule.Error, "too much memory"),
        (lambda: gridrule.load("amazons", size=20).batch(1), gridrule.Error, "actions"),
        (lambda: gridrule.load("home-security").game(), gridrule.Error, "no moves"),
        (
            lambda: gridrule.load("omok").stress(lambda n, grid: 0),
            TypeError,
            "(n, grid)",
        ),
        (lambda: gridrule.load("omok").stress(str.split), TypeError, "not as list"),
        (lambda: gridrule.load("omok").compare("gomoku"), TypeError, "gridrule.Rules"),
        (lambda: gridrule.load("omok").sweep({}, 1, save=True), TypeError, "not bool"),
        (
            lambda: copy.copy(gridrule.load("omok").batch(1)),
            TypeError,
            "cannot be copied",
        ),
        (lambda: gridrule.Rules("omok"), TypeError, "gridrule.load"),
    ],
)
def test_a_mistake_is_explained(call, kind, words):
    with pytest.raises(kind) as caught:
        call()
    assert words in str(caught.value)


def test_a_broken_promise_warns_at_the_callers_line():
    with pytest.warns(gridrule.InputWarning, match="`n` is 7") as caught:
        assert gridrule.compile(HOUSES).run("7\n" + "1 " * 49) == "49\n"
    assert caught[0].filename == __file__


def test_rules_outlive_their_files_and_keep_their_limits():
    Path("folder").mkdir()
    files = {
        Path("folder/base.rules"): 'extends "omok" with size = 3',
        Path("folder/top.rules"): 'extends "base" with length = 3',
    }
    for path, text in files.items():
        path.write_text(text, encoding="utf-16")
    rules = gridrule.load(Path("folder/top"))
    for path in files:
        path.unlink()
    rules = pickle.loads(pickle.dumps(rules.with_options(length=np.int64(2))))
    assert rules.run("0 0 0\n0 2 0\n0 2 0\n") == "2\n2 2\n"
    counting = gridrule.compile(
        "option n = 1\nrun { var i = 0; while i < n { i += 1 }; print i }"
    )
    tired = pickle.loads(
        pickle.dumps(counting.with_limits(budget=99).with_options(n=9999))
    )
    with pytest.raises(gridrule.Error) as caught:
        tired.run("")
    assert caught.value.code == "limit"


def test_inputs_are_those_of_the_command():
    made = gridrule.load("home-security").generate(seed=4, cases=2, pin={"n": 6})
    assert made == command("gen home-security --seed 4 --cases 2 --pin n=6").stdout
    assert gridrule.compile(HOUSES).generate(largest=True).startswith("6\n")


def test_stress_takes_each_way_to_write_a_solution(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))

    def with_exit():
        print(sys.stdin.buffer.read().split()[1:].count(b"1"))
        sys.stdout.close()
        sys.exit()

    def with_notes(text):
        print("thinking")
        return text.split()[1:].count("1")

    def with_open(debug=False):
        print("thinking" * debug, open(0).read().split()[1:].count("1"), sep="")  # noqa: SIM115
        return 0

    bound = {}
    exec(BOUND, bound)  # noqa: S102
    before = sys.stdin, sys.stdout, open, dict(bound)
    solutions = [with_exit, with_notes, with_open, bound["solve"]]
    with ThreadPoolExecutor(4) as pool:
        stress = functools.partial(gridrule.compile(HOUSES).stress, runs=20)
        assert list(pool.map(stress, solutions)) == [None] * 4
    assert (sys.stdin, sys.stdout, open, bound) == before


def test_stress_shrinks_a_crash_and_uses_accept():
    def crash(text):
        houses = text.split()[1:].count("1")
        return houses * (houses - 2) // (houses - 2)

    found = gridrule.compile(HOUSES).stress(crash, seed=1)
    assert found.input.split()[0] == "2" and found.answer == "2\n"
    assert isinstance(found.exception, ZeroDivisionError) and "in crash" in str(found)

    rules = gridrule.compile(
        "input { n in 1..9 }\nrun { print n }\naccept { k; require k % n == 0 }"
    )
    assert rules.stress(lambda text: 2 * int(text), runs=10) is None
    found = rules.stress(lambda _: 2, seed=1)
    assert found.input == "3\n" and "k % n == 0" in found.objection
