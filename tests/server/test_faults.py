"""Memory runs out, or a cancel comes, at one allocation after another.

The backend lives, leaks nothing, and gives the right answer afterwards. FAULT_REPEATS sets the
number of faults for each aggregate and for the commit of a stream.
"""

import ctypes
import mmap
import os
import platform
import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import psycopg
import pytest
from calls import NEW_ROWS, SOURCE, STREAM, Refusal, create_samples, functions, literal, outcome
from stream_support import Cluster
from support import Connection, force_workers, plan_of, value

pytestmark = pytest.mark.skipif(
    platform.libc_ver()[0] != "glibc" or "LD_PRELOAD" in os.environ,
    reason="stands in for the allocator of the GNU C library",
)

REPEATS = int(os.environ.get("FAULT_REPEATS", "150"))
FAIL_ONCE, FAIL_FROM_THEN_ON, CANCEL = 1, 2, 3
NEVER = 1 << 60


class Control(ctypes.Structure):
    """As in fault_injector.cpp."""

    _fields_ = [
        (name, ctypes.c_int64)
        for name in ["fault", "countdown", "injected", "watched_process", "watched_bytes"]
    ]


class Injector:
    def __init__(self, db: Connection, control: Control) -> None:
        self.db, self.control = db, control
        self.draw = random.Random(1)
        control.watched_process = db.info.backend_pid

    def allocations(self, action: Callable[[], object]) -> int:
        self.control.countdown, self.control.fault = NEVER, FAIL_ONCE
        action()
        self.control.fault = 0
        return NEVER - self.control.countdown

    def strike(self, action: Callable[[], object], repeats: int) -> None:
        """Injects that many faults, at random ones of the action's allocations."""
        count = self.allocations(action)
        struck = 0
        for turn in range(20 * repeats):
            self.control.injected = 0
            # Cubed, every other time, since a call has more kinds of step near its two ends.
            share = self.draw.random()
            if turn % 2:
                share = self.draw.choice([share**3, 1 - share**3])
            self.control.countdown = int(share * count)
            self.control.fault = [FAIL_ONCE, FAIL_FROM_THEN_ON, CANCEL][turn % 3]
            try:
                action()
            except (psycopg.errors.OutOfMemory, psycopg.errors.QueryCanceled):
                pass
            except psycopg.InternalError as error:
                # This is how the server reports that OpenSSL had no memory.
                assert "SHA256 context" in str(error)
            finally:
                self.control.fault = 0
            assert self.db.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
            struck += self.control.injected > 0
            if struck == repeats:
                return
        pytest.fail("the action makes hardly any allocation in granular")

    def assert_no_leak(self, action: Callable[[], object], repeats: int) -> None:
        def bytes_after(faults: int) -> int:
            self.strike(action, faults)
            action()
            value(self.db, "SELECT 1")
            return int(self.control.watched_bytes)

        before = bytes_after(30)
        # Caches may still fill. Losing the smallest allocation each time would show in 1,000.
        assert bytes_after(repeats) - before < 16_384


@pytest.fixture(scope="module")
def server() -> Iterator[tuple[Cluster, Control]]:
    cluster = Cluster()
    library, control = cluster.folder / "injector.so", cluster.folder / "control"
    source = Path(__file__).with_name("fault_injector.cpp")
    subprocess.run(
        ["c++", "-std=c++20", "-O1", "-fPIC", "-shared", source, "-o", library], check=True
    )
    library.chmod(0o755)
    cluster.run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
    cluster.run("truncate", "--size=4096", str(control))
    with (cluster.folder / "data/postgresql.conf").open("a") as settings:
        settings.write("autovacuum = off\njit = off\nlog_min_messages = fatal\n")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LD_PRELOAD", str(library))
        environment.setenv("FAULT_CONTROL", str(control))
        # Freed memory is overwritten, so that a use of it shows.
        environment.setenv("MALLOC_PERTURB_", "165")
        with cluster.start() as db:
            db.execute("CREATE EXTENSION granular")
            create_samples(db)
    with control.open("r+b") as file:
        yield cluster, Control.from_buffer(mmap.mmap(file.fileno(), 0))
    cluster.remove()


@pytest.fixture
def injector(server: tuple[Cluster, Control]) -> Iterator[Injector]:
    with server[0].connect() as db:
        db.prepare_threshold = None
        yield Injector(db, server[1])


def working_queries(db: Connection, kinds: str) -> list[str]:
    return [
        query
        for function in functions(db)
        if function.kind in kinds and not function.name.startswith("_")
        for query in map(function.query, function.choices())
        if not isinstance(outcome(db, query), Refusal)
    ]


def rolled_back(db: Connection, query: str) -> Callable[[], object]:
    def run() -> None:
        try:
            db.execute(f"BEGIN; {query}; ROLLBACK")
        except psycopg.Error:
            db.execute("ROLLBACK")
            raise

    return run


def test_aggregates_and_window_functions(injector: Injector) -> None:
    db = injector.db
    queries = working_queries(db, "aw")
    names = [query.split("(")[0] for query in queries]
    for name, query in zip(names, queries, strict=True):
        expected = outcome(db, query)
        injector.assert_no_leak(rolled_back(db, query), -(-REPEATS // names.count(name)))
        assert outcome(db, query) == expected, query


def test_plain_functions(injector: Injector) -> None:
    db = injector.db
    for query in working_queries(db, "f"):
        expected = outcome(db, query)
        injector.strike(rolled_back(db, query), REPEATS // 25)
        assert outcome(db, query) == expected, query


def test_reading_and_first_asking_a_model(injector: Injector) -> None:
    """Each model is new to the backend, so that it is not found in a cache."""
    db = injector.db
    for kind in ["regressor", "evolving"]:
        model = value(db, f"SELECT {kind} FROM samples")

        def ask(text: str = model) -> object:
            text = text.replace('"ignored":{', f'"ignored":{{"{injector.draw.random()}":"",')
            query = f"SELECT granular.anomaly({literal(text)}, r) FROM {SOURCE} r WHERE id = 1"
            return db.execute(query).fetchall()

        expected = ask()
        injector.strike(ask, REPEATS // 2)
        assert ask() == expected


def test_parallel_aggregates(injector: Injector) -> None:
    db = injector.db
    db.execute("CREATE TABLE big AS SELECT i % 97 AS x, i % 5 AS y FROM generate_series(1, 9999) i")
    force_workers(db, "big", 2)
    db.execute("ANALYZE big")
    query = """SELECT granular.fit_regressor(b, 'y', '{"rules": 1, "sample": 10}') FROM big b"""
    assert "Partial Aggregate" in plan_of(db, query)
    expected = outcome(db, query)
    injector.strike(lambda: db.execute(query), REPEATS // 5)
    assert outcome(db, query) == expected


@pytest.mark.parametrize("rows", [2, 300], ids=["mostly queued", "settled"])
def test_the_commit_of_a_stream(injector: Injector, rows: int) -> None:
    """A row is learned once if it is committed, and not at all otherwise."""
    db = injector.db
    injector.assert_no_leak(lambda: db.execute(NEW_ROWS.format(rows)), REPEATS)
    counts = f"SELECT rows_seen = (SELECT count(*) FROM {SOURCE}) FROM granular.streams"
    assert value(db, counts)
    db.execute(f"SELECT granular.flush_stream({literal(STREAM)})")
    assert value(db, counts)
