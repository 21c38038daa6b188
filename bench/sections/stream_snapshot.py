"""a stream's size and read time under a long-open snapshot; takes about fifteen minutes"""

import time

from ..database import Database
from ..session import Session
from ..stream_feeds import create_feeds, pgbench, require_exact

SNAPSHOT_RATE = 500


def run(session: Session) -> None:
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
