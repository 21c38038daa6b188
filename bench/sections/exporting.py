"""predict beside its exports, in processor time on one core; fuzzylite has its rows in memory"""

import resource
import subprocess
import tempfile
from pathlib import Path

from ..learners import Granular
from ..session import Session
from ..tables import friedman

# Without a reach, each term is fuzzylite's own Gaussian, which it computes fastest.
WITHOUT_REACH = """jsonb_set(model::jsonb, '{features}',
    (SELECT jsonb_agg(f - 'reach') FROM jsonb_array_elements(model::jsonb -> 'features') f)
)::granular.model"""


def fuzzylite_seconds(engine: str, rows: str) -> float:
    """For one pass over the rows. The difference of two runs leaves out reading the files."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "rules.fll"), Path(folder, "rows.fld")]
        files[0].write_text(engine)
        files[1].write_text(rows)

        def seconds(passes: int) -> float:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            command = ["fuzzylite", "benchmark", *map(str, files), str(passes)]
            subprocess.run(command, check=True, capture_output=True)
            return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

        return (seconds(4) - seconds(1)) / 3


def run(session: Session) -> None:
    database, report = session.database, session.report
    rows = 200_000 if session.quick else 1_000_000
    few = rows // 50
    training = friedman(rows, seed=1)
    Granular("regressor", database).fit(training)
    rules = database.value("SELECT count(*) FROM fitted, granular.rules(model)")

    def export(kind: str, model: str = "model") -> str:
        return str(database.value(f"SELECT granular.export({model}, '{kind}') FROM fitted"))

    def query_seconds(query: str, repeats: int) -> float:
        return database.backend.seconds(lambda: database.run(query), repeats)

    predict = query_seconds("SELECT sum(granular.predict(model, t.*)) FROM fitted, training t", 3)
    total = " + ".join(training.columns.drop("target"))
    scan = query_seconds(f"SELECT sum({total}) FROM training", 3)
    by_sql = query_seconds(f"SELECT sum({export('sql')}) FROM training", 1)
    difference = database.value(
        f"SELECT max(abs(granular.predict(model, t.*) - {export('sql')}))"
        f" FROM fitted, (SELECT * FROM training LIMIT {few}) t"
    )
    inputs = database.run(f"SELECT {export('inputs')} FROM training LIMIT {few}")
    text = "".join(" ".join(map(repr, row)) + "\n" for (row,) in inputs)
    exported = fuzzylite_seconds(export("fll"), text) * rows / few
    gaussians = fuzzylite_seconds(export("fll", WITHOUT_REACH), text) * rows / few

    report.table(
        [f"Friedman, {rows:,} x 10, {rules} rules", "seconds", "/ predict"],
        [
            [name, seconds, seconds / predict]
            for name, seconds in [
                ("predict", predict),
                ("a plain sum of the inputs", scan),
                ("the exported SQL", by_sql),
                (f"fuzzylite, scaled up from {few:,} rows", exported),
                ("the same, with plain Gaussian terms", gaussians),
            ]
        ],
    )
    report.at_most("greatest difference of the SQL from predict", difference, 1e-9)
    report.at_least("predict, times as fast as fuzzylite on the export", exported / predict, 10)
    report.at_least("the same, with plain Gaussian terms", gaussians / predict, 10)
