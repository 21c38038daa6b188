"""what a stream costs a bulk load, in time and in memory"""

import tempfile
from pathlib import Path
from statistics import median

from ..database import Database
from ..session import Session
from ..stream_feeds import readings

COPY_INPUTS = [f"x{number}" for number in range(1, 11)]


def run(session: Session) -> None:
    for measure in (measure_copy, measure_memory):
        measure(session)
        print()


def wide_rows(rows: int) -> str:
    values = readings(len(COPY_INPUTS), "i % 3")
    return f"SELECT i, {values} FROM (SELECT generate_series(1, {rows}) i) series"


def create_wide(database: Database, table: str, streamed: bool) -> None:
    columns = ", ".join(f"{name} float8" for name in COPY_INPUTS)
    database.run(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} (id bigint, {columns})")
    if streamed:
        database.run("SELECT granular.create_stream('wide', %s, row_key => '{id}')", table)


def measure_copy(session: Session) -> None:
    database, report = session.database, session.report
    rows = 200_000 if session.quick else 1_000_000

    def seconds(query: str) -> float:
        return database.backend.seconds(lambda: database.run(query))

    def copy(streamed: bool) -> float:
        create_wide(database, "wide", streamed)
        return seconds(f"COPY wide FROM '{file}' (FORMAT csv)")

    with tempfile.TemporaryDirectory() as folder:
        # The server, which may run as another user, writes and reads the file itself.
        Path(folder).chmod(0o777)
        file = Path(folder) / "rows.csv"
        database.run(f"COPY ({wide_rows(rows)}) TO '{file}' (FORMAT csv)")
        runs = [
            (copy(False), seconds("SELECT granular.evolve(w) IS NULL FROM wide w"), copy(True))
            for _ in range(3)
        ]
    plain, evolve, streamed = (median(column) for column in zip(*runs, strict=True))
    ratio = median(own / (alone + learning) for alone, learning, own in runs)
    report.table(
        [f"{rows:,} rows of 10 inputs", "processor s"],
        [["COPY", plain], ["evolve", evolve], ["COPY with a stream", streamed]],
    )
    report.at_most("COPY with a stream / (COPY + evolve)", ratio, 1.3)
    database.run("DROP TABLE wide")


def measure_memory(session: Session) -> None:
    sizes = [200_000, 1_000_000] if session.quick else [1_000_000, 10_000_000]

    def peak(rows: int) -> float:
        with Database() as database:
            create_wide(database, "wide", streamed=True)
            query = f"INSERT INTO wide {wide_rows(rows)}"
            return database.backend.peak_megabytes(lambda: database.run(query))

    peaks = [peak(size) for size in sizes]
    session.report.table(["rows in one statement", "peak MB"], list(zip(sizes, peaks, strict=True)))
    growth = 1e6 * (peaks[1] - peaks[0]) / (sizes[1] - sizes[0])
    session.report.at_most("growth, bytes a row, with PostgreSQL's trigger queue", growth, 16)
