"""clusters of the evolving learner with no options: each row is judged before it is learned"""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from .. import evolving_streams as streams
from ..evolving_scores import backtest, generators, real_streams, windowed_rand
from ..session import Session


def generated_streams(session: Session) -> None:
    rows, means = [], []
    for make in [*streams.GENERATED, streams.overlapping]:
        drawn = [make(random) for random in generators(2 if session.quick else 10)]
        found = [backtest(session.database, x)["cluster"].to_numpy(int) for x, _ in drawn]
        scores = [windowed_rand(truth, ids) for (_, truth), ids in zip(drawn, found, strict=True)]
        rows.append([make.__name__, np.mean(scores), min(scores), np.mean(np.max(found, axis=1))])
        if make in streams.GENERATED:
            means.append(np.mean(scores))
    session.report.table(["adjusted Rand", "mean", "worst seed", "ids used"], rows)
    session.report.at_least("mean windowed adjusted Rand index", float(np.mean(means)), 0.95)


def single_clouds(session: Session) -> None:
    count = 20 if session.quick else 400
    laws = {
        "normal": "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())",
        "uniform": "random()",
    }
    session.database.run("SELECT setseed(0.5)")
    query = """
        SELECT count(*) FILTER (WHERE (model::jsonb #> '{{state,adaptive,cluster_ids}}')::int > 1)
        FROM (SELECT granular.evolve(r ORDER BY id) AS model
              FROM (SELECT stream_id, id, {law} AS a, {law} AS b
                    FROM generate_series(1, {count}) stream_id, generate_series(1, 1500) id) r
              GROUP BY stream_id) models"""
    rows = [
        [name, session.database.value(query.format(law=law, count=count))]
        for name, law in laws.items()
    ]
    session.report.table(["one cloud of 1,500 rows, 2 columns", f"ever split, of {count}"], rows)


def real_tables(session: Session) -> None:
    rows = []
    for name, x, labels in real_streams(session.data_folder):
        verdicts = backtest(session.database, x)
        rows.append([
            name, windowed_rand(pd.factorize(labels)[0], verdicts["cluster"].to_numpy(int)),
            np.mean(backtest(session.database, x, labels)["label"] == labels),
            1000 * np.mean(verdicts["anomaly"] > 3),
        ])  # fmt: skip
        if name == "shuttle":
            scored = verdicts["anomaly"].notna().to_numpy()
            is_rare = ~np.isin(labels, ["rad_flow", "high"])
            area = roc_auc_score(is_rare[scored], verdicts["anomaly"][scored])
            session.report.at_least("anomaly AUC for the rare classes of shuttle", area, 0.98)
    session.report.table(["real", "adjusted Rand", "accuracy with labels", "alerts in 1,000"], rows)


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


def run(session: Session) -> None:
    for part in [generated_streams, single_clouds, real_tables, twin_gaussians]:
        part(session)
        print()
