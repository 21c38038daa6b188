"""The backend's peak memory, which counts what C++ allocates as well as the memory contexts."""

import re
import sys

import psycopg
import pytest
from support import Connection, connect, create_sales, value

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads the process status file")


def peak_megabytes(db: Connection) -> float:
    status = value(db, "SELECT pg_read_file('/proc/self/status')")
    (kilobytes,) = re.findall(r"VmHWM:\s+(\d+) kB", status)
    return int(kilobytes) / 1024


def growth(db: Connection, query: str, few: int, many: int) -> float:
    """How much more memory a new backend needs for `many` than for `few`."""
    with connect(db.info.dbname) as backend:
        backend.execute("SET jit = off; SET max_parallel_workers_per_gather = 0")
        backend.execute(query.format(few))
        before = peak_megabytes(backend)
        backend.execute(query.format(many))
        return peak_megabytes(backend) - before


def test_predictions_from_two_toasted_models(db: Connection) -> None:
    db.execute("""
        CREATE TABLE models AS
        SELECT granular.fit_regressor(t, 'y', '{"rules": 32}') AS model
        FROM (SELECT i AS x, 'k' || i % 3 AS kind, sin(i / 9.0) AS y
              FROM generate_series(1, 800) i) t
        GROUP BY x % 2""")
    toasted = (
        "SELECT pg_relation_size(reltoastrelid) > 0 FROM pg_class WHERE oid = 'models'::regclass"
    )
    assert value(db, toasted)
    query = """
        SELECT sum((SELECT sum(granular.predict(model, r)) FROM models))
        FROM (SELECT generate_series(1, {})::text AS x, 'k1' AS kind) r"""
    assert growth(db, query, 1000, 400_000) < 4


def test_a_fit_of_ever_more_rows(db: Connection) -> None:
    query = """
        SELECT granular.fit_regressor(t, 'y', '{{"rules": 1, "sample": 2000}}')
        FROM (SELECT i AS x, ARRAY[i, -i] AS v, 'row ' || i AS note, i AS y
              FROM (SELECT generate_series(1, {}) AS i) s) t"""
    assert growth(db, query, 50_000, 500_000) < 4


def test_many_small_groups(db: Connection) -> None:
    # At the rate of 200 MB for 50,000 groups.
    query = """
        SELECT count(model) FROM (
          SELECT granular.fit_regressor(t, 'y') AS model
          FROM (SELECT i AS x, i::float8 * i AS y FROM generate_series(0, 4 * {} - 1) i) t
          GROUP BY x / 4) m"""
    assert growth(db, query, 10, 5000) < 20


def test_failed_fits_leave_nothing_behind(db: Connection) -> None:
    create_sales(db, 1500)
    # This one fails late, with the sample and the table of features in memory.
    query = """
        SELECT granular.fit_regressor(s, 'price', '{"published": true, "max_rules": 1}')
        FROM sales s"""
    peaks = []
    for _ in range(60):
        with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="max_rules"):
            db.execute(query)
        peaks.append(peak_megabytes(db))
    assert peaks[-1] - peaks[9] < 2
