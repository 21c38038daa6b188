"""the evolving learner with no options: each row is judged before it is learned"""

import json
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from .. import evolving_peers as peers
from .. import evolving_streams as streams
from ..database import Database
from ..process import Process
from ..session import Session

FIRST_SEED = 1000
WINDOW = 500
LAWS = ["normal", "uniform", "exponential", "correlated", "three states"]
COLUMN_COUNTS = [1, 2, 10, 50]
GENERATED: list[Callable[[np.random.Generator], streams.Stream]] = [
    streams.rbf,
    streams.noisy,
    streams.moons,
    streams.raw20,
    streams.dirty,
]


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


def generated_streams(session: Session) -> None:
    rows, means = [], []
    for make in GENERATED:
        drawn = [make(random) for random in generators(2 if session.quick else 10)]
        found = [backtest(session.database, x)["cluster"].to_numpy(int) for x, _ in drawn]
        scores = [windowed_rand(truth, ids) for (_, truth), ids in zip(drawn, found, strict=True)]
        means.append(np.mean(scores))
        ids_used = np.mean([ids.max() for ids in found])
        peer = None if session.quick else peers.best_score(*drawn[0])
        rows.append([make.__name__, means[-1], min(scores), ids_used, scores[0], peer])
    header = ["adjusted Rand", "mean", "worst seed", "ids used", "first seed", "tuned river"]
    session.report.table(header, rows)
    session.report.at_least("mean windowed adjusted Rand index", float(np.mean(means)), 0.95)


def real_streams(session: Session) -> None:
    if session.data_folder is None:
        print("Skipped: set GRANULAR_DATA to a folder of stream_*.csv files.")
        return
    rows = []
    for path in sorted(session.data_folder.glob("stream_*.csv")):
        frame = pd.read_csv(path)
        names, x = frame.pop("target").astype(str).to_numpy(), frame.to_numpy(float)
        truth = pd.factorize(names)[0]
        verdicts = backtest(session.database, x)
        found, first = verdicts["cluster"].to_numpy(int), slice(streams.ROWS)
        rows.append([
            path.stem, windowed_rand(truth, found),
            windowed_rand(truth[first], found[first], peers.BLOCK),
            None if session.quick else peers.best_score(x[first], truth[first]),
            np.mean(backtest(session.database, x, names)["label"] == names),
            1000 * np.mean(verdicts["anomaly"] > 3),
        ])  # fmt: skip
        if path.stem == "stream_shuttle":
            scored = verdicts["anomaly"].notna().to_numpy()
            is_rare = ~np.isin(names, ["rad_flow", "high"])
            area = roc_auc_score(is_rare[scored], verdicts["anomaly"][scored])
            session.report.at_least("anomaly AUC for the rare classes of shuttle", area, 0.98)
    header = ["adjusted Rand", "all rows", "first 6,000 by 100s", "tuned river, the same"]
    session.report.table([*header, "accuracy with labels", "alerts in 1,000"], rows)


def alerts(session: Session) -> None:
    length, (random,) = 5000 if session.quick else 20_000, generators(1)
    rows, rates, shares = [], [], []
    for law in LAWS:
        cells = []
        for columns in COLUMN_COUNTS:
            x = streams.healthy(random, law, length, columns)
            faults = np.arange(250, length, 250)
            places = faults, random.integers(columns, size=len(faults))
            x[places] = 8 + (40 * np.round(x[places] / 40) if law == "three states" else 0)
            is_alert = backtest(session.database, x)["anomaly"].to_numpy(float) > 3
            rates.append(1000 * np.delete(is_alert, faults).mean())
            # In an exponential column, one healthy value in 3,000 is as far out.
            shares.append(is_alert[faults].mean() if law != "exponential" else np.nan)
            cells.append(
                f"{rates[-1]:.2f}" + ("" if law == "exponential" else f", {shares[-1]:.0%}")
            )
        rows.append([law, *cells])
    header = ["false alerts in 1,000; 8 sigmas caught", *(f"{n} columns" for n in COLUMN_COUNTS)]
    session.report.table(header, rows)
    session.report.at_most("false alerts in 1,000 rows, at worst", max(rates), 1)
    session.report.at_least("share of 8-sigma readings caught", float(np.nanmean(shares)), 0.95)


def twin_gaussians(session: Session) -> None:
    methods: dict[str, dict[str, object]] = {
        "published": {"published": True},
        "published, hull": {"published": True, "merge": "hull"},
        "default": {},
    }
    rows = []
    for name, options in methods.items():
        right = []
        for x, truth in map(streams.twin_gaussians, generators(10)):
            scaled = (x - x.min(axis=0)) / np.ptp(x, axis=0)
            labels = backtest(session.database, scaled, truth, **options)["label"]
            right.append(labels == truth.astype(str))
        rows.append([name, *(100 * half.mean() for half in np.split(np.array(right), 2, axis=1))])
    session.report.table(["Rotation of Twin Gaussians, % right", "still", "turning"], rows)


def speed(session: Session) -> None:
    database, count = session.database, 100_000 if session.quick else 1_000_000
    bell = "2 * (random() + random() + random())"
    tables = {
        "five blobs": [f"{bell} + 4 * ((id % 5 + 1) * {j} % 7)" for j in range(1, 11)],
        "uniform noise": ["random()"] * 10,
    }
    rows: list[list[Any]] = []
    for name, values in tables.items():
        columns = ", ".join(f"{value} AS x{j}" for j, value in enumerate(values))
        database.run(f"""
            SELECT setseed(0.5); DROP TABLE IF EXISTS rows;
            CREATE UNLOGGED TABLE rows AS SELECT id, {columns} FROM generate_series(1, {count}) id;
            ALTER TABLE rows ADD PRIMARY KEY (id)""")
        database.run("VACUUM (FREEZE, ANALYZE) rows")

        def rate(call: str) -> float:
            query = f"SELECT count(v) FROM (SELECT granular.{call} AS v FROM rows r) s"
            return count / database.backend.seconds(lambda: database.run(query), 3)

        sample = np.array(database.run("SELECT * FROM rows LIMIT 20000").fetchall())[:, 1:]
        calls = ["evolve(r)", "evolve(r ORDER BY id)", "backtest(r) OVER (ORDER BY id)"]
        rows.append([name, *map(rate, calls), dbstream_rate(sample)])
    header = ["rows a second, 10 columns", "evolve", "with ORDER BY", "backtest", "DBSTREAM"]
    session.report.table(header, rows)
    for name, own, _, _, peer in rows:
        session.report.at_least(f"evolve on {name}, millions of rows a second", own / 1e6, 1)
        session.report.at_least(f"evolve on {name}, times as fast as DBSTREAM", own / peer, 10)


def dbstream_rate(x: NDArray[Any]) -> float:
    """With a radius as wide as a blob, which leaves it few micro-clusters to search."""
    rows, learner = peers.records(x), peers.dbstream(x.shape[1], radius=1.2)
    return len(rows) / Process(os.getpid()).seconds(lambda: list(map(learner.learn_one, rows)))


def run(session: Session) -> None:
    for part in [generated_streams, real_streams, alerts, twin_gaussians, speed]:
        part(session)
        print()
