"""Concurrent writers never fail for a stream's sake, and a poller beside them misses nothing."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg.errors import QueryCanceled
from psycopg.pq import TransactionStatus
from stream_support import (
    assert_counts_match,
    create_feed,
    finish_pgbench,
    rows,
    seen,
    start_pgbench,
)
from support import Connection, connect, value

INSERT = "INSERT INTO feed (k, a, b) VALUES ({}, random(), random());"


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"])
def test_writers_at_every_isolation_level(db: Connection, level: str) -> None:
    create_feed(db)
    # Keys come in either order, and new ones keep coming.
    script = f"""
        \\set first random_exponential(1, 300, 12)
        \\set second random_exponential(1, 300, 12)
        \\set fate random(1, 10)
        BEGIN ISOLATION LEVEL {level};
        {INSERT.format(":first")}
        SAVEPOINT a;
        {INSERT.format(":second")}
        \\if :fate = 1
          ROLLBACK TO a;
        \\endif
        \\if :fate = 2
          ROLLBACK;
        \\else
          COMMIT;
        \\endif
    """
    writers = start_pgbench(db, script, "--client=4", "--transactions=500")
    while writers.poll() is None:
        assert_counts_match(db)
    finish_pgbench(writers)
    assert seen(db) > 3000
    assert_counts_match(db)


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_a_poller_sees_each_event_once(db: Connection, level: str) -> None:
    # Once the models have warmed up, every row raises an event.
    create_feed(db, '{"alert_above": 0}')
    db.execute(rows(1500))
    script = f"\\set k random(0, 2)\n{INSERT.format(':k')}"
    events: list[tuple[int, str, int]] = []
    poll = "SELECT event_id, kind, (row_key ->> 'id')::int FROM granular.stream_events('s', %s)"
    writers = start_pgbench(db, script, "--client=4", "--transactions=1000")
    running = True
    while running:
        running = writers.poll() is None
        db.execute(f"BEGIN ISOLATION LEVEL {level}; SELECT granular.flush_stream('s')")
        events += db.execute(poll, [events[-1][0] if events else 0]).fetchall()
        db.execute("COMMIT")
    finish_pgbench(writers)

    assert [event_id for event_id, _, _ in events] == list(range(1, len(events) + 1))
    assert events == db.execute(poll, [None]).fetchall()
    alerted = [row for _, kind, row in events if kind == "anomaly" and row > 1500]
    assert sorted(alerted) == list(range(1501, 5501))


def test_a_commit_can_be_cancelled_while_it_learns(db: Connection) -> None:
    create_feed(db)
    db.execute(f"BEGIN; {rows(500_000)}")
    settling = "SELECT count(*) FROM pg_locks WHERE locktype = 'object' AND mode = 'ExclusiveLock'"
    with connect(db.info.dbname) as other, ThreadPoolExecutor() as pool:
        commit = pool.submit(db.execute, "COMMIT")
        while not commit.done() and value(other, settling) == 0:
            pass
        other.execute("SELECT pg_cancel_backend(%s)", [db.info.backend_pid])
        with pytest.raises(QueryCanceled):
            commit.result()
    assert db.info.transaction_status == TransactionStatus.IDLE
    db.execute(rows(5))
    assert seen(db) == value(db, "SELECT count(*) FROM feed") == 5


def test_loads_that_overlap_leave_no_backlog(db: Connection) -> None:
    create_feed(db)
    db.execute(rows(60, "i % 6"))
    settling = "SELECT count(*) FROM pg_locks WHERE locktype = 'object' AND mode = 'ExclusiveLock'"
    with connect(db.info.dbname) as first, connect(db.info.dbname) as second:
        first.execute(f"BEGIN; {rows(500_000)}")
        second.execute(f"BEGIN; {rows(50_000, '3 + i % 3')}")
        with ThreadPoolExecutor() as pool:
            commit = pool.submit(first.execute, "COMMIT")
            while not commit.done() and value(db, settling) == 0:
                pass
            second.execute("COMMIT")
            commit.result()
    assert value(db, "SELECT count(*) FROM granular_stream_s WHERE part = 1") == 0
    assert seen(db) == 550_060


def test_long_transactions_lose_no_rows(db: Connection) -> None:
    """More of them than a model can list one by one, all older than many rewrites of it."""
    create_feed(db)
    slow = [connect(db.info.dbname) for _ in range(12)]
    for session in slow:
        session.execute(f"BEGIN; {rows(3)}")
    for session in slow:
        db.execute(f"DO 'BEGIN FOR n IN 1..100 LOOP {rows(3)}; COMMIT; END LOOP; END'")
        with db.transaction():
            db.execute("SELECT granular.flush_stream('s')")
            session.execute("COMMIT")
        session.close()
        assert_counts_match(db)


def test_an_old_snapshot_does_not_make_reads_dearer(db: Connection) -> None:
    create_feed(db)
    load = f"DO 'BEGIN FOR n IN 1..5000 LOOP {rows(1)}; COMMIT; END LOOP; END'"
    fetched = "SELECT pg_stat_get_xact_tuples_returned('granular_index_s'::regclass)"
    with connect(db.info.dbname) as holder:
        holder.execute(f"BEGIN ISOLATION LEVEL REPEATABLE READ; {rows(1)}")
        db.execute(load)
        db.execute("SELECT granular.flush_stream('s')")
        with db.transaction():
            before = value(db, fetched)
            assert seen(db) == 5000
            assert 0 < value(db, fetched) - before < 50
        assert seen(holder) == 1
    assert seen(db) == 5001
