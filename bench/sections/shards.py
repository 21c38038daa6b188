"""three databases behind postgres_fdw: their sketches, beside pulling their rows; elapsed time"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ..database import Database
from ..generated import SEED, Shape, create_table
from ..session import Session

SHARDS = 3
SKETCH = """granular.sketch_rows(t, '{"task": "regressor", "target": "y"}')"""
PULLED = "SELECT granular.fit_regressor(t, 'y')::text FROM t"
SKETCHED = "SELECT granular.fit(granular.merge(sketch))::text FROM sketches"


@contextmanager
def new_database(admin: Database, name: str) -> Iterator[Database]:
    admin.run(f"CREATE DATABASE {name}")
    try:
        with Database(name) as database:
            database.run("CREATE EXTENSION granular")
            yield database
    finally:
        admin.run(f"DROP DATABASE {name} WITH (FORCE)")


def attach(coordinator: Database, name: str, schema: str) -> None:
    """Pulling gets its best case too: all shards at once, in large batches."""
    host, port = (coordinator.value(f"SHOW {item}") for item in ("unix_socket_directories", "port"))
    coordinator.run(f"""
        CREATE SERVER {name} FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '{host}',
            port '{port}', dbname '{name}', async_capable 'true', fetch_size '10000');
        CREATE USER MAPPING FOR CURRENT_USER SERVER {name}""")
    for table in ("t", "sketches"):
        coordinator.run(f"""CREATE FOREIGN TABLE {name}_{table} () INHERITS ({table}) SERVER {name}
            OPTIONS (schema_name '{schema}', table_name '{table}')""")


def timed(database: Database, query: str) -> tuple[float, str]:
    start = time.monotonic()
    model = database.value(query)
    return time.monotonic() - start, model


def run(session: Session) -> None:
    shape = Shape(100_000 if session.quick else 1_000_000)
    print(f"GRANULAR_SEED={SEED}\n")
    prefix = session.database.schema
    with ExitStack() as stack:
        coordinator = stack.enter_context(new_database(session.database, f"{prefix}_coordinator"))
        coordinator.run("CREATE EXTENSION postgres_fdw")
        coordinator.run("CREATE TABLE sketches (sketch granular.sketch)")
        create_table(coordinator, "t", Shape(0), extras=False)
        for number in range(SHARDS):
            name = f"{prefix}_shard{number}"
            shard = stack.enter_context(new_database(session.database, name))
            create_table(shard, "t", shape, part=number, extras=False)
            shard.run(f"CREATE VIEW sketches AS SELECT {SKETCH} AS sketch FROM t")
            attach(coordinator, name, shard.schema)
        pulling, pulled = min(timed(coordinator, PULLED) for _ in range(2))
        sketching, sketched = min(timed(coordinator, SKETCHED) for _ in range(3))

    session.report.table(
        [f"{SHARDS} shards of {shape}", "s"], [["pulling", pulling], ["sketching", sketching]]
    )
    session.report.goal("the two models are the same", pulled == sketched)
    if not session.quick:
        session.report.at_least("times as fast as pulling the rows", pulling / sketching, 5)
