"""Every SQL function as a query on the table `t`, and their times on tables of several shapes.

GRANULAR_CALLS is a regular expression that chooses among the calls by name.
"""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .database import Database
from .generated import SEED, Shape, create_table
from .session import Session

# A call is repeated until it has had this long, and its best time counts.
ENOUGH_SECONDS = 0.3
MOST_REPEATS = 5
PLAIN_SUM = "plain sum"


@dataclass(frozen=True)
class Call:
    name: str
    query: str
    model: str | None = None  # the stored value that it needs, in a table of that name


def _options(**options: object) -> str:
    return f"'{json.dumps(options)}'"


def learners(shape: Shape) -> dict[str, tuple[str, str]]:
    """For each stored value, the name of the call that makes it, and its aggregate."""
    x = shape.inputs
    numbers = [name for name in x if name not in shape.categories]

    def fit(task: str, target: str, **options: object) -> str:
        return f"granular.fit_{task}(t, '{target}', {_options(inputs=x, **options)})"

    sketch = _options(task="regressor", target="y", inputs=x)
    return {
        "regressor": ("fit_regressor", fit("regressor", "y")),
        "it2": ("fit_regressor, coverage", fit("regressor", "y", coverage=0.9)),
        "gt2": ("fit_regressor, gt2_constant", fit("regressor", "y", method="gt2_constant")),
        "classifier": ("fit_classifier", fit("classifier", "label")),
        "label_sets": ("fit_classifier, coverage", fit("classifier", "label", coverage=0.9)),
        "clusters": ("fit_clusters", f"granular.fit_clusters(t, {_options(inputs=x)})"),
        "evolving": ("evolve", f"granular.evolve(t, {_options(inputs=numbers)})"),
        "sketch": ("sketch_rows", f"granular.sketch_rows(t, {sketch})"),
    }


# Name, the model, and the call.
SCALARS = [
    ("predict", "regressor", "predict(model, t)"),
    ("predict_interval", "it2", "predict_interval(model, t)"),
    ("predict_interval, gt2_constant", "gt2", "predict_interval(model, t)"),
    ("classify", "classifier", "classify(model, t)"),
    ("probability", "classifier", "probability(model, t, 'red')"),
    ("plausible_labels", "label_sets", "plausible_labels(model, t)"),
    ("assign", "clusters", "assign(model, t)"),
    ("assign, evolving", "evolving", "assign(model, t)"),
    ("anomaly", "regressor", "anomaly(model, t)"),
    ("anomaly, evolving", "evolving", "anomaly(model, t)"),
]
SETS = [
    ("probabilities", "classifier", "probabilities(model, t)"),
    ("memberships", "clusters", "memberships(model, t)"),
    ("explain", "regressor", "explain(model, t)"),
    ("contributions", "regressor", "contributions(model, t)"),
]
READERS = [
    ("rules", "regressor", "rules(model)"),
    ("clusters", "clusters", "clusters(model)"),
    ("summary", "regressor", "summary(model)"),
    ("curves", "regressor", "curves(model)"),
    ("plot", "regressor", "plot(model)"),
    ("plot, two inputs", "regressor", "plot(model, 'x1', 'x2')"),
    ("report", "regressor", "report(model)"),
    *((f"export, {to}", "regressor", f"export(model, '{to}')") for to in ("sql", "fll")),
    # FIS refuses a regressor whose estimates reach a floor or a cap.
    ("export, fis", "classifier", "export(model, 'fis')"),
]


def all_calls(shape: Shape) -> list[Call]:
    numbers = _options(inputs=[x for x in shape.inputs if x not in shape.categories])
    return [
        Call(PLAIN_SUM, f"SELECT {shape.plain_sum} FROM t"),
        *(Call(name, _store(table, call)) for table, (name, call) in learners(shape).items()),
        Call(
            "merge, 10 sketches",
            "SELECT pg_column_size(granular.merge(model)) FROM sketch, generate_series(1, 10)",
            "sketch",
        ),
        Call("fit", "SELECT granular.fit(model) IS NULL FROM sketch", "sketch"),
        Call(
            "evolve_from",
            "SELECT granular.evolve_from(model, ARRAY(SELECT t FROM t)) IS NULL FROM evolving",
            "evolving",
        ),
        Call(
            "backtest",
            f"SELECT count(v) FROM (SELECT granular.backtest(t, {numbers}) OVER () v FROM t) s",
        ),
        *(
            Call(name, f"SELECT count(granular.{call}) FROM {model}, t", model)
            for name, model, call in SCALARS
        ),
        *(
            Call(name, f"SELECT count(*) FROM {model}, t, granular.{call}", model)
            for name, model, call in SETS
        ),
        *(
            Call(f"evaluate, {model}", f"SELECT granular.evaluate(model, t) FROM {model}, t", model)
            for model in ("regressor", "classifier", "clusters")
        ),
        *(
            Call(name, f"SELECT count(r) FROM {model}, granular.{call} r", model)
            for name, model, call in READERS
        ),
        Call(
            "model to text and back",
            "SELECT model::text::granular.model IS NULL FROM regressor",
            "regressor",
        ),
    ]


def _store(table: str, aggregate: str) -> str:
    return f"DELETE FROM {table}; INSERT INTO {table} SELECT {aggregate} FROM t"


def create_stores(database: Database, shape: Shape) -> None:
    for table in learners(shape):
        kind = "sketch" if table == "sketch" else "model"
        database.run(f"DROP TABLE IF EXISTS {table}")
        database.run(f"CREATE UNLOGGED TABLE {table} (model granular.{kind})")


def is_chosen(name: str) -> bool:
    return name == PLAIN_SUM or bool(re.search(os.environ.get("GRANULAR_CALLS", ""), name))


def best_seconds(database: Database, query: str) -> float:
    times: list[float] = []
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_REPEATS:
        times.append(database.backend.seconds(lambda: database.run(query)))
    return min(times)


def ensure_model(database: Database, shape: Shape, table: str) -> None:
    if not database.value(f"SELECT count(*) FROM {table}"):
        database.run(_store(table, learners(shape)[table][1]))
    database.run(f"VACUUM ANALYZE {table}")


def time_calls(database: Database, shape: Shape, names: str) -> dict[str, float]:
    """The seconds of each call whose whole name matches `names`, on a new table."""
    create_table(database, "t", shape)
    create_stores(database, shape)
    seconds = {}
    for call in all_calls(shape):
        if is_chosen(call.name) and re.fullmatch(f"{PLAIN_SUM}|{names}", call.name):
            if call.model:
                ensure_model(database, shape, call.model)
            seconds[call.name] = best_seconds(database, call.query)
    return seconds


def report_matrix(session: Session, columns: Sequence[tuple[Shape, str]]) -> None:
    """A column for each shape, with the milliseconds of the calls named beside it."""
    print(f"GRANULAR_SEED={SEED}\n")
    times = [time_calls(session.database, shape, names) for shape, names in columns]
    names = [call.name for call in all_calls(columns[0][0])]
    session.report.table(
        ["ms", *(str(shape) for shape, _ in columns)],
        [
            [name, *(1000 * each[name] if name in each else None for each in times)]
            for name in names
            if any(name in each for each in times)
        ],
    )
