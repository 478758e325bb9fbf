"""Ctrl-C. Another thread presses it, which it can do only if the GIL is free."""

import signal
import subprocess
import threading

import gridrule
import pytest
from conftest import COMMAND

FOREVER = 10**18
ENDLESS = "input { n in 1..9 }\nrun { var i = 0; while n > 0 { i = 1 - i } }"
MANY_CASES = (
    "input { cases; n }\nrun { var i = 0; while i < 50000 { i += n }; print i }"
)


@pytest.fixture(autouse=True)
def heeds_ctrl_c():
    """A shell has the jobs that it runs in the background ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def spin(_):
    while True:
        pass


CALLS = {
    "run": lambda: gridrule.compile(ENDLESS).with_limits(budget=FOREVER).run("1"),
    "cases": lambda: gridrule.compile(MANY_CASES).run(
        "20000000\n" + "1\n" * 20_000_000
    ),
    "generate": lambda: gridrule.load("othello").generate(cases=10**9),
    "stress": lambda: gridrule.load("boj-9663-n-queens").stress(spin),
    "simulate": lambda: gridrule.load("othello").simulate(FOREVER),
    "strong play": lambda: gridrule.load("omok").simulate(
        4, agent="mcts", playouts=10**9
    ),
    "compare": lambda: gridrule.load("othello").compare(gridrule.load("omok"), FOREVER),
    "strong compare": lambda: gridrule.load("go").compare(
        gridrule.load("go"), agent="mcts"
    ),
    "solve": lambda: gridrule.load("othello").solve(),
    "suggest": lambda: gridrule.load("chess").game().suggest(time=10**6),
    "sweep": lambda: gridrule.load("othello").sweep({"size": [6, 8]}, FOREVER),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_long_call_is_stopped_and_the_next_one_works(name):
    press = threading.Timer(0.7, signal.raise_signal, [signal.SIGINT])
    press.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            CALLS[name]()
    finally:
        press.cancel()
    assert gridrule.load("tic-tac-toe").simulate(100)["games"] == 100


def test_the_command_is_stopped_too():
    with subprocess.Popen(
        [COMMAND, "play", "othello"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
