"""The cluster of docs/compare.md, on loopback. It runs as a script, since a worker's process imports `__main__`."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

import mlcore


@pytest.mark.skipif(not find_spec("distributed"), reason="`distributed` comes with the dev extra.")
def test_folds_run_on_the_cluster_and_give_the_same_ranking(tmp_path):
    command = [sys.executable, "-m", "tests.comparison.test_dask", str(tmp_path)]
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    assert ended.returncode == 0, ended.stderr
    assert int(ended.stdout) >= 2


if __name__ == "__main__":
    from distributed import Client

    x = np.random.default_rng(0).normal(size=(120, 3))
    problem = mlcore.define(pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": x[:, 0] ** 2 + x[:, 2]}), "y")
    options = {"folds": 3, "models": ["linear", "forest"]}
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": sys.argv[1]}
    with Client(n_workers=1, threads_per_worker=2, **loopback) as client, joblib.parallel_config(backend="dask"):
        there = mlcore.compare(problem, **options)
        print(sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()))
    pd.testing.assert_frame_equal(there.ranking, mlcore.compare(problem, **options).ranking)
