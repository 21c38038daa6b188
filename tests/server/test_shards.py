"""Three servers, set up by the statements of docs/shards.md, and this one as their coordinator."""

import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from stream_support import Cluster, wait_until
from support import Connection, connect, force_workers, plan_of, value

PAGE = (Path(__file__).parents[2] / "docs/shards.md").read_text(encoding="utf-8")
SHARD_VIEW, COORDINATOR, ADD_SHARD, FIT, PARALLEL_VIEW = re.findall(
    r"^```pgsql\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE
)
ROWS = 1800
# The shards agree on nothing but the names and the values.
ENCODINGS = ["UTF8", "LATIN1", "WIN1252"]
WEATHER_TYPES = ["text", "weather", "varchar(9)"]
KM_TYPES = ["float8", "numeric", "int"]


def create_trips(db: Connection, condition: str, shard: int = 0) -> None:
    db.execute(f"""
        CREATE TYPE weather AS ENUM ('grêle', 'rain', 'dry');
        CREATE TABLE trips AS
        SELECT id, km::{KM_TYPES[shard]}, date '2024-01-01' + id % 50 AS day,
               (ARRAY['dry', 'rain', 'grêle'])[1 + id % 11 % 3]::{WEATHER_TYPES[shard]} AS weather,
               km * (1 + id % 11 % 3) + id % 5 AS minutes
        FROM (SELECT id, id * 7919 % 101 AS km FROM generate_series(1, {ROWS}) id) s
        WHERE {condition}""")


@pytest.fixture(scope="module")
def shards() -> Iterator[list[Connection]]:
    clusters = [Cluster() for _ in ENCODINGS]

    def start(number: int) -> Connection:
        cluster = clusters[number]
        cluster.run("initdb", "-NDdata", "-Upostgres", "--no-locale", f"-E{ENCODINGS[number]}")
        shard = cluster.start()
        shard.execute("SET client_encoding = UTF8")
        shard.execute("CREATE DOMAIN takes_an_id AS int; DROP DOMAIN takes_an_id;" * (1 + number))
        shard.execute("CREATE EXTENSION granular")
        create_trips(shard, f"id % 3 = {number}", number)
        return shard

    try:
        connections = [start(number) for number in range(len(clusters))]
        yield connections
        for shard in connections:
            shard.close()
    finally:
        for cluster in clusters:
            cluster.remove()


@pytest.fixture
def coordinator(db: Connection, shards: list[Connection]) -> Connection:
    db.execute(COORDINATOR)
    for number, shard in enumerate(shards):
        shard.execute(f"DROP VIEW IF EXISTS trips_sketch; {SHARD_VIEW}")
        names = {"shard": f"shard{number}", "host": shard.info.host, "dbname": shard.info.dbname}
        variables = [f"--set={name}={text}" for name, text in names.items()]
        command = ["psql", "-Xq", "--set=ON_ERROR_STOP=1", *variables, db.info.dbname]
        subprocess.run(command, input=ADD_SHARD, text=True, check=True)
    return db


def model_of_all_rows(db: Connection) -> str:
    create_trips(db, "true")
    return value(db, "SELECT granular.fit_regressor(t, 'minutes') FROM trips t")


def test_one_sketch_from_each_shard_gives_the_model_of_all_rows(coordinator: Connection) -> None:
    assert value(coordinator, FIT) == model_of_all_rows(coordinator)
    plan = plan_of(coordinator, FIT, "ANALYZE, VERBOSE")
    assert len(re.findall(r"Async Foreign Scan .*actual .* rows=1(?:\.00)? loops=1", plan)) == 3
    assert plan.count("Remote SQL: SELECT sketch FROM public.trips_sketch") == 3


def test_shards_sketch_at_the_same_time(coordinator: Connection, shards: list[Connection]) -> None:
    """Each is held up in mid-scan until all three are."""
    waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    gated = "FROM trips t WHERE pg_advisory_xact_lock_shared(1) IS NOT NULL"
    for shard in shards:
        shard.execute("DROP VIEW trips_sketch;" + SHARD_VIEW.replace("FROM trips t", gated))
        shard.execute("SELECT pg_advisory_lock(1)")
    with ThreadPoolExecutor() as pool:
        model = pool.submit(value, coordinator, FIT)
        try:
            wait_until(lambda: all(value(shard, waiting) == 1 for shard in shards))
        finally:
            for shard in shards:
                shard.execute("SELECT pg_advisory_unlock(1)")
    assert model.result() == model_of_all_rows(coordinator)


def test_a_shard_can_use_its_workers(coordinator: Connection, shards: list[Connection]) -> None:
    shard = shards[0]
    shard.execute(PARALLEL_VIEW)
    shard.execute("""
        ALTER FUNCTION sketch_trips SET parallel_setup_cost = 0 SET parallel_tuple_cost = 0
          SET min_parallel_table_scan_size = 0 SET parallel_leader_participation = off;
        ALTER TABLE trips RENAME TO all_trips;
        CREATE FUNCTION in_worker(int) RETURNS boolean PARALLEL SAFE LANGUAGE plpgsql AS $$ BEGIN
          RETURN (pg_stat_get_activity(pg_backend_pid())).backend_type = 'parallel worker';
        END $$;
        CREATE VIEW trips AS SELECT * FROM all_trips WHERE public.in_worker(id)""")
    try:
        assert value(coordinator, FIT) == model_of_all_rows(coordinator)
    finally:
        shard.execute("DROP VIEW trips; ALTER TABLE all_trips RENAME TO trips")


def create_parts(db: Connection) -> str:
    """Returns the model that they should give."""
    create_trips(db, "true")
    db.execute("""
        CREATE TABLE parts AS
        SELECT granular.sketch_rows(t, '{"task": "classifier", "target": "weather", "sample": 50}')
                 AS sketch
        FROM trips t GROUP BY id % 20""")
    fit = """granular.fit_classifier(t, 'weather', '{"sample": 50}')"""
    return value(db, f"SELECT {fit} FROM trips t")


@pytest.mark.parametrize("form", ["text", "binary"])
def test_sketches_survive_copy(db: Connection, form: str) -> None:
    model = create_parts(db)
    with db.cursor().copy(f"COPY parts TO STDOUT (FORMAT {form})") as copy:
        data = b"".join(map(bytes, copy))
    db.execute("TRUNCATE parts")
    with db.cursor().copy(f"COPY parts FROM STDIN (FORMAT {form})") as copy:
        copy.write(data)
    assert value(db, "SELECT granular.fit(granular.merge(sketch)) FROM parts") == model
    damaged = pytest.raises(psycopg.errors.InvalidTextRepresentation, match="checksum")
    with damaged, db.cursor().copy(f"COPY parts FROM STDIN (FORMAT {form})") as copy:
        copy.write(data[:400] + (b"B" if data[400:401] == b"A" else b"A") + data[401:])


def test_merge_splits_into_partial_aggregates(db: Connection) -> None:
    model = create_parts(db)
    force_workers(db, "parts", 2)
    db.execute("SET parallel_leader_participation = off; ANALYZE parts")
    query = "SELECT granular.fit(granular.merge(sketch)) FROM parts"
    assert "Partial Aggregate" in plan_of(db, query)
    assert value(db, query) == model
    # What Citus looks at.
    assert db.execute("""
        SELECT pronargs, aggcombinefn::oid <> 0, aggtranstype::regtype::text
        FROM pg_aggregate JOIN pg_proc p ON p.oid = aggfnoid
        WHERE aggfnoid = 'granular.merge'::regproc""").fetchall() == [(1, True, "granular.sketch")]


def test_a_model_that_the_database_could_not_print_is_refused(db: Connection, new_database) -> None:
    query = """SELECT granular.sketch_rows(s, '{"task": "classifier", "target": "y"}')
               FROM (VALUES (1, '雨'), (2, 'dry')) s (x, y)"""
    with connect(new_database("ENCODING LATIN1 LOCALE 'C'")) as latin:
        latin.execute("CREATE EXTENSION granular")
        sketch = value(db, query)
        assert value(latin, "SELECT %s::granular.sketch", [sketch]) == sketch
        with pytest.raises(psycopg.errors.UntranslatableCharacter):
            latin.execute("SELECT granular.fit(%s::granular.sketch) IS NULL", [sketch])
