"""Workers change nothing but the speed."""

import re

import pytest
from support import Connection, create_sales, force_workers, plan_of, value

FITS = [
    """granular.fit_regressor(s, 'price', '{"max_rules": 2}')""",
    """granular.fit_regressor(s, 'price', '{"max_rules": 2, "sample": 300, "weight": "copies"}')""",
    """granular.fit_classifier(s, 'band', '{"max_rules": 2, "sample": 300}')""",
    """granular.fit_regressor(s, 'price', '{"max_rules": 1, "sample": 300, "coverage": 0.9}')""",
    """granular.fit_regressor(s, 'price',
         '{"published": true, "sample": 200, "inputs": ["sold_on", "rooms"]}')""",
]


def assert_workers_ran(db: Connection, query: str, node: str) -> None:
    plan = plan_of(db, query, "ANALYZE, VERBOSE")
    assert node in plan
    assert re.search(r"Worker \d+: +actual .* rows=[1-9]", plan), plan


@pytest.mark.parametrize("grouping", ["", "GROUP BY town ORDER BY town"])
def test_any_number_of_workers_gives_the_same_models(db: Connection, grouping: str) -> None:
    create_sales(db, 6000)
    query = f"SELECT {', '.join(FITS)} FROM sales s {grouping}"
    force_workers(db, "sales", 0)
    serial = db.execute(query).fetchall()
    for workers, leader in [(2, "on"), (3, "off")]:
        force_workers(db, "sales", workers)
        db.execute(f"SET parallel_leader_participation = {leader}")
        assert db.execute(query).fetchall() == serial
    assert_workers_ran(db, query, "Partial")


def test_row_order_does_not_matter(db: Connection) -> None:
    create_sales(db, 2000)
    select = f"SELECT {', '.join(FITS)}"
    forward = db.execute(f"{select} FROM (TABLE sales ORDER BY id) s").fetchall()
    assert db.execute(f"{select} FROM (TABLE sales ORDER BY price DESC) s").fetchall() == forward


def test_workers_that_find_no_row(db: Connection) -> None:
    create_sales(db, 3000)
    query = f"SELECT {FITS[0]} FROM sales s WHERE id < %s"
    serial = value(db, query, [5])
    force_workers(db, "sales", 3)
    assert value(db, query, [5]) == serial
    assert value(db, query, [0]) is None


def test_workers_give_the_same_answers(db: Connection) -> None:
    create_sales(db, 3000)
    db.execute(f"CREATE TABLE m AS SELECT {FITS[0]} AS prices, {FITS[2]} AS bands FROM sales s")
    query = """
        SELECT id, granular.predict((SELECT prices FROM m), s),
               granular.anomaly((SELECT prices FROM m), s),
               granular.classify((SELECT bands FROM m), s)
        FROM sales s"""
    serial = sorted(db.execute(query))
    force_workers(db, "sales", 2)
    db.execute("SET parallel_leader_participation = off")
    assert sorted(db.execute(query)) == serial
    assert_workers_ran(db, query, "Gather")
