"""river's stream clusterers, given every advantage: scaled columns, and the best of a grid."""

import copy
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from river import cluster
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import StandardScaler

BLOCK = 100
WARM_UP = 500
MOST_SECONDS = 3


def records(x: NDArray[Any]) -> list[dict[int, float]]:
    return [dict(enumerate(row)) for row in StandardScaler().fit_transform(x).tolist()]


def dbstream(columns: int, radius: float) -> Any:
    return cluster.DBSTREAM(clustering_threshold=radius * np.sqrt(columns), fading_factor=0.003)


def _candidates(columns: int, groups: int) -> Iterator[Any]:
    for radius in (0.15, 0.3, 0.5, 0.8):
        yield dbstream(columns, radius)
    for halflife in (0.1, 0.5):
        yield cluster.STREAMKMeans(n_clusters=groups, halflife=halflife, seed=0)


def _score(learner: Any, rows: list[dict[int, float]], truth: NDArray[Any]) -> float:
    """Each block is scored alone, so ids that change between blocks cost nothing."""
    scores, start = [], time.process_time()
    for first in range(0, len(rows), BLOCK):
        block = slice(first, first + BLOCK)
        if first >= WARM_UP:
            # Predicting changes some of these learners.
            frozen = copy.deepcopy(learner)
            found = np.array([frozen.predict_one(row) for row in rows[block]])
            scores.append(
                adjusted_rand_score(*(v[truth[block] >= 0] for v in (truth[block], found)))
            )
        for row in rows[block]:
            learner.learn_one(row)
        if time.process_time() - start > MOST_SECONDS:
            break
    return float(np.mean(scores)) if scores else 0.0


def best_score(x: NDArray[Any], truth: NDArray[Any]) -> float:
    rows, groups = records(x), len(set(truth) - {-1})
    return max(_score(each, rows, truth) for each in _candidates(x.shape[1], groups))
