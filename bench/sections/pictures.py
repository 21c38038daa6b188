"""curves, plot and report, on usual models and on the largest that the limits allow"""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ..session import Session
from ..tables import friedman

CALLS = {
    "plot(m)": "length(granular.plot(model)) FROM drawn",
    "plot(m, a)": "length(granular.plot(model, 'x1')) FROM drawn",
    "plot(m, a, b)": "length(granular.plot(model, 'x1', 'x2')) FROM drawn",
    "report(m)": "length(granular.report(model)) FROM drawn",
    "curves(m, 4)": "count(*) FROM drawn, granular.curves(model, 4)",
}
FITS = {
    "1 rule, 10 inputs": """fit_regressor(t, 'target', '{"rules": 1}')""",
    "32 rules with ranges, 10 inputs": (
        """fit_regressor(t, 'target', '{"rules": 32, "coverage": 0.9}')"""
    ),
    "8 clusters, 11 inputs": """fit_clusters(t, '{"clusters": 8}')""",
    "evolving, 11 inputs": "evolve(t)",
}


def run(session: Session) -> None:
    database = session.database
    database.load("samples", friedman(3000, seed=0))
    rows = []
    for name, fit in FITS.items():
        rows.append(measure(session, name, f"granular.{fit} AS model FROM samples t"))
    for name, model in largest_models(20 if session.quick else 1950):
        rows.append(measure(session, name, "%s::granular.model AS model", json.dumps(model)))
    session.report.table(["model", *CALLS, "largest text, kB"], rows)
    print("Milliseconds of processor time, with the model already decoded.\n")


def measure(session: Session, name: str, model: str, *parameters: object) -> list[object]:
    database = session.database
    database.run("DROP TABLE IF EXISTS drawn")
    database.run(f"CREATE TABLE drawn AS SELECT {model}", *parameters)
    sizes = [database.value(f"SELECT {call}") for call in CALLS.values() if "length" in call]
    times = [
        1000 * database.backend.seconds(partial(database.run, f"SELECT {call}"))
        for call in CALLS.values()
    ]
    return [name, *times, max(sizes) // 1000]


def largest_models(inputs: int) -> Iterator[tuple[str, dict[str, Any]]]:
    centers = np.random.default_rng(0).integers(0, 20, (256, inputs)).tolist()
    base = {
        "format": 1,
        "task": "regressor",
        "inputs": [{"name": f"x{j + 1}"} for j in range(inputs)],
        "target": {"name": "y"},
    }
    rules = [
        {
            "terms": [{"feature": j, "center": c, "sigma": 3} for j, c in enumerate(row)],
            "lines": [{"slopes": row}],
        }
        for row in centers
    ]
    yield f"256 rules, {inputs:,} inputs", base | {"rules": rules}
    rules = [
        {
            "terms": [{"feature": j, "center": [c, c], "sigma": [3, 3]} for j, c in enumerate(row)],
            "intercept": [row[0], row[0] + 1],
        }
        for row in centers
    ]
    type2 = {"secondary": "constant", "rules": rules}
    yield f"256 general type-2 rules, {inputs:,} inputs", base | {"type2": type2}
