"""A real cluster of two nodes, on loopback."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gridrule
import psutil
import pytest

# Ray reads these as it is imported. The first keeps every address on loopback.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import ray
from ray.cluster_utils import Cluster


@pytest.fixture
def nodes(monkeypatch):
    # That server asks cloud providers which machine this is, even with usage statistics off.
    monkeypatch.setattr(
        "ray._private.node.Node.start_api_server", lambda *_, **__: None
    )
    cluster = Cluster()
    try:
        both = [
            cluster.add_node(
                num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False
            )
            for _ in range(2)
        ]
        ray.init(cluster.address, _node_ip_address="127.0.0.1", log_to_driver=False)
        yield both
    finally:
        ray.shutdown()
        cluster.shutdown()


def busy_worker(node):
    [raylet] = node.all_processes["raylet"]
    for child in psutil.Process(raylet.process.pid).children(recursive=True):
        try:
            if "_play" in " ".join(child.cmdline()):
                return child
        except psutil.Error:
            continue
    return None


def test_a_cluster_that_loses_a_worker_gives_the_rows_of_one_machine(nodes):
    Path("own.rules").write_text('extends "connect-four" with length = 3')
    rules, saved = gridrule.load("own.rules"), Path("saved.jsonl")
    Path("own.rules").unlink()

    def sweep(games=24, **more):
        return rules.sweep(
            {"size": [5, 6, 7]}, games, agent="mcts", playouts=[300, 1000], **more
        )

    def lines():
        return saved.read_bytes().count(b"\n") if saved.exists() else 0

    def wait_for(found):
        while not (own := found()):
            assert not running.done(), running.result()
            time.sleep(0.002)
        return own

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(sweep, save=saved, ray=True)
        # It is held, so that the parts that come next are sure to be the other node's.
        victim = wait_for(lambda: busy_worker(nodes[0]) or busy_worker(nodes[1]))
        victim.suspend()
        wait_for(lambda: lines() > 20)
        victim.kill()
        assert lines() < 1 + 6 * 6
        rows = running.result()
    assert rows == sweep() and lines() == 1 + 6 * 6

    # One machine stops early, and the cluster goes on from there.
    saved.unlink()
    sweep(10, save=saved)
    before = lines()
    assert sweep(save=saved, ray=True) == rows and lines() == before + 6 * 4

    with pytest.raises(gridrule.Error) as caught:
        rules.sweep({"size": [7]}, 100, max_plies=2, ray=True)
    assert caught.value.code == "never-ends"
