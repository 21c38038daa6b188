"""Models, sketches and a live stream go through pg_upgrade.

NEW_SERVER_PROGRAMS names the folder of a later PostgreSQL that has granular. By default the upgrade
is to the same version, which takes the same steps.
"""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import psycopg
import pytest
from calls import NEW_ROWS, SOURCE, STREAM, all_queries, create_samples, literal, outcome, sample
from stream_support import Cluster
from support import value

INITDB = ["initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]


@pytest.fixture
def cluster() -> Iterator[Cluster]:
    cluster = Cluster()
    yield cluster
    cluster.remove()


def test_pg_upgrade(cluster: Cluster, monkeypatch: pytest.MonkeyPatch) -> None:
    old_programs = Path(str(shutil.which("postgres"))).parent
    cluster.run(*INITDB, "--data-checksums", "data")
    with cluster.start() as db:
        db.execute("CREATE ROLE owner; ALTER DATABASE postgres OWNER TO owner; SET ROLE owner")
        db.execute("CREATE EXTENSION granular")
        create_samples(db)
        db.execute(
            f"CREATE VIEW v AS SELECT granular.predict({sample('type1')}, r) FROM {SOURCE} r"
        )
        with psycopg.connect(cluster.dsn) as holder:
            holder.execute(f"SELECT granular.flush_stream({literal(STREAM)})")
            db.execute(NEW_ROWS.format(30))
        queries = [*all_queries(db), "TABLE v", "SELECT s::text FROM granular.streams s"]
        expected = {query: outcome(db, query) for query in queries}
    cluster.run("pg_ctl", "stop", "-D", "data")

    programs = os.environ.get("NEW_SERVER_PROGRAMS", old_programs)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    cluster.run("mv", "data", "old")
    cluster.run(*INITDB, "--data-checksums", "data")
    cluster.run(
        *["pg_upgrade", "--no-sync", "--link", "--username=postgres", "--old-datadir=old"],
        *["--new-datadir=data", f"--old-bindir={old_programs}", f"--socketdir={cluster.folder}"],
    )
    with cluster.start() as db:
        db.execute("SET ROLE owner")
        assert {query: outcome(db, query) for query in queries} == expected
        db.execute(NEW_ROWS.format(500))
        db.execute(f"SELECT granular.flush_stream({literal(STREAM)})")
        assert value(db, "SELECT rows_seen FROM granular.streams") == 650
        db.execute(f"DROP TABLE {SOURCE} CASCADE")
        assert value(db, "SELECT count(*) FROM pg_tables WHERE tablename ~ '^granular'") == 0
