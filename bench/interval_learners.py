"""granular and its peers as predictors of intervals.

Each peer fits on three quarters of the rows, and is calibrated on the rest (split conformal).
"""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn import linear_model, pipeline, preprocessing

from .database import Database

COVERAGE = 0.9
TAILS = ((1 - COVERAGE) / 2, (1 + COVERAGE) / 2)
FOLDS = 5

# From inputs to a row of lower ends and a row of upper ends.
Band = Callable[[Any], Any]


def cross_validate(
    database: Database,
    frame: pd.DataFrame,
    options: Mapping[str, object],
    answers: Sequence[str],
    task: str = "regressor",
) -> Any:
    """Each of the SQL expressions of `model` and `t`, for each row, from the other folds' model."""
    database.load("t", frame.assign(row_id=range(len(frame))))
    query = f"""WITH models AS MATERIALIZED (
            SELECT fold, granular.fit_{task}(t.*, 'target', %s) AS model
            FROM t, generate_series(0, {FOLDS - 1}) fold
            WHERE mod(row_id, {FOLDS}) <> fold GROUP BY fold)
        SELECT {", ".join(answers)}
        FROM t JOIN models ON mod(row_id, {FOLDS}) = fold ORDER BY row_id"""
    return np.array(database.run(query, json.dumps(options)).fetchall(), dtype=float).T


def _boosting(rows: int, **settings: object) -> dict[str, object]:
    leaf_rows = min(20, max(3, rows // 10))
    usual = {"learning_rate": 0.05, "num_leaves": 15, "min_data_in_leaf": leaf_rows}
    return usual | {"num_threads": 1, "verbose": -1, "force_col_wise": True} | settings


def quantile_lightgbm(x: Any, y: Any, rounds: int = 200) -> Band:
    models = [
        lightgbm.train(
            _boosting(len(y), objective="quantile", alpha=tail), lightgbm.Dataset(x, y), rounds
        )
        for tail in TAILS
    ]
    return lambda new: np.sort([model.predict(new) for model in models], axis=0)


def ridge(x: Any, y: Any) -> Band:
    model = pipeline.make_pipeline(
        preprocessing.StandardScaler(), linear_model.RidgeCV(alphas=np.logspace(-4, 4, 17))
    ).fit(x, y)
    return lambda new: np.tile(model.predict(new), (2, 1))


def tuned_lightgbm(x: Any, y: Any) -> Band:
    """Early stopping for the mean, and quantile models of its held-out errors around it."""
    fold = np.arange(len(y)) % FOLDS
    errors, means = np.empty(len(y)), []
    for held_out in (fold == each for each in range(FOLDS)):
        model = lightgbm.train(
            _boosting(len(y), num_leaves=31, learning_rate=0.1),
            lightgbm.Dataset(x[~held_out], y[~held_out]),
            1000,
            valid_sets=[lightgbm.Dataset(x[held_out], y[held_out])],
            callbacks=[lightgbm.early_stopping(30, verbose=False)],
        )
        errors[held_out] = y[held_out] - model.predict(x[held_out])
        means.append(model)
    spread = quantile_lightgbm(x, errors, rounds=60)
    return lambda new: np.mean([model.predict(new) for model in means], axis=0) + spread(new)


PEERS: dict[str, Callable[[Any, Any], Band]] = {
    "ridge": ridge,
    "quantile LightGBM": quantile_lightgbm,
    "tuned LightGBM": tuned_lightgbm,
}


def cross_validate_peer(name: str, frame: pd.DataFrame) -> Any:
    x = pd.get_dummies(frame.drop(columns="target")).astype(float)
    x, y = x.fillna(x.median()).to_numpy(), frame["target"].to_numpy()
    fold, ends = np.arange(len(y)) % FOLDS, np.empty((2, len(y)))
    for held_out in range(FOLDS):
        rows = np.random.default_rng(held_out).permutation(np.flatnonzero(fold != held_out))
        calibrating, fitting = np.split(rows, [len(rows) // 4])
        band = PEERS[name](x[fitting], y[fitting])
        lower, upper = band(x[calibrating])
        misses = np.sort(np.maximum(lower - y[calibrating], y[calibrating] - upper))
        margin = misses[math.ceil((len(misses) + 1) * COVERAGE - 1e-9) - 1]
        asked = fold == held_out
        ends[:, asked] = np.sort(band(x[asked]) + np.array([[-margin], [margin]]), axis=0)
    return ends
