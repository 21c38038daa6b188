"""the model from the same rows, in other orders and with parallel workers"""

import re

import numpy as np
import pandas as pd

from ..database import Database
from ..session import Session
from ..tables import friedman

WORKERS = [1, 2, 4]
FREE_PARALLELISM = {
    "parallel_setup_cost": 0,
    "parallel_tuple_cost": 0,
    "min_parallel_table_scan_size": 0,
}


def mixed_table(rows: int, task: str) -> pd.DataFrame:
    """More rows than the sample keeps, with a category, gaps, duplicates and an uncommon label."""
    frame = friedman(rows, seed=3)
    frame["x9"] = np.where(frame.x9 < 0.1, np.nan, frame.x9)
    frame["x10"] = np.where(frame.x5 + frame.x10 < 1, "near", "far")
    if task == "classifier":
        frame["target"] = np.select([frame.target < 14, frame.target < 25], ["low", "high"], "top")
    return pd.concat([frame, frame.head(rows // 20)])


def fit(database: Database, task: str, workers: int = 0) -> tuple[str, int]:
    """The model's digest, and how many workers learned a part of it."""
    database.set(max_parallel_workers_per_gather=workers, **FREE_PARALLELISM)
    database.run(f"ALTER TABLE training SET (parallel_workers = {workers})")
    lines = database.run(
        f"""EXPLAIN (ANALYZE, TIMING OFF) CREATE TABLE fitted AS
        SELECT granular.fit_{task}(t.*, 'target') AS model FROM training t"""
    )
    plan = "\n".join(line for (line,) in lines)
    launched = re.search(r"Workers Launched: (\d+).*Partial Aggregate", plan, re.DOTALL)
    digest = database.value("SELECT left(md5(model::text), 12) FROM fitted")
    database.run("DROP TABLE fitted")
    return digest, int(launched[1]) if launched else 0


def run(session: Session) -> None:
    database = session.database
    for task in ("regressor", "classifier"):
        frame = mixed_table(100_000 if session.quick else 400_000, task)
        orders = {
            "as made": frame,
            "sorted by target": frame.sort_values("target"),
            "shuffled": frame.sample(frac=1, random_state=0),
        }
        rows = []
        for order, ordered in orders.items():
            database.load("training", ordered)
            rows.append((order, *fit(database, task)))
        parallel = [("shuffled", *fit(database, task, workers)) for workers in WORKERS]
        rows += parallel
        session.report.table([f"{task}, {len(frame):,} rows", "model digest", "workers"], rows)
        session.report.at_most(f"different {task}s", len({digest for _, digest, _ in rows}), 1)
        session.report.goal(
            f"the parallel {task}s had their workers", [row[2] for row in parallel] == WORKERS
        )
        print()
