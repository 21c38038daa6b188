"""ten million rows: processor time on one core, and elapsed time with two processes"""

import time

import numpy as np

from ..calls import PLAIN_SUM, time_calls
from ..database import Database
from ..generated import SEED, Shape, create_table
from ..session import Session

CALLS = "fit_regressor|fit_classifier|fit_clusters|sketch_rows|predict|classify|assign|anomaly"
REPEATS = 3


def seconds_of(database: Database, query: str, workers: int) -> tuple[float, float]:
    """The leader's processor time, and the elapsed time."""
    database.set(max_parallel_workers_per_gather=workers)
    start = time.monotonic()
    return database.backend.seconds(lambda: database.run(query)), time.monotonic() - start


def run(session: Session) -> None:
    database, report = session.database, session.report
    shape = Shape(500_000 if session.quick else 10_000_000)
    print(f"GRANULAR_SEED={SEED}\n")
    seconds = time_calls(database, shape, CALLS)
    report.table(
        [str(shape), "s", "/ plain sum"],
        [[name, each, each / seconds[PLAIN_SUM]] for name, each in seconds.items()],
    )

    database.run("DROP TABLE t")
    create_table(database, "t", shape, extras=False)
    fit = "SELECT granular.fit_regressor(t, 'y') IS NULL FROM t"
    cases = [(f"SELECT {shape.plain_sum} FROM t", 0), (fit, 0), (fit, 1)]
    rounds = [[seconds_of(database, *case) for case in cases] for _ in range(REPEATS)]
    plain, one, two = np.min(rounds, axis=0).tolist()
    report.table(
        ["only the inputs and the target", "leader's processor s", "elapsed s"],
        [[PLAIN_SUM, *plain], ["fit_regressor", *one], ["fit_regressor, two processes", *two]],
    )
    if session.quick:
        print("The goals for speed apply to the full size only.")
        return
    report.at_most("fit over a plain sum", one[0] / plain[0], 2.5)
    report.at_least("fit, times as fast with two processes", one[1] / two[1], 1.7)
