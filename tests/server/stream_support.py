"""What the tests of streams share."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from support import Connection, value

FEED = "CREATE TABLE feed (id bigserial PRIMARY KEY, k int, a float8, b float8)"
STREAM = "SELECT granular.create_stream('s', 'feed', inputs => '{a,b}', per => '{k}')"


def create_feed(db: Connection, options: str = "{}") -> None:
    db.execute(FEED)
    db.execute(STREAM.removesuffix(")") + ", options => %s)", [options])


def rows(count: int, key: str = "i % 3", table: str = "feed") -> str:
    """An INSERT of readings from two states."""
    return f"""INSERT INTO {table} (k, a, b)
        SELECT {key}, 50 * (i / 7 % 2) + random() + random(), random() + random()
        FROM generate_series(1, {count}) i"""


def seen(db: Connection, stream: str = "s") -> Any:
    return value(db, "SELECT rows_seen FROM granular.streams WHERE stream = %s", [stream])


def assert_counts_match(db: Connection) -> None:
    """In one snapshot, every key has learned as many rows as it has in the table."""
    ((learned, stored, total),) = db.execute("""
        SELECT (SELECT jsonb_object_agg(key ->> 'k', granular.summary(model) -> 'rows_seen')
                FROM granular.stream_models('s')),
               (SELECT jsonb_object_agg(k, n) FROM (SELECT k, count(*) n FROM feed GROUP BY k) f),
               (SELECT rows_seen FROM granular.streams WHERE stream = 's')""").fetchall()
    assert learned == stored
    assert total == sum((stored or {}).values())


def assert_models_match(db: Connection) -> None:
    """Every key's model is the one that `evolve` learns from the table's rows in order."""
    assert_counts_match(db)
    different = db.execute("""
        SELECT k FROM (SELECT k, granular.evolve(f, '{"inputs": ["a", "b"]}' ORDER BY id) AS model
                       FROM feed f GROUP BY k) e,
                      granular.stream_model('s', jsonb_build_object('k', k)) streamed
        WHERE (e.model::jsonb -> 'state' = streamed::jsonb -> 'state') IS NOT TRUE""")
    assert different.fetchall() == []


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def roles(db: Connection, count: int) -> Iterator[list[str]]:
    """Ordinary roles that can log in."""
    names = [f"granular_test_{uuid.uuid4().hex}" for _ in range(count)]
    for name in names:
        db.execute(f"CREATE ROLE {name} LOGIN")
    try:
        yield names
    finally:
        listed = ", ".join(names)
        db.execute(f"""RESET ROLE; REASSIGN OWNED BY {listed} TO CURRENT_USER;
                       DROP OWNED BY {listed}; DROP ROLE {listed}""")


def start_pgbench(db: Connection, script: str, *arguments: str) -> subprocess.Popen[str]:
    command = ["pgbench", "--no-vacuum", "--file=-", *arguments, db.info.dsn]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(script)
    return process


def finish_pgbench(process: subprocess.Popen[str]) -> None:
    """No transaction failed, and no session got a warning."""
    assert process.stdout
    with process:
        report = process.stdout.read()
    assert process.returncode == 0, report
    assert "number of failed transactions: 0 " in report, report
    assert "WARNING" not in report, report


class Cluster:
    """A throw-away server that listens only on a socket in its own private folder."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="granular.", dir="/tmp"))
        # PostgreSQL refuses to run as root.
        self._user = ["setpriv"]
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            group = pwd.getpwnam("nobody").pw_gid
            self._user += ["--reuid=nobody", f"--regid={group}", "--clear-groups"]
        self._server: subprocess.Popen[bytes] | None = None

    @property
    def dsn(self) -> str:
        return f"host={self.folder} port=5432 user=postgres dbname=postgres"

    def run(self, *command: str) -> None:
        subprocess.run([*self._user, *command], cwd=self.folder, check=True)

    def start(self) -> Connection:
        settings = [
            "listen_addresses=",
            "fsync=off",
            "shared_buffers=16MB",
            "wal_level=logical",
            "max_prepared_transactions=4",
            "hot_standby_feedback=on",
            "wal_retrieve_retry_interval=50ms",
        ]
        command = ["postgres", "-D", "data", "-k", str(self.folder), "-p", "5432"]
        self._server = subprocess.Popen(
            [*self._user, "--pdeathsig=QUIT", *command, *(f"--{item}" for item in settings)],
            cwd=self.folder,
        )
        wait_until(lambda: subprocess.run(["pg_isready", "-qd", self.dsn]).returncode == 0)
        return self.connect()

    def connect(self) -> Connection:
        return psycopg.connect(self.dsn, autocommit=True)

    def stop(self) -> None:
        """An immediate shutdown, after which the server has to recover as from a crash."""
        if self._server:
            self._server.send_signal(signal.SIGQUIT)
            self._server.wait()

    def remove(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)
