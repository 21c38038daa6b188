"""error against time as `sample` grows, on large and noisy tables (about 4 minutes)"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..learners import Granular, Peer
from ..scores import rmse
from ..session import Session
from ..tables import uniform_inputs

INPUTS = 10
TERMS = 20
SAMPLES = [16_384, 65_536, 262_144, 1_048_576]
HELD_OUT_ROWS = 100_000

Term = Callable[[Any, np.random.Generator], Any]


def bump(x: Any, random: np.random.Generator) -> Any:
    """A tilted Gaussian, as in Friedman's random function generator (2001)."""
    size = x.shape[1]
    tilt = np.linalg.qr(random.standard_normal((size, size)))[0] * random.uniform(1, 6, size)
    return np.exp(-0.5 * np.square((x - random.random(size)) @ tilt).sum(axis=1))


def step(x: Any, random: np.random.Generator) -> Any:
    """Thresholds that must all be passed, which is what trees are made of."""
    size = x.shape[1]
    return ((x > random.uniform(0.2, 0.8, size)) == (random.random(size) < 0.5)).all(axis=1)


def problem(term: Term, rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Rows and their true values: a sum of terms on one to three inputs, under thrice the noise."""
    random, shape = np.random.default_rng(seed), np.random.default_rng(0)
    x = uniform_inputs(rows, INPUTS, random)
    signal = pd.Series(0.0, index=x.index)
    for rank in range(1, TERMS + 1):
        columns = shape.choice(INPUTS, shape.integers(1, 4), replace=False)
        signal += shape.choice([-1, 1]) / rank**0.5 * term(x.iloc[:, columns].to_numpy(), shape)
    return x.assign(target=signal + 3 * signal.std() * random.standard_normal(rows)), signal


def run(session: Session) -> None:
    for term in (bump, step):
        compare(session, term)


def compare(session: Session, term: Term) -> None:
    database = session.database
    training, _ = problem(term, 1_100_000 if session.quick else 5_000_000, seed=1)
    held_out, truth = problem(term, HELD_OUT_ROWS, seed=2)

    def errors(learner: Granular | Peer) -> tuple[float, float]:
        estimates = learner.predict(held_out)
        return rmse(held_out["target"], estimates), rmse(truth, estimates) / float(truth.std())

    ours, peer = Granular("regressor", database), Peer("LightGBM", "regressor")
    seconds = ours.fit(training)
    default = errors(ours)
    rows: list[list[object]] = [["granular, default", seconds, *default]]
    fit = (
        "UPDATE fitted SET model = (SELECT granular.fit_regressor(t, 'target', %s) FROM training t)"
    )
    for sample in SAMPLES:
        options = json.dumps({"sample": sample})
        seconds = database.backend.seconds(partial(database.run, fit, options))
        rows.append([f"granular, {sample:,}", seconds, *errors(ours)])
    for sample in [*SAMPLES, len(training)]:
        rows.append([f"LightGBM, {sample:,}", peer.fit(training[:sample]), *errors(peer)])
    title = f"{term.__name__}s, {len(training):,} rows"
    session.report.table([title, "seconds", "RMSE", "from the truth, in its deviations"], rows)
    session.report.at_most(
        f"{title}: default RMSE / LightGBM's on all", default[0] / errors(peer)[0], 1
    )
    print()
