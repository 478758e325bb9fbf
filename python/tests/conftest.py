"""The tests run against the installed wheel, each in an empty folder."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
COMMAND = str(Path(sysconfig.get_path("scripts")) / "gridrule")
GAMES = [
    "othello",
    "omok",
    *sorted(own.stem for own in PROJECT.glob("rules/games/*.rules")),
]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(words, text=""):
    return subprocess.run(
        [COMMAND, *words.split()],
        input=text,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def rows_of(words):
    ran = command(f"{words} --json")
    assert ran.returncode == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()]
