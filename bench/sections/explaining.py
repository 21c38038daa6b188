"""explain, contributions and evaluate: processor time on one core, and closeness to exact values"""

import math
import os

import numpy as np
import pandas as pd
from sklearn import metrics

from ..database import Database
from ..learners import Granular, Peer
from ..process import Process
from ..session import Session
from ..tables import friedman, real_tables, uniform_inputs

# LightGBM's time for a row does not depend on how many there are, and all would take minutes.
PEER_ROWS = 2000
EXACT_ROWS = 10
EXACT_BACKGROUND = 500
MOST_EXACT_INPUTS = 8


def run(session: Session) -> None:
    _time_explanations(session)
    _time_evaluate(session)
    _compare_with_exact(session)


def _bands(frame: pd.DataFrame, count: int) -> pd.DataFrame:
    return frame.assign(target=pd.qcut(frame["target"], count, labels=False).astype(str))


def _waves(rows: int, columns: int) -> pd.DataFrame:
    """Every input matters, and the first few interact."""
    random = np.random.default_rng(3)
    x = uniform_inputs(rows, columns, random)
    signal = 3 * np.sin(6 * x.x1 * x.x2) + 3 * np.cos(7 * x.x3) * x.x4 + x.sum(axis=1)
    return x.assign(target=signal + 0.3 * random.standard_normal(rows))


def _time_explanations(session: Session) -> None:
    database, report = session.database, session.report
    rows = 5000 if session.quick else 100_000
    cases = [
        ("Friedman", "regressor", friedman(rows, seed=1)),
        ("Friedman in 2 bands", "classifier", _bands(friedman(rows // 5, seed=1), 2)),
        ("Friedman in 5 bands", "classifier", _bands(friedman(rows // 5, seed=1), 5)),
        ("waves", "regressor", _waves(rows // 10, 50)),
    ]
    lines = [_explain_case(database, *case) for case in cases]
    header = ["microseconds a row", "rules", "explain", "contributions", "LightGBM pred_contrib"]
    report.table([*header, "LightGBM / granular"], [[*line, line[4] / line[3]] for line in lines])
    for name, _, _, own, peers in lines:
        report.at_least(f"contributions, {name}, times as fast as LightGBM", peers / own, 2)


def _explain_case(
    database: Database, name: str, task: str, frame: pd.DataFrame
) -> tuple[str, int, float, float, float]:
    Granular(task, database).fit(frame)
    peer = Peer("LightGBM", task)
    peer.fit(frame)
    some = frame.drop(columns="target").head(PEER_ROWS)
    peers = Process(os.getpid()).seconds(lambda: peer.estimator.predict(some, pred_contrib=True))

    def microseconds(function: str, column: str) -> float:
        query = f"SELECT sum({column}) FROM fitted, training t, granular.{function}(model, t.*)"
        return 1e6 * database.backend.seconds(lambda: database.run(query)) / len(frame)

    return (
        f"{name}, {len(frame):,} x {len(some.columns)}",
        database.value("SELECT (granular.summary(model) -> 'rules')::int FROM fitted"),
        microseconds("explain", "share"),
        microseconds("contributions", "effect"),
        1e6 * peers / len(some),
    )


def _time_evaluate(session: Session) -> None:
    database, report = session.database, session.report
    rows = 100_000 if session.quick else 1_000_000
    frame = friedman(rows, seed=1)
    database.load("scored", frame.assign(band=_bands(frame, 2)["target"]))

    def seconds(call: str) -> float:
        query = f"SELECT {call} FROM fitted, scored t"
        return database.backend.seconds(lambda: database.run(query), 3)

    cases = [
        ("regressor", "target", '{"ignore": ["band"]}', "sum(granular.predict(model, t.*))"),
        ("classifier", "band", '{"ignore": ["target"]}', "count(granular.classify(model, t.*))"),
    ]
    lines = []
    for task, target, options, asking in cases:
        database.run(f"""DROP TABLE IF EXISTS fitted; CREATE TABLE fitted AS
            SELECT granular.fit_{task}(t.*, '{target}', '{options}') AS model FROM scored t""")
        own, plain = seconds("granular.evaluate(model, t.*)"), seconds(asking)
        lines.append((task, own, plain, own / plain, _peer_evaluation(task, frame)))
    header = [f"{rows:,} x 10, s", "evaluate", "predict or classify", "ratio"]
    report.table([*header, "LightGBM and scikit-learn"], lines)
    for task, _, _, ratio, _ in lines:
        report.at_most(f"evaluate / asking, {task}", ratio, 2)


def _peer_evaluation(task: str, frame: pd.DataFrame) -> float:
    """Measured on a tenth of the rows, and multiplied by ten."""
    part = frame.head(len(frame) // 10)
    part = part if task == "regressor" else _bands(part, 2)
    peer = Peer("LightGBM", task)
    peer.fit(part)
    score = metrics.r2_score if task == "regressor" else metrics.log_loss
    return 10 * Process(os.getpid()).seconds(lambda: score(part["target"], peer.predict(part)))


def _compare_with_exact(session: Session) -> None:
    lines = [
        [table.name, *_distance_from_exact(session.database, table.frame)]
        for table in real_tables(session)
        if table.task == "regressor" and len(table.frame.columns) <= MOST_EXACT_INPUTS + 1
    ]
    if lines:
        header = f"against exact Shapley values over {EXACT_BACKGROUND} training rows"
        session.report.table([header, "relative error", "same largest effect"], lines)


def _distance_from_exact(database: Database, frame: pd.DataFrame) -> list[float]:
    """Asks `predict` about every mixture of a row's inputs with each background row's."""
    Granular("regressor", database).fit(frame)
    names = list(frame.columns.drop("target"))
    database.load("background", frame.sample(min(EXACT_BACKGROUND, len(frame)), random_state=1))
    database.load("asked", frame.sample(EXACT_ROWS, random_state=2).assign(n=range(EXACT_ROWS)))
    mixture = ", ".join(
        f'CASE WHEN mask & {1 << j} > 0 THEN a."{name}" ELSE b."{name}" END AS "{name}"'
        for j, name in enumerate(names)
    )
    masks = np.arange(2 ** len(names))
    means = database.run(f"""
        SELECT avg(granular.predict(model, mixed.*))
        FROM fitted, asked a, generate_series(0, {masks[-1]}) mask, background b,
             LATERAL (SELECT {mixture}) mixed
        GROUP BY n, mask ORDER BY n, mask""").fetchall()
    worth = np.reshape(means, (EXACT_ROWS, -1))
    exact = np.zeros((EXACT_ROWS, len(names)))
    for j in range(len(names)):
        for mask in masks[masks & (1 << j) == 0]:
            orders = len(names) * math.comb(len(names) - 1, int(mask).bit_count())
            exact[:, j] += (worth[:, mask | (1 << j)] - worth[:, mask]) / orders
    found = np.zeros_like(exact)
    for n, name, effect in database.run("""
        SELECT n, input, effect FROM fitted, asked a, granular.contributions(model, a.*)
        WHERE input IS NOT NULL"""):
        found[n, names.index(name)] = effect
    same_largest = np.abs(found).argmax(axis=1) == np.abs(exact).argmax(axis=1)
    return [float(np.linalg.norm(found - exact) / np.linalg.norm(exact)), same_largest.mean()]
