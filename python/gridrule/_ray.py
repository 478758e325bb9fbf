"""Plays the parts of a sweep on a Ray cluster."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import Error

try:
    import ray
except ImportError as missing:
    raise ImportError(
        'a sweep on Ray needs the extra: pip install "gridrule[ray]"'
    ) from missing

if TYPE_CHECKING:
    from ._saved_parts import Part
    from ._sweep import Task

# How often a part is started again after its worker or its node has died.
RETRIES = 10
# Parts are handed out ahead of the free cores, so that a cluster that can grow sees a reason to.
AHEAD = 1000


def _play(task: Task, version: str) -> Part | Error:
    """An error is returned, as Ray would wrap one that is raised."""
    if version != _core.VERSION:
        message = f"a node has gridrule {_core.VERSION}, not {version}, and may play otherwise"
        return Error(message, "io", message)
    try:
        return task.play()
    except Error as error:
        return error


def play_on_cluster(tasks: Iterable[Task]) -> Generator[Part, None, None]:
    """In the order in which they finish. Those under way are cancelled when this is closed."""
    remote = ray.remote(num_cpus=1, max_retries=RETRIES)(_play)
    waiting = iter(tasks)
    running: list[Any] = []
    try:
        while True:
            cores = (
                int(ray.cluster_resources().get("CPU", 0))
                if ray.is_initialized()
                else 0
            )
            more = itertools.islice(waiting, max(0, AHEAD + cores - len(running)))
            running.extend(remote.remote(task, _core.VERSION) for task in more)
            if not running:
                return
            [finished], running = ray.wait(running)
            part = ray.get(finished)
            if isinstance(part, Error):
                raise part
            yield part
    finally:
        for unfinished in running:
            ray.cancel(unfinished)
