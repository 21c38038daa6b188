"""Runs the evolving learner on a stream, and scores what it made of each row."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score

from .database import Database

FIRST_SEED = 1000
WINDOW = 500


def generators(count: int) -> list[np.random.Generator]:
    return [np.random.default_rng(FIRST_SEED + seed) for seed in range(count)]


def backtest(
    database: Database, x: NDArray[Any], labels: NDArray[Any] | None = None, **options: object
) -> pd.DataFrame:
    frame = pd.DataFrame(x).add_prefix("x").assign(id=np.arange(len(x)))
    if labels is not None:
        frame, options = frame.assign(y=labels.astype(str)), {**options, "label": "y"}
    database.load("rows", frame)
    query = "SELECT (granular.backtest(r, %s::jsonb) OVER (ORDER BY id)).* FROM rows r ORDER BY id"
    verdicts = database.run(query, json.dumps(options)).fetchall()
    return pd.DataFrame(verdicts, columns=["cluster", "anomaly", "label"]).fillna({"cluster": 0})


def windowed_rand(truth: NDArray[Any], found: NDArray[Any], window: int = WINDOW) -> float:
    starts = range(WINDOW, len(truth) - window + 1, window)
    windows = [start + np.flatnonzero(truth[start : start + window] >= 0) for start in starts]
    return float(np.mean([adjusted_rand_score(truth[rows], found[rows]) for rows in windows]))


def real_streams(folder: Path | None) -> Iterator[tuple[str, NDArray[Any], NDArray[Any]]]:
    """The name, the rows and the labels of each."""
    if folder is None:
        print("No real streams: set GRANULAR_DATA to a folder of stream_*.csv files.")
        return
    for path in sorted(folder.glob("stream_*.csv")):
        frame = pd.read_csv(path)
        labels = frame.pop("target").astype(str).to_numpy()
        yield path.stem.removeprefix("stream_"), frame.to_numpy(float), labels
