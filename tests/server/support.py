"""Small tools that the server tests share."""

from collections.abc import Sequence
from typing import Any

import psycopg

Connection = psycopg.Connection[tuple[Any, ...]]


def connect(database: str) -> Connection:
    return psycopg.connect(dbname=database, autocommit=True, client_encoding="UTF8")


def value(db: Connection, query: str, parameters: Sequence[Any] | None = None) -> Any:
    """The one value that the query returns."""
    ((result,),) = db.execute(query, parameters).fetchall()
    return result


def create_sales(db: Connection, rows: int) -> None:
    """A table `sales` with every kind of input, and the targets `price` and `band`."""
    db.execute("SELECT setseed(0.5)")
    db.execute(f"""
        CREATE TABLE sales AS
        SELECT id, nullif(round(area), 50) AS area, town, date '2020-01-01' + id % 900 AS sold_on,
               ARRAY[id % 3, id % 7] AS rooms, 1 + id % 4 AS copies,
               abs(area - 80) + 20 * length(town) + random() AS price,
               CASE WHEN id % 500 = 0 THEN 'rare' WHEN area < 90 THEN 'small' ELSE 'large' END band
        FROM (SELECT id, 40 + 100 * random() AS area,
                     (ARRAY['Ely', 'York', 'Leeds'])[1 + id % 11 % 3] AS town
              FROM generate_series(1, {rows}) id) s
    """)
    db.execute("ANALYZE sales")


def force_workers(db: Connection, table: str, workers: int) -> None:
    db.execute(f"""
        ALTER TABLE {table} SET (parallel_workers = {workers});
        SET max_parallel_workers_per_gather = {workers};
        SET parallel_setup_cost = 0;
        SET parallel_tuple_cost = 0;
        SET min_parallel_table_scan_size = 0;
    """)


def plan_of(db: Connection, query: str, options: str = "VERBOSE") -> str:
    return "\n".join(line for (line,) in db.execute(f"EXPLAIN ({options}) {query}"))
