"""false alerts of the evolving learner on healthy streams, and the planted faults it catches"""

import numpy as np

from .. import evolving_streams as streams
from ..evolving_scores import backtest, generators
from ..session import Session

COLUMN_COUNTS = [1, 2, 10, 50]
# In these, healthy values lie 8 standard deviations out too.
LONG_TAILED = ["exponential", "log-normal", "Student's t, 3 degrees"]
LAWS = ["normal", "uniform", "correlated", "three states", "a state of 3%", "one spiky column"]


def healthy_streams(session: Session, length: int) -> None:
    (random,) = generators(1)
    rows, rates, shares = [], [], []
    for law in LAWS + LONG_TAILED:
        cells = []
        for columns in COLUMN_COUNTS:
            x = streams.healthy(random, law, length, columns)
            spiky = columns if law in LONG_TAILED else int(law == "one spiky column")
            faults = np.arange(250, length if spiky < columns else 0, 250)
            places = faults, random.integers(spiky, columns, size=len(faults))
            x[places] = 8 + 40 * np.round(x[places] / 40)
            is_alert = backtest(session.database, x)["anomaly"].to_numpy(float) > 3
            rates.append(1000 * np.delete(is_alert, faults).mean())
            cells.append(f"{rates[-1]:.2f}")
            if len(faults):
                shares.append(is_alert[faults].mean())
                cells[-1] += f", {shares[-1]:.0%}"
        rows.append([law, *cells])
    header = ["false alerts in 1,000; 8 sigmas caught", *(f"{n} columns" for n in COLUMN_COUNTS)]
    session.report.table(header, rows)
    session.report.at_most("false alerts in 1,000 rows, at worst", max(rates), 1)
    session.report.at_least("share of 8-sigma readings caught", float(np.mean(shares)), 0.95)


def wild_rows(session: Session, length: int) -> None:
    (random,) = generators(1)
    faults = {
        "100 to a billion sigmas": random.choice([-1, 1], length)
        * 10 ** random.uniform(2, 9, length),
        "20 to 60 sigmas": random.uniform(20, 60, length),
        "always 9999": np.full(length, 9999),
    }
    rows = []
    for name, values in faults.items():
        cells = []
        for columns in COLUMN_COUNTS[:-1]:
            x = streams.healthy(random, "normal", length, columns)
            wild = np.flatnonzero(random.random(length) < 0.01)
            x[wild, random.integers(columns, size=len(wild))] = values[wild]
            scores = backtest(session.database, x)["anomaly"].iloc[wild].dropna()
            cells.append(f"{np.mean(scores > 3):.0%}")
        rows.append([name, *cells])
    header = ["1 row in 100 is wild: caught", *(f"{n} columns" for n in COLUMN_COUNTS[:-1])]
    session.report.table(header, rows)


def run(session: Session) -> None:
    for part in [healthy_streams, wild_rows]:
        part(session, 5000 if session.quick else 20_000)
        print()
