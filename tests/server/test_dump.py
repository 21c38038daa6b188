"""Models, and what users build on them, survive a dump and restore."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from support import Connection, connect, create_sales

QUERIES = [
    "SELECT town, model FROM models ORDER BY town",
    "SELECT * FROM estimates ORDER BY id",
    "SELECT * FROM fresh",
    "SELECT * FROM wording ORDER BY town, rule_id",
    "SELECT * FROM quotes",
]


def test_dump_and_restore(db: Connection, new_database: Callable[..., str], tmp_path: Path) -> None:
    create_sales(db, 300)
    db.execute("""
        CREATE TABLE models AS
          SELECT town, granular.fit_regressor(s, 'price', '{"rules": 3}') AS model
          FROM sales s GROUP BY town;
        CREATE VIEW estimates AS
          SELECT id, granular.predict(model, s), granular.anomaly(model, s)
          FROM sales s JOIN models USING (town);
        CREATE VIEW fresh AS SELECT granular.fit_classifier(s, 'band', '{"rules": 1}') FROM sales s;
        CREATE MATERIALIZED VIEW wording AS SELECT town, r.* FROM models, granular.rules(model) r;
        CREATE TABLE quotes (x int, estimate float8 GENERATED ALWAYS AS (granular.predict(
          '{"format": 1, "task": "regressor", "inputs": [{"name": "x"}], "target": {"name": "y"},
            "rules": [{"lines": [{"slopes": [0.1]}]}]}', ROW(x))) STORED);
        INSERT INTO quotes VALUES (3);
    """)
    dump = tmp_path / "dump"
    restored = new_database()
    subprocess.run(["pg_dump", "--format=custom", "--file", dump, db.info.dbname], check=True)
    subprocess.run(["pg_restore", "--exit-on-error", "-j", "4", "-d", restored, dump], check=True)
    with connect(restored) as copy:
        for query in QUERIES:
            assert copy.execute(query).fetchall() == db.execute(query).fetchall()
