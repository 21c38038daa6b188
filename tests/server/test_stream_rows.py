"""A stream learns exactly the committed rows, in order, however they arrive."""

from collections.abc import Callable

import psycopg
import pytest
from stream_support import FEED, STREAM, assert_models_match, create_feed, rows, seen
from support import Connection, connect, value

# More rows than a transaction keeps in memory.
SPILLING = 60_000


def test_single_rows_are_the_same_pending_or_settled(db: Connection) -> None:
    create_feed(db, '{"alert_above": 1}')
    for i in range(600):
        db.execute("INSERT INTO feed VALUES (DEFAULT, %s, random(), random())", [i % 3])
    events = "SELECT key, at, kind, row_key, score, reason FROM granular.stream_events('s')"
    models = "SELECT key, model::text FROM granular.stream_models('s') ORDER BY key"
    before = [sorted(map(str, db.execute(query))) for query in (events, models)]
    assert all(before)
    db.execute("SELECT granular.flush_stream('s')")
    assert [sorted(map(str, db.execute(query))) for query in (events, models)] == before
    assert value(db, "SELECT count(*) FROM granular_stream_s WHERE part = 1") == 0
    assert_models_match(db)


def test_copy_on_conflict_and_merge(db: Connection) -> None:
    create_feed(db)
    with db.cursor().copy("COPY feed FROM STDIN") as copy:
        for i in range(1, 2001):
            copy.write_row((i, i % 2, i % 13, i % 7))
    offered = "SELECT i, 0, i % 5, i % 3 FROM generate_series({}, {}) i"
    db.execute(f"""
        INSERT INTO feed {offered.format(1990, 2010)} ON CONFLICT DO NOTHING;
        INSERT INTO feed {offered.format(2000, 2020)} ON CONFLICT (id) DO UPDATE SET k = feed.k;
        MERGE INTO feed USING ({offered.format(2010, 2030)}) s (id, k, a, b) ON feed.id = s.id
          WHEN MATCHED THEN UPDATE SET k = feed.k
          WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.k, s.a, s.b);
        INSERT INTO feed SELECT * FROM feed WHERE false""")
    assert seen(db) == 2030
    db.execute("DELETE FROM feed; TRUNCATE feed")
    assert seen(db) == 2030


@pytest.mark.parametrize("count", [5, SPILLING])
def test_rollbacks_and_savepoints(db: Connection, count: int) -> None:
    create_feed(db)
    db.execute(f"BEGIN; {rows(count)}; ROLLBACK")
    assert seen(db) == 0
    db.execute(f"""
        BEGIN; SAVEPOINT first; {rows(count)}; ROLLBACK TO first; {rows(10)};
        SAVEPOINT a; {rows(count)}; SAVEPOINT b; {rows(7)}; RELEASE b; ROLLBACK TO a;
        SAVEPOINT c; {rows(count)}; SAVEPOINT d; SAVEPOINT e; {rows(count)}; ROLLBACK TO d""")
    with pytest.raises(psycopg.errors.DivisionByZero):
        db.execute(f"{rows(3)}; SELECT 1 / 0")
    db.execute(f"ROLLBACK TO d; {rows(4)}")
    assert seen(db) == count + 14
    with connect(db.info.dbname) as other:
        assert seen(other) == 0
    db.execute("COMMIT")
    assert_models_match(db)


def test_procedures_and_deferred_triggers(db: Connection) -> None:
    create_feed(db)
    db.execute(f"""
        CREATE TABLE orders (n int);
        CREATE FUNCTION relay() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN {rows(2)}; RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER relay AFTER INSERT ON orders INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION relay()""")
    db.execute(f"""DO $$ BEGIN FOR n IN 1..100 LOOP
        INSERT INTO orders VALUES (n);
        BEGIN {rows(3)}; PERFORM 1 / (n % 4); EXCEPTION WHEN division_by_zero THEN NULL; END;
        IF n % 5 = 0 THEN ROLLBACK; ELSE COMMIT; END IF;
        END LOOP; END $$""")
    assert seen(db) == 80 * 2 + 60 * 3
    assert_models_match(db)


def test_more_keys_than_fit_in_memory(db: Connection) -> None:
    """With this many granules a few hundred models are open at once, so each step takes passes."""
    create_feed(db, '{"max_granules": 512}')
    counts = """SELECT count(*), min(n), max(n) FROM granular.stream_models('s'),
                CAST(granular.summary(model) ->> 'rows_seen' AS int) n"""
    with connect(db.info.dbname) as holder:
        for round_number, locked in enumerate([True, False, True], 1):
            if locked:
                holder.execute("BEGIN; SELECT granular.flush_stream('s')")
            db.execute(rows(4000, "i % 2000"))
            holder.execute("COMMIT" if locked else "SELECT")
            assert db.execute(counts).fetchall() == [(2000, 2 * round_number, 2 * round_number)]
    db.execute("SELECT granular.flush_stream('s')")
    assert db.execute(counts).fetchall() == [(2000, 6, 6)]
    assert value(db, "SELECT count(*) FROM granular_stream_s WHERE part = 1") == 0
    assert seen(db) == 12000


def test_a_large_load_is_queued_while_another_session_settles(db: Connection) -> None:
    create_feed(db)
    db.execute(rows(10, "1"))
    with connect(db.info.dbname) as holder:
        holder.execute("BEGIN; SELECT granular.flush_stream('s')")
        db.execute(rows(2 * SPILLING))
        assert value(db, "SELECT count(*) FROM granular_stream_s WHERE part = 1") > 2
        assert_models_match(db)
    db.execute("SELECT granular.flush_stream('s')")
    assert_models_match(db)


def test_partitions(db: Connection) -> None:
    db.execute(f"""
        CREATE TABLE feed (id bigserial, k int, a float8, b float8, day int DEFAULT 1)
          PARTITION BY LIST (day);
        CREATE TABLE first PARTITION OF feed FOR VALUES IN (1);
        {STREAM};
        CREATE TABLE second (b float8, gone int, day int DEFAULT 2, a float8, k int,
                             id bigint NOT NULL DEFAULT nextval('feed_id_seq'));
        ALTER TABLE second DROP gone;
        ALTER TABLE feed ATTACH PARTITION second FOR VALUES IN (2);
        CREATE TABLE third PARTITION OF feed FOR VALUES IN (3) PARTITION BY HASH (id);
        CREATE TABLE deep PARTITION OF third FOR VALUES WITH (MODULUS 1, REMAINDER 0)""")
    db.execute(f"{rows(100)}; {rows(100, table='second')}")
    db.execute("INSERT INTO deep (k, a, b, day) VALUES (1, 1, 1, 3)")
    assert_models_match(db)

    db.execute("UPDATE feed SET day = day % 3 + 1 WHERE id % 2 = 0")
    db.execute(f"BEGIN; {rows(5)}; UPDATE feed SET day = day % 3 + 1; {rows(5)}; COMMIT")
    db.execute("""
        MERGE INTO feed USING generate_series(201, 220) i ON feed.id = i
          WHEN MATCHED THEN UPDATE SET day = day % 3 + 1
          WHEN NOT MATCHED THEN INSERT (id, k, a, b) VALUES (i, 1, 0, 0)""")
    assert seen(db) == value(db, "SELECT count(*) FROM feed") == 220
    db.execute("""WITH gone AS (DELETE FROM feed WHERE id = 1 RETURNING *)
                  INSERT INTO feed SELECT * FROM gone""")
    assert seen(db) == 221

    db.execute("ALTER TABLE deep DISABLE TRIGGER ALL")
    assert value(db, "SELECT problem FROM granular.streams") == (
        "its trigger on public.deep is disabled"
    )
    db.execute(f"ALTER TABLE feed DETACH PARTITION second; {rows(5, table='second')}")
    db.execute("DROP TABLE third")
    assert db.execute("SELECT active, rows_seen FROM granular.streams").fetchall() == [(True, 221)]


def test_a_backfill_that_fails_leaves_no_file(db: Connection) -> None:
    db.execute(f"{FEED}; {rows(100_000)}; SET temp_file_limit = '3MB'; SET work_mem = '64MB'")
    with db.transaction():
        with pytest.raises(psycopg.errors.ConfigurationLimitExceeded), db.transaction():
            db.execute("SELECT granular.create_stream('s', 'feed', backfill_by => 'id')")
        assert value(db, "SELECT count(*) FROM pg_ls_tmpdir()") == 0


def test_backfill_learns_in_order_and_raises_no_events(db: Connection) -> None:
    db.execute(f"{FEED}; {rows(SPILLING)}; UPDATE feed SET a = a + 1e6 WHERE id % 5000 = 0")
    db.execute(f"""BEGIN; {rows(5)};
        SELECT granular.create_stream('s', 'feed', per => '{{k}}', backfill_by => 'id')""")
    assert value(db, "SELECT count(*) FROM granular.stream_events('s')") == 0
    db.execute(f"{rows(5)}; COMMIT")
    assert_models_match(db)


def test_a_call_site_sees_each_change(db: Connection) -> None:
    """PL/pgSQL keeps one call site, and so its remembered answer, for a whole transaction."""
    create_feed(db)
    db.execute("""CREATE FUNCTION learned() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
        RETURN granular.summary(granular.stream_model('s', '{"k": 1}')) ->> 'rows_seen'; END $$""")
    db.execute("BEGIN")
    answers = []
    with connect(db.info.dbname) as other:
        for session, step in [
            (db, rows(1, "1")),
            (other, rows(2, "1")),
            (db, f"SAVEPOINT a; {rows(4, '1')}"),
            (db, "ROLLBACK TO a"),
            (db, "SAVEPOINT b; SELECT granular.reset_stream('s')"),
            (db, "ROLLBACK TO b"),
        ]:
            session.execute(step)
            answers.append(value(db, "SELECT learned()"))
    assert answers == [1, 3, 7, 3, None, 3]
    db.execute("COMMIT")


@pytest.mark.parametrize(("encoding", "keys"), [("LATIN1", 2), ("WIN1252", 1), ("SQL_ASCII", 1)])
def test_text_that_is_not_utf8_never_fails_an_insert(
    new_database: Callable[..., str], encoding: str, keys: int
) -> None:
    with connect(new_database(f"ENCODING {encoding} LOCALE 'C'")) as db:
        db.execute(r"""
            CREATE EXTENSION granular;
            CREATE TABLE feed (k text PRIMARY KEY, a float8);
            SELECT granular.create_stream('s', 'feed', per => '{k}', options => '{"label": "k"}');
            INSERT INTO feed VALUES ('plain', 1), (E'\x81', 2)""")
        counts = db.execute("SELECT keys, rows_seen, rows_over_limit FROM granular.streams")
        assert counts.fetchall() == [(keys, 2, 2 - keys)]
        found = "SELECT count(granular.stream_model('s', key)) FROM granular.stream_models('s')"
        assert value(db, found) == keys
