"""peak private memory of a new backend, without shared buffers"""

from ..database import Database
from ..session import Session

ROWS_PER_GROUP = 10
# How far the peak may grow over the sizes and still count as flat.
FLAT = 1.1


def generated_rows(count: int) -> str:
    """A subquery of ten inputs and a target. It streams, so that it holds no memory itself."""
    inputs = ", ".join(f"random() AS x{number}" for number in range(1, 11))
    return f"""(SELECT *, 10 * sin(pi() * x1 * x2) + 5 * x3 + random() AS target
        FROM (SELECT {inputs} FROM (SELECT generate_series(1, {count})) series) inputs)"""


def peak(query: str, **settings: object) -> float:
    with Database() as database:
        database.set(**settings)
        database.run("SELECT setseed(0)")
        return database.backend.peak_megabytes(lambda: database.run(query))


def run(session: Session) -> None:
    measure_rows(session)
    print()
    measure_groups(session)


def measure_rows(session: Session) -> None:
    sizes = [100_000, 1_000_000] if session.quick else [100_000, 1_000_000, 10_000_000]
    fit = "granular.fit_regressor(t.*, 'target') IS NULL"
    peaks = [peak(f"SELECT {fit} FROM {generated_rows(size)} t") for size in sizes]
    plain = peak(f"SELECT sum(target) FROM {generated_rows(sizes[0])} t")
    session.report.table(
        ["rows of 10 inputs", "peak MB", "/ fewest rows"],
        [
            *([size, mb, mb / peaks[0]] for size, mb in zip(sizes, peaks, strict=True)),
            ["a plain sum", plain, None],
        ],
    )
    growth = max(peaks) / peaks[0]
    session.report.at_most(f"growth from {sizes[0]:,} to {sizes[-1]:,} rows", growth, FLAT)


def measure_groups(session: Session) -> None:
    groups = 2_000 if session.quick else 50_000
    # The groups are interleaved, so that a hashed plan has all of them open at once.
    session.database.run(
        f"""CREATE UNLOGGED TABLE grouped AS
        SELECT row_number() OVER () % {groups} AS group_id, x1, x2, x3, target
        FROM {generated_rows(groups * ROWS_PER_GROUP)} t;
        ANALYZE grouped"""
    )
    query = f"""SELECT count(model) FROM (
        SELECT granular.fit_regressor(t.*, 'target') AS model
        FROM {session.database.schema}.grouped t GROUP BY group_id) models"""
    peaks = {"sorted": peak(query, enable_hashagg="off"), "hashed": peak(query, enable_sort="off")}
    session.report.table([f"{groups:,} groups of {ROWS_PER_GROUP}", "peak MB"], list(peaks.items()))
    session.report.at_most(f"MB for {groups:,} small groups", max(peaks.values()), 200)
