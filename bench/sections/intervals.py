"""type-2 models on real tables, pooled over five folds, and on generated ones"""

import os
from itertools import pairwise
from statistics import fmean, geometric_mean
from typing import Any

import numpy as np
import pandas as pd

from ..interval_learners import (
    COVERAGE,
    PEERS,
    cross_validate,
    cross_validate_peer,
    quantile_lightgbm,
)
from ..process import Process
from ..session import Session
from ..tables import Table, friedman, real_tables, uniform_inputs

METHODS = [
    "it2_variation",
    "it2_justifiable",
    "it2_two_sample_subtractive",
    "it2_two_sample_fcm",
    "gt2_constant",
    "gt2_scaled",
]
LEVELS = [0.5, 0.8, COVERAGE, 0.99]
PEER_GOALS = {"ridge": 0.55, "quantile LightGBM": 0.8}
PUBLISHED_ROWS = 600
ESTIMATE = "granular.predict(model, t.*)"


def run(session: Session) -> None:
    tables = real_tables(session)
    if regressions := [table for table in tables if table.name.startswith("reg_")]:
        report_intervals(session, regressions)
        report_published(session, regressions)
    report_labels(session, [table for table in tables if table.name.startswith("cls_")])
    report_widths(session)
    report_speed(session)


def ends_at(*level: float) -> list[str]:
    arguments = ", ".join(["model", "t.*", *map(str, level)])
    return [f"(granular.predict_interval({arguments})).{end}" for end in ("lower", "upper")]


def coverage(frame: pd.DataFrame, ends: Any) -> float:
    return float(frame["target"].between(*ends).mean())


def interval_score(frame: pd.DataFrame, ends: Any) -> float:
    y = frame["target"].to_numpy()
    return float(np.mean(ends[1] - ends[0] + 2 / (1 - COVERAGE) * abs(y - np.clip(y, *ends))))


class Outcome:
    """A calibrated method's figures, with an entry for each table."""

    def __init__(self, session: Session, tables: list[Table], **options: object) -> None:
        self.coverages: dict[float, list[float]] = {level: [] for level in LEVELS}
        self.scores, self.estimates, self.nested = [], [], True
        answers = [ESTIMATE, *(end for level in LEVELS for end in ends_at(level))]
        for table in tables:
            estimates, *rest = cross_validate(session.database, table.frame, options, answers)
            ends = np.reshape(rest, (len(LEVELS), 2, -1))
            for level, pair in zip(LEVELS, ends, strict=True):
                self.coverages[level].append(coverage(table.frame, pair))
            self.scores.append(interval_score(table.frame, ends[LEVELS.index(COVERAGE)]))
            self.estimates.append(estimates)
            rising = [*ends[::-1, 0], estimates, *ends[:, 1]]
            self.nested &= all((low <= high).all() for low, high in pairwise(rising))

    def against(self, scores: list[float]) -> float:
        return geometric_mean(np.divide(self.scores, scores))


def report_intervals(session: Session, tables: list[Table]) -> None:
    report = session.report
    peers = {
        name: [interval_score(t.frame, cross_validate_peer(name, t.frame)) for t in tables]
        for name in PEERS
    }
    methods = {method: Outcome(session, tables, method=method) for method in METHODS}
    ablations = {
        f"{method}, no footprint": Outcome(session, tables, method=method, footprint=False)
        for method in METHODS[:2]
    }
    usual = methods[METHODS[0]]
    over_peers = [f"/ {name}" for name in PEERS]
    columns: list[Any] = [[table.name for table in tables], usual.coverages[COVERAGE], usual.scores]
    columns += [np.divide(usual.scores, scores).tolist() for scores in peers.values()]
    report.table([METHODS[0], "coverage", "score", *over_peers], list(zip(*columns, strict=True)))
    report.table(
        ["method", *(f"at {level}" for level in LEVELS), f"least at {COVERAGE}", *over_peers],
        [
            [
                name,
                *map(fmean, outcome.coverages.values()),
                min(outcome.coverages[COVERAGE]),
                *map(outcome.against, peers.values()),
            ]
            for name, outcome in (methods | ablations).items()
        ],
    )
    type1 = [cross_validate(session.database, table.frame, {}, [ESTIMATE])[0] for table in tables]
    outcomes = methods.values()
    same = all(all(map(np.array_equal, type1, outcome.estimates)) for outcome in outcomes)
    report.goal("every estimate is the type-1 model's", same)
    report.goal("intervals nest", all(outcome.nested for outcome in outcomes))
    if session.quick:
        print("The goals for coverage and score apply to all tables together.\n")
        return
    coverages = [outcome.coverages[COVERAGE] for outcome in outcomes]
    report.at_least("mean coverage, lowest method", min(map(fmean, coverages)), COVERAGE)
    report.at_most("mean coverage, highest method", max(map(fmean, coverages)), 0.93)
    report.at_least("coverage, lowest method and table", float(np.min(coverages)), 0.88)
    for name, limit in PEER_GOALS.items():
        worst = max(outcome.against(peers[name]) for outcome in outcomes)
        report.at_most(f"interval score / {name}, worst method", worst, limit)
    print()


def report_published(session: Session, tables: list[Table]) -> None:
    frames = [t.frame.sample(frac=1, random_state=0).head(PUBLISHED_ROWS) for t in tables]

    def measure(**options: object) -> Any:
        ends = [cross_validate(session.database, frame, options, ends_at()) for frame in frames]
        return np.array([list(map(each, frames, ends)) for each in (coverage, interval_score)])

    calibrated = measure(coverage=COVERAGE)[1]
    rows = []
    for method in METHODS:
        covered, scores = measure(method=method, published=True)
        ratio = geometric_mean(scores / calibrated)
        rows.append([method, fmean(covered), min(covered), max(covered), ratio])
    header = [
        f"published, {PUBLISHED_ROWS} rows",
        "coverage",
        "least",
        "most",
        "score / calibrated",
    ]
    session.report.table(header, rows)


def report_labels(session: Session, tables: list[Table]) -> None:
    labels = "granular.plausible_labels(model, t.*)"
    right = "(granular.classify(model, t.*) = target)::int"
    answers = [right, f"(target = ANY ({labels}))::int", f"cardinality({labels})"]

    def measure(table: Table, **options: object) -> list[float]:
        figures = cross_validate(session.database, table.frame, options, answers, "classifier")
        return list(figures.mean(axis=1))

    header = ["accuracy", "true label is plausible", "plausible labels"]
    if tables:
        rows = [[table.name, *measure(table, coverage=COVERAGE)] for table in tables]
        session.report.table([f"coverage {COVERAGE}", *header], rows)
    for iris in (table for table in tables if table.name == "cls_iris"):
        figures = {method: measure(iris, method=method, published=True) for method in METHODS}
        session.report.table(["published, iris", *header], [[m, *f] for m, f in figures.items()])
        session.report.at_least("iris, worst accuracy", min(f[0] for f in figures.values()), 0.9)
        print()


def report_widths(session: Session) -> None:
    database, random = session.database, np.random.default_rng(0)

    def draw(rows: int, x1: tuple[float, float], x2: tuple[float, float]) -> pd.DataFrame:
        x = uniform_inputs(rows, 4, random)
        x = x.assign(x1=np.interp(x.x1, (0, 1), x1), x2=np.interp(x.x2, (0, 1), x2))
        noise = (0.1 + 0.5 * x.x2) * random.standard_normal(rows)
        return x.assign(target=3 * np.sin(5 * x.x1) + noise)

    database.load("training", draw(2000, (0, 1), (0, 1)))
    fit = "granular.fit_regressor(t.*, 'target', '{\"coverage\": 0.9}')"
    database.run(f"CREATE TABLE uneven AS SELECT {fit} AS model FROM training t")
    regions = {
        "all": ((0, 1), (0, 1)),
        "quietest third": ((0, 1), (0, 1 / 3)),
        "noisiest third": ((0, 1), (2 / 3, 1)),
        "up to 0.25 ranges outside": ((1, 1.25), (0, 1)),
        "1 to 2 ranges outside": ((2, 3), (0, 1)),
    }
    rows, widths = [], []
    for name, (x1, x2) in regions.items():
        frame = draw(5000, x1, x2)
        database.load("t", frame)
        query = """SELECT avg((target BETWEEN lower AND upper)::int)::float8, avg(upper - lower)
            FROM uneven, t, granular.predict_interval(model, t.*)"""
        covered, width = database.run(query).fetchall()[0]
        widths.append(width)
        rows.append([name, covered, width, 2 * 1.645 * (0.1 + 0.5 * fmean(x2))])
    session.report.table(["uneven noise", "coverage", "width", "width of the noise"], rows)
    session.report.at_least("width, noisiest / quietest (truly 2.8)", widths[2] / widths[1], 2)
    session.report.goal("width grows away from the data", widths[0] < widths[3] < widths[4])
    print()


def report_speed(session: Session) -> None:
    database, report = session.database, session.report
    rows = 100_000 if session.quick else 1_000_000
    frame = friedman(rows, seed=1)
    database.load("t", frame)

    def seconds(query: str) -> float:
        return database.backend.seconds(lambda: database.run(query), 2)

    figures = {}
    for method in ["fggca", *METHODS[:1], *METHODS[-2:]]:
        fit = seconds(f"""DROP TABLE IF EXISTS fitted; CREATE TABLE fitted AS SELECT
            granular.fit_regressor(t.*, 'target', '{{"method": "{method}"}}') AS model FROM t""")
        answer = ESTIMATE if method == "fggca" else ends_at()[1]
        in_select = seconds(f"SELECT sum({answer}) FROM fitted, t")
        call = ESTIMATE if method == "fggca" else "granular.predict_interval(model, t.*)"
        in_from = seconds(f"SELECT sum(answer) FROM fitted, t, {call} p(answer)")
        figures[method] = [fit, 1e6 * in_select / rows, 1e6 * in_from / rows]
    x, y = frame.drop(columns="target").to_numpy(), frame["target"].to_numpy()
    peer = Process(os.getpid()).seconds(lambda: quantile_lightgbm(x, y))
    report.table(
        [f"Friedman, {rows:,} x 10", "fit, s", "a row in SELECT, us", "a row in FROM, us"],
        [*([name, *each] for name, each in figures.items()), ["LightGBM", peer, None, None]],
    )
    if session.quick:
        print("The goals for speed apply to the full size only.")
        return
    own, type1 = figures[METHODS[0]], figures["fggca"]
    report.at_least("fit, times as fast as two quantile LightGBM models", peer / own[0], 5)
    for method in [*METHODS[:1], *METHODS[-2:]]:
        extra = max(np.subtract(figures[method], type1)[1:])
        report.at_most(f"{method}: an interval's microseconds over predict", extra, 1)
