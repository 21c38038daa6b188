"""Evolving models under a timeout, and the memory that they take."""

import time

import psycopg
import pytest
from support import Connection, value
from test_memory import growth

# One row of these costs about a millisecond once the granules have piled up.
SLOW_OPTIONS = """'{"published": true, "rho": 0}'"""
SLOW_QUERIES = {
    "evolve": f"SELECT granular.evolve(t, {SLOW_OPTIONS}) FROM t",
    "backtest": f"SELECT granular.backtest(t, {SLOW_OPTIONS}) OVER () FROM t",
    "evolve_from": "SELECT granular.evolve_from(model, ARRAY(SELECT t FROM t)) FROM m",
}


@pytest.mark.parametrize("name", SLOW_QUERIES)
def test_a_timeout_stops_learning(db: Connection, name: str) -> None:
    columns = ", ".join(f"random() AS x{j}" for j in range(200))
    db.execute(f"""
        CREATE TABLE t AS SELECT {columns} FROM generate_series(1, 20000);
        CREATE TABLE m AS
        SELECT granular.evolve(r, {SLOW_OPTIONS}) AS model FROM (SELECT * FROM t LIMIT 1) r;
        SET statement_timeout = 500""")
    start = time.monotonic()
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.execute(SLOW_QUERIES[name])
    assert time.monotonic() - start < 2.5
    db.execute("RESET statement_timeout")
    assert value(db, "SELECT granular.summary(model) -> 'rows_seen' FROM m") == 1


ROWS = "(SELECT i, i % 7 AS a, (i % 3)::numeric AS y FROM generate_series(1, {}) i) r"
OPTIONS = """'{{"label": "y"}}'"""


@pytest.mark.parametrize(
    ("call", "few", "many"),
    [
        (f"granular.evolve(r, {OPTIONS}) v FROM {ROWS}", 100_000, 500_000),
        (f"granular.backtest(r, {OPTIONS}) OVER () v FROM {ROWS}", 100_000, 500_000),
        (f"granular.backtest(r) OVER (PARTITION BY i) v FROM {ROWS}", 50_000, 150_000),
        (f"granular.evolve(r) v FROM {ROWS} GROUP BY i", 5000, 25_000),
    ],
    ids=["rows", "backtest rows", "partitions", "groups"],
)
def test_memory_does_not_grow(db: Connection, call: str, few: int, many: int) -> None:
    # The planner must not sort its way out of keeping a model for each group.
    query = f"SET enable_sort = off; SELECT count(v) FROM (SELECT {call}) s"
    assert growth(db, query, few, many) < 10
