"""what a stream costs its writers, against a plain table; medians of interleaved pairs"""

import os
import re
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ..database import Database
from ..session import Session

SENSORS = ["a", "b", "c", "d"]
COPY_INPUTS = [f"x{number}" for number in range(1, 11)]
# Rows for each key before measuring, so that models and queues have their lasting size.
WARM_ROWS = 300
SNAPSHOT_RATE = 500


@dataclass(frozen=True)
class Load:
    per_second: float
    wal_per_row: float
    processor_seconds: float


def run(session: Session) -> None:
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores\n")
    for measure in (measure_inserts, measure_copy, measure_memory, measure_old_snapshot):
        measure(session)
        print()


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


def measure_inserts(session: Session) -> None:
    database, report = session.database, session.report
    pairs = 3 if session.quick else 7
    lines, ratios, extra_wal = [], [], []
    for keys in (1, 20, 2000):
        create_feeds(database, keys)
        # Fills the queues to their lasting length.
        pgbench(database, "streamed", keys, f"--transactions={80 * keys}")
        for clients in (1, 4):
            arguments = (f"--client={clients}", f"--transactions={12_000 // clients}")
            runs = [
                [pgbench(database, table, keys, *arguments) for table in ("plain", "streamed")]
                for _ in range(pairs)
            ]
            rate = median(plain.per_second for plain, _ in runs)
            ratios.append(median(own.per_second / plain.per_second for plain, own in runs))
            work = median(plain.processor_seconds / own.processor_seconds for plain, own in runs)
            extra_wal.append(median(own.wal_per_row - plain.wal_per_row for plain, own in runs))
            lines.append([keys, clients, round(rate), ratios[-1], work, round(extra_wal[-1])])
        require_exact(session, f"{keys:,} keys")
    report.table(
        ["keys", "clients", "plain rows/s", "rate / plain", "by processor time", "extra WAL, B"],
        lines,
    )
    report.at_least("lowest rate against a plain table", min(ratios), 0.65)
    report.at_most("most extra WAL, bytes a row", max(extra_wal), 1024)


def require_exact(session: Session, what: str) -> None:
    seen, rows = session.database.run(
        "SELECT rows_seen, (SELECT count(*) FROM streamed) FROM granular.streams"
    ).fetchall()[0]
    session.report.goal(f"{what}: {seen:,} rows learned of {rows:,} committed", seen == rows)


def wide_rows(rows: int) -> str:
    values = readings(len(COPY_INPUTS), "i % 3")
    return f"SELECT i, {values} FROM (SELECT generate_series(1, {rows}) i) series"


def create_wide(database: Database, table: str, streamed: bool) -> None:
    columns = ", ".join(f"{name} float8" for name in COPY_INPUTS)
    database.run(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} (id bigint, {columns})")
    if streamed:
        database.run("SELECT granular.create_stream('wide', %s, row_key => '{id}')", table)


def measure_copy(session: Session) -> None:
    database, report = session.database, session.report
    rows = 200_000 if session.quick else 1_000_000

    def seconds(query: str) -> float:
        return database.backend.seconds(lambda: database.run(query))

    def copy(streamed: bool) -> float:
        create_wide(database, "wide", streamed)
        return seconds(f"COPY wide FROM '{file}' (FORMAT csv)")

    with tempfile.TemporaryDirectory() as folder:
        # The server, which may run as another user, writes and reads the file itself.
        Path(folder).chmod(0o777)
        file = Path(folder) / "rows.csv"
        database.run(f"COPY ({wide_rows(rows)}) TO '{file}' (FORMAT csv)")
        runs = [
            (copy(False), seconds("SELECT granular.evolve(w) IS NULL FROM wide w"), copy(True))
            for _ in range(3)
        ]
    plain, evolve, streamed = (median(column) for column in zip(*runs, strict=True))
    ratio = median(own / (alone + learning) for alone, learning, own in runs)
    report.table(
        [f"{rows:,} rows of 10 inputs", "processor s"],
        [["COPY", plain], ["evolve", evolve], ["COPY with a stream", streamed]],
    )
    report.at_most("COPY with a stream / (COPY + evolve)", ratio, 1.3)
    database.run("DROP TABLE wide")


def measure_memory(session: Session) -> None:
    sizes = [200_000, 1_000_000] if session.quick else [1_000_000, 10_000_000]

    def peak(rows: int) -> float:
        with Database() as database:
            create_wide(database, "wide", streamed=True)
            query = f"INSERT INTO wide {wide_rows(rows)}"
            return database.backend.peak_megabytes(lambda: database.run(query))

    peaks = [peak(size) for size in sizes]
    session.report.table(["rows in one statement", "peak MB"], list(zip(sizes, peaks, strict=True)))
    growth = 1e6 * (peaks[1] - peaks[0]) / (sizes[1] - sizes[0])
    session.report.at_most("growth, bytes a row, with PostgreSQL's trigger queue", growth, 16)


def measure_old_snapshot(session: Session) -> None:
    database, report = session.database, session.report
    seconds = 20 if session.quick else 600
    keys = 20
    create_feeds(database, keys)

    def load(duration: int) -> None:
        pgbench(database, "streamed", keys, "-c4", f"--rate={SNAPSHOT_RATE}", f"--time={duration}")

    def observe(when: str) -> tuple[str, float, float, float]:
        def milliseconds(query: str) -> float:
            return 1000 * database.backend.seconds(lambda: database.run(query), repeats=5)

        return (
            when,
            database.value("SELECT pg_total_relation_size('granular_stream_bench')") / 1e6,
            milliseconds("""SELECT granular.stream_model('bench', '{"k": 1}') IS NULL"""),
            milliseconds("SELECT rows_seen FROM granular.streams"),
        )

    def vacuums() -> int:
        query = "SELECT pg_stat_get_autovacuum_count('granular_stream_bench'::regclass)"
        return int(database.value(query))

    load(seconds // 20)
    lines = [observe("before")]
    with Database() as holder:
        holder.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        load(seconds)
        lines.append(observe(f"after {seconds} s under the snapshot"))
        holder.run("COMMIT")
    # Autovacuum comes once a minute.
    deadline, vacuums_before = time.monotonic() + 180, vacuums()
    while vacuums() == vacuums_before and time.monotonic() < deadline:
        load(5)
    lines.append(observe("snapshot closed, autovacuum done"))
    load(seconds // 5)
    lines.append(observe(f"{seconds // 5} s later"))
    report.table([f"{SNAPSHOT_RATE} rows/s, {keys} keys", "MB", "one model, ms", "all, ms"], lines)
    require_exact(session, "old snapshot")
    report.at_most("growth of the table after the snapshot closed", lines[3][1] / lines[2][1], 1.05)
    report.at_most("time to read all, against before", lines[3][3] / lines[0][3], 3)
