"""rows a second of the evolving learner on one core, beside river's DBSTREAM"""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import evolving_peers as peers
from ..process import Process
from ..session import Session


def run(session: Session) -> None:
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

        sample = np.array(database.run("SELECT * FROM rows LIMIT 10000").fetchall())[:, 1:]
        calls = ["evolve(r)", "evolve(r ORDER BY id)", "backtest(r) OVER (ORDER BY id)"]
        rows.append([name, *map(rate, calls), dbstream_rate(sample)])
    header = ["rows a second, 10 columns", "evolve", "with ORDER BY", "backtest", "DBSTREAM"]
    session.report.table(header, rows)
    for name, own, _, _, peer in rows:
        session.report.at_least(f"evolve on {name}, millions of rows a second", own / 1e6, 2)
        session.report.at_least(f"evolve on {name}, times as fast as DBSTREAM", own / peer, 10)


def dbstream_rate(x: NDArray[Any]) -> float:
    """With a radius as wide as a blob, which leaves it few micro-clusters to search."""
    rows, learner = peers.records(x), peers.dbstream(x.shape[1], radius=1.2)
    return len(rows) / Process(os.getpid()).seconds(lambda: list(map(learner.learn_one, rows)))
