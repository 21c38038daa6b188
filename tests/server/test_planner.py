"""Asking reads a row's columns in place. sql/row_forms.sql shows that the answers are the same."""

import pytest
from support import Connection, create_sales, plan_of, value


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        ("predict", ""),
        ("classify", ""),
        ("probability", ", 'small'"),
        ("probabilities", ""),
        ("anomaly", ""),
    ],
)
def test_no_row_is_built(db: Connection, function: str, arguments: str) -> None:
    create_sales(db, 1)
    db.execute("CREATE TABLE m (model granular.model)")
    plan = plan_of(db, f"SELECT granular.{function}(model, s{arguments}) FROM m, sales s")
    assert f"granular._{function}(" in plan
    assert "s.*" not in plan


def test_an_unused_toasted_column_is_not_fetched(db: Connection) -> None:
    db.execute("""
        CREATE TABLE t (x int, y int, scan text);
        ALTER TABLE t ALTER scan SET STORAGE external;
        INSERT INTO t SELECT i, 2 * i, repeat('a', 20000) FROM generate_series(1, 50) i;
        CREATE TABLE m AS
          SELECT granular.fit_regressor(r, 'y') AS model FROM (SELECT x, y FROM t) r;
    """)
    fetched = (
        "SELECT pg_stat_get_xact_blocks_fetched(reltoastrelid) FROM pg_class WHERE relname = 't'"
    )
    with db.transaction():
        before = value(db, fetched)
        assert value(db, "SELECT count(granular.predict(model, t)) FROM m, t") == 50
        assert value(db, fetched) == before
        db.execute("SELECT max(md5(scan)) FROM t")
        assert value(db, fetched) > before
