"""Tables with and without a stream, and pgbench to feed them."""

import os
import re
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from .database import Database
from .session import Session

SENSORS = ["a", "b", "c", "d"]
# Rows for each key before measuring, so that models and queues have their lasting size.
WARM_ROWS = 300


@dataclass(frozen=True)
class Load:
    per_second: float
    wal_per_row: float
    processor_seconds: float


def readings(count: int, state: str) -> str:
    """Bell-shaped readings of a machine that is in one of three states."""
    return ", ".join([f"10 * ({state}) + random() + random() + random()"] * count)


def create_feeds(database: Database, keys: int) -> None:
    """The tables `plain` and `streamed`, alike but for the stream."""
    columns = ", ".join(f"{name} float8" for name in SENSORS)
    values = readings(len(SENSORS), f"i / {keys} % 3")
    for table in ("plain", "streamed"):
        database.run(f"DROP TABLE IF EXISTS {table}")
        database.run(f"CREATE TABLE {table} (id bigserial PRIMARY KEY, k int, {columns})")
    database.run("SELECT granular.create_stream('bench', 'streamed', per => '{k}')")
    fill = f"SELECT i % {keys}, {values} FROM generate_series(0, {WARM_ROWS * keys - 1}) i"
    for table in ("plain", "streamed"):
        database.run(f"INSERT INTO {table} (k, {', '.join(SENSORS)}) {fill}")


def ended_processes_seconds(database: Database) -> float:
    """The processor time of all pgbench runs and all backends that have ended."""

    def status(pid: int | str) -> list[str]:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()

    while database.value(
        "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgbench'"
    ):
        time.sleep(0.01)
    time.sleep(0.05)
    postmaster = status(status(database.backend.pid)[1])
    clients = resource.getrusage(resource.RUSAGE_CHILDREN)
    backends = (int(postmaster[13]) + int(postmaster[14])) / os.sysconf("SC_CLK_TCK")
    return backends + clients.ru_utime + clients.ru_stime


def pgbench(database: Database, table: str, keys: int, *arguments: str) -> Load:
    script = [
        f"\\set k random(0, {keys - 1})",
        "\\set state random(0, 2)",
        *(f"\\set {name} 10 * :state + random_gaussian(0, 3000, 4) / 1000.0" for name in SENSORS),
        f"INSERT INTO {database.schema}.{table} VALUES (DEFAULT, :k, :{', :'.join(SENSORS)})",
    ]
    start = database.value("SELECT pg_current_wal_insert_lsn()")
    seconds_before = ended_processes_seconds(database)
    report = subprocess.run(
        ["pgbench", "--no-vacuum", "--protocol=prepared", "--file=-", *arguments],
        input="\n".join(script),
        env={**os.environ, "PGOPTIONS": "-c synchronous_commit=off"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    rows, rate = (
        float(re.findall(pattern, report)[0])
        for pattern in (r"actually processed: (\d+)", r"tps = ([\d.]+)")
    )
    wal = database.value("SELECT pg_current_wal_insert_lsn() - %s::pg_lsn", start)
    return Load(rate, float(wal) / rows, ended_processes_seconds(database) - seconds_before)


def require_exact(session: Session, what: str) -> None:
    seen, rows = session.database.run(
        "SELECT rows_seen, (SELECT count(*) FROM streamed) FROM granular.streams"
    ).fetchall()[0]
    session.report.goal(f"{what}: {seen:,} rows learned of {rows:,} committed", seen == rows)
