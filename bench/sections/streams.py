"""what a stream costs single-row inserts, against a plain table; medians of interleaved pairs"""

import os
from statistics import median

from ..session import Session
from ..stream_feeds import create_feeds, pgbench, require_exact


def run(session: Session) -> None:
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores\n")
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
    report.at_least("lowest rate against a plain table", min(ratios), 0.75)
    report.at_most("most extra WAL, bytes a row", max(extra_wal), 1024)
