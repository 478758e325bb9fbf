"""A declarative language for grid games and grid puzzles.

>>> import gridrule
>>> game = gridrule.load("omok", overline=True).game()
>>> game.play("j10")
"""

import importlib
from typing import TYPE_CHECKING

from . import _core
from ._batch import Batch, Step
from ._errors import Error, InputWarning, Span
from ._game import Game
from ._rules import Rules, compile, load
from ._stress import Counterexample

__version__ = _core.VERSION
__all__ = [
    "Batch",
    "Counterexample",
    "Error",
    "Game",
    "InputWarning",
    "Rules",
    "Span",
    "Step",
    "compile",
    "load",
]

# Pickles and tracebacks then have the public names, which outlast any move between modules.
for _name in __all__:
    globals()[_name].__module__ = __name__

if TYPE_CHECKING:
    from . import pettingzoo as pettingzoo
else:

    def __getattr__(name):
        """`gridrule.pettingzoo` needs an extra, so it is imported only when it is used."""
        if name == "pettingzoo":
            return importlib.import_module(".pettingzoo", __name__)
        raise AttributeError(f"module 'gridrule' has no attribute '{name}'")
