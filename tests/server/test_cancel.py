"""A long fit stops when it is told to, and the session goes on."""

import time

import psycopg
import pytest
from support import Connection, value

# Each of these would learn for far longer than the test waits.
FITS = {
    "wide": (800, 3000, """fit_regressor(t, 'y', '{"rules": 256}')"""),
    "many labels": (20, 5000, """fit_classifier(t, 'label', '{"rules": 64}')"""),
    "published": (
        100,
        16000,
        """fit_regressor(t, 'y', '{"published": true, "radius": 99, "sample": 16000}')""",
    ),
}


def create_noise(db: Connection, columns: int, rows: int) -> None:
    db.execute("SELECT setseed(0.5)")
    db.execute(f"""
        CREATE TABLE t AS
        SELECT ARRAY(SELECT random() + 0 * i FROM generate_series(1, {columns})) AS v,
               random() AS y, i % 250 AS label
        FROM generate_series(1, {rows}) i""")


@pytest.mark.parametrize("name", FITS)
def test_a_timeout_stops_a_fit(db: Connection, name: str) -> None:
    columns, rows, fit = FITS[name]
    create_noise(db, columns, rows)
    for milliseconds in [20, 500]:
        db.execute(f"SET statement_timeout = {milliseconds}")
        start = time.monotonic()
        with pytest.raises(psycopg.errors.QueryCanceled):
            db.execute(f"SELECT granular.{fit} FROM t")
        assert time.monotonic() - start < 2.5
    db.execute("RESET statement_timeout")
    model = value(db, "SELECT granular.fit_regressor(r, 'y') FROM (SELECT 1 AS x, 7 AS y) r")
    assert value(db, "SELECT granular.predict(%s, ROW(1))", [model]) == 7
