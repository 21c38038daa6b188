"""Streams across crashes, standbys, subscriptions and dumps."""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import psycopg
import pytest
from stream_support import (
    Cluster,
    assert_counts_match,
    assert_models_match,
    create_feed,
    finish_pgbench,
    roles,
    rows,
    seen,
    start_pgbench,
    wait_until,
)
from support import Connection, connect, value

LOAD = """\\set k random(1, 20)
    INSERT INTO feed (k, a, b) VALUES (:k, random(), random())"""
CONTENT = """SELECT key, model::text FROM granular.stream_models('s')
    UNION ALL SELECT key, e::text FROM granular.stream_events('s') e ORDER BY 1, 2"""

NewCluster = Callable[[], Cluster]


@pytest.fixture(scope="module")
def template() -> Iterator[Path]:
    cluster = Cluster()
    cluster.run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
    yield cluster.folder / "data"
    cluster.remove()


@pytest.fixture
def new_cluster(template: Path) -> Iterator[NewCluster]:
    clusters: list[Cluster] = []

    def create() -> Cluster:
        clusters.append(Cluster())
        clusters[-1].run("cp", "-R", str(template), "data")
        return clusters[-1]

    yield create
    for cluster in clusters:
        cluster.remove()


@pytest.fixture
def primary(new_cluster: NewCluster) -> Cluster:
    cluster = new_cluster()
    with cluster.start() as db:
        db.execute("CREATE EXTENSION granular")
        create_feed(db)
    return cluster


def leave_rows_pending(db: Connection, count: int) -> None:
    with psycopg.connect(db.info.dsn) as holder:
        holder.execute("SELECT granular.flush_stream('s')")
        db.execute(rows(count))
    assert value(db, "SELECT count(*) FROM granular_stream_s WHERE part = 1") > 0


def test_two_phase_commit(primary: Cluster) -> None:
    with primary.connect() as db:
        db.execute(rows(30))
        db.execute(f"BEGIN; {rows(500)}; PREPARE TRANSACTION 'kept'")
        db.execute(f"BEGIN; {rows(500, '9')}; PREPARE TRANSACTION 'undone'")
        db.execute(f"DO 'BEGIN FOR n IN 1..400 LOOP {rows(3)}; COMMIT; END LOOP; END'")
        db.execute("SELECT granular.flush_stream('s')")
        assert seen(db) == 1230
    primary.stop()
    with primary.start() as db:
        db.execute("COMMIT PREPARED 'kept'")
        db.execute("ROLLBACK PREPARED 'undone'")
        assert seen(db) == 1730
        assert_counts_match(db)


def test_immediate_shutdowns_under_load(primary: Cluster) -> None:
    def crash_under_load() -> None:
        with primary.connect() as db:
            goal = seen(db) + 2000
            with start_pgbench(db, LOAD, "--client=4", "--time=60"):
                try:
                    wait_until(lambda: seen(db) > goal)
                finally:
                    primary.stop()

    for _ in range(2):
        crash_under_load()
        with primary.start() as db:
            assert_counts_match(db)
            db.execute("SELECT granular.flush_stream('s')")
            assert_counts_match(db)


def test_a_standby_reads_and_takes_over(primary: Cluster, new_cluster: NewCluster) -> None:
    standby = new_cluster()
    standby.run("rm", "-r", "data")
    standby.run("pg_basebackup", "-d", primary.dsn, "-D", "data", "-R", "-c", "fast", "--no-sync")
    with primary.connect() as db, standby.start() as copy:
        writers = start_pgbench(db, LOAD, "--client=4", "--transactions=1000")
        while writers.poll() is None:
            assert_counts_match(copy)
        finish_pgbench(writers)
        leave_rows_pending(db, 100)
        wait_until(lambda: seen(copy) == 4100)
        assert copy.execute(CONTENT).fetchall() == db.execute(CONTENT).fetchall()
        with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
            copy.execute("SELECT granular.flush_stream('s')")
        copy.execute("SELECT pg_promote()")
        copy.execute(rows(1000))
        assert_counts_match(copy)


@pytest.mark.parametrize("tables", ["TABLE feed", "ALL TABLES"])
def test_logical_replication(primary: Cluster, new_cluster: NewCluster, tables: str) -> None:
    """The subscriber learns the rows itself, unless it gets the stream's table too."""
    with primary.connect() as db, new_cluster().start() as copy:
        db.execute(f"{rows(500)}; CREATE PUBLICATION p FOR {tables}")
        schema = subprocess.check_output(["pg_dump", "-s", "--no-publications", primary.dsn])
        subprocess.run(["psql", "-q", "-vON_ERROR_STOP=1", copy.info.dsn], input=schema, check=True)
        copy.execute(f"CREATE SUBSCRIPTION s CONNECTION '{primary.dsn}' PUBLICATION p")
        wait_until(lambda: value(copy, "SELECT every(srsubstate = 'r') FROM pg_subscription_rel"))
        db.execute(f"DO 'BEGIN FOR n IN 1..300 LOOP {rows(3)}; COMMIT; END LOOP; END'")
        wait_until(lambda: value(copy, "SELECT count(*) FROM feed") == 1400)
        assert_models_match(copy)

        copy.execute("DROP SUBSCRIPTION s")
        copy.execute(f"SELECT setval('feed_id_seq', 2000); {rows(5)}")
        assert_models_match(copy)


def test_a_restore_into_a_younger_cluster(primary: Cluster, db: Connection) -> None:
    """Transaction ids there are lower than those that the stream has stored."""
    create_feed(db)
    db.execute(f"DO 'BEGIN FOR n IN 1..300 LOOP {rows(3)}; COMMIT; END LOOP; END'")
    leave_rows_pending(db, 100)
    dump = subprocess.check_output(["pg_dump", "--clean", db.info.dbname])
    subprocess.run(["psql", "-q", "-vON_ERROR_STOP=1", primary.dsn], input=dump, check=True)
    with primary.connect() as copy:
        assert value(copy, "SELECT txid_current()") < value(db, "SELECT txid_current()") - 200
        for _ in range(50):
            copy.execute(rows(3))
        assert_models_match(copy)


def test_an_ordinary_owner_dumps_and_restores(
    db: Connection, new_database: Callable[..., str], tmp_path: Path
) -> None:
    with roles(db, 1) as (owner,):
        old, new = new_database(f"OWNER {owner}"), new_database(f"OWNER {owner}")
        try:
            with psycopg.connect(dbname=old, user=owner, autocommit=True) as source:
                source.execute("CREATE EXTENSION granular")
                create_feed(source)
                source.execute(rows(900))
                leave_rows_pending(source, 100)
                content = source.execute(CONTENT).fetchall()
            dump = tmp_path / "dump"
            subprocess.run(["pg_dump", "-U", owner, "-Fc", "-f", dump, old], check=True)
            subprocess.run(["pg_restore", "-U", owner, "-e", "-j4", "-d", new, dump], check=True)
            with psycopg.connect(dbname=new, user=owner, autocommit=True) as copy:
                assert copy.execute(CONTENT).fetchall() == content
                copy.execute("SELECT granular.create_stream('second', 'feed')")
                copy.execute(rows(1))
                assert (seen(copy), seen(copy, "second")) == (1001, 1)
                assert_models_match(copy)
                copy.execute("DROP TABLE feed")
                assert value(copy, "SELECT count(*) FROM pg_stat_user_tables") == 0
        finally:
            for name in (old, new):
                with connect(name) as admin:
                    admin.execute(f"REASSIGN OWNED BY {owner} TO CURRENT_USER")


def test_a_role_that_reads_all_data_dumps(db: Connection, new_database: Callable[..., str]) -> None:
    create_feed(db)
    db.execute(rows(900))
    leave_rows_pending(db, 100)
    with roles(db, 1) as (backup,):
        db.execute(f"GRANT pg_read_all_data TO {backup}")
        command = ["pg_dump", "--enable-row-security", "-U", backup, db.info.dbname]
        dump = subprocess.check_output(command)
        with connect(new_database()) as copy:
            restore = ["psql", "-q", "-vON_ERROR_STOP=1", copy.info.dsn]
            subprocess.run(restore, input=dump, check=True)
            assert copy.execute(CONTENT).fetchall() == db.execute(CONTENT).fetchall()
        db.execute(f"ALTER TABLE feed ENABLE ROW LEVEL SECURITY; SET ROLE {backup}")
        assert value(db, "SELECT count(*) FROM granular_stream_s") == 0


def test_a_dump_of_the_source_alone(db: Connection, new_database: Callable[..., str]) -> None:
    create_feed(db)
    dump = subprocess.check_output(["pg_dump", "--table=feed", db.info.dbname])
    with connect(new_database()) as copy:
        copy.execute("CREATE EXTENSION granular")
        subprocess.run(["psql", "-q", "-vON_ERROR_STOP=1", copy.info.dsn], input=dump, check=True)
        copy.execute(rows(5))
        assert value(copy, "SELECT active FROM granular.streams") is False
        copy.execute("SELECT granular.drop_stream('s')")
        assert value(copy, "SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal") == 0


def test_the_first_released_format_still_opens(db: Connection) -> None:
    """The dump has settled and pending rows, events, and several kinds of key."""
    dump = Path(__file__).with_name("stream_format_1.sql")
    subprocess.run(["psql", "-q", "-vON_ERROR_STOP=1", "-f", dump, db.info.dsn], check=True)
    db.execute("INSERT INTO old VALUES (300, 'a', 1.5, '2024-01-01Z', 1, 'calm')")
    db.execute("SELECT granular.flush_stream('old')")
    counts = db.execute("SELECT keys, rows_seen, rows_skipped FROM granular.streams")
    assert counts.fetchall() == [(1, 204, 1)]
    alerts = "SELECT key, row_key FROM granular.stream_events('old', 0) WHERE kind = 'anomaly'"
    key = {"name": "a", "size": 1.5, "since": "2024-01-01T00:00:00+00:00"}
    assert db.execute(alerts).fetchall() == [(key, {"id": 201}), (key, {"id": 202})]
