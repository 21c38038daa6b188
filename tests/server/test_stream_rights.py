"""Who may do what with a stream, and what happens when its objects are changed by hand."""

import random
from collections.abc import Iterator

import psycopg
import pytest
from psycopg import errors
from stream_support import FEED, STREAM, assert_models_match, create_feed, roles, rows, seen
from support import Connection, connect, value

READS = [
    """SELECT granular.stream_model('s', '{"k": 1}')""",
    "SELECT granular.stream_models('s')",
    "SELECT granular.stream_events('s')",
    "SELECT granular.stream_events('s', 0)",
    "SELECT granular.flush_stream('s')",
    "SELECT granular._stream_counts('s', 'feed')",
]
CHANGES = [
    "SELECT granular.create_stream('another', 'feed')",
    "SELECT granular.reset_stream('s')",
    """SELECT granular.reset_stream('s', '{"k": 1}')""",
    "SELECT granular.drop_stream('s')",
    "SELECT granular._backfill_stream('s', 'feed', 'id')",
]
TABLES = "SELECT schemaname, tablename, tableowner FROM pg_tables WHERE tablename ~ '^granular'"


@pytest.fixture
def users(db: Connection) -> Iterator[list[str]]:
    """The owner of a stream of 300 rows, who is the current role, and another role."""
    with roles(db, 2) as (owner, other):
        db.execute(f"GRANT CREATE ON SCHEMA public TO {owner}, {other}; SET ROLE {owner}")
        create_feed(db)
        db.execute(rows(300))
        yield [owner, other]


def assert_denied(db: Connection, queries: list[str]) -> None:
    for query in queries:
        with pytest.raises(errors.InsufficientPrivilege):
            db.execute(query)


def test_a_role_that_only_inserts(db: Connection, users: list[str]) -> None:
    db.execute(f"""
        GRANT INSERT, SELECT (k, a) ON feed TO {users[1]}; GRANT USAGE ON feed_id_seq TO PUBLIC;
        SET ROLE {users[1]}""")
    db.execute(rows(700))
    assert_denied(db, [*READS, *CHANGES, "SELECT * FROM granular_stream_s"])
    status = db.execute("SELECT active, keys, rows_seen FROM granular.streams").fetchall()
    assert status == [(True, None, None)]
    db.execute("RESET ROLE")
    assert seen(db) == 1000


def test_a_reader_and_row_security(db: Connection, users: list[str]) -> None:
    owner, reader = users
    db.execute(f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {reader}; SET ROLE {reader}")
    for query in READS:
        db.execute(query)
    assert_denied(db, CHANGES)
    db.execute(f"""SET ROLE {owner}; ALTER TABLE feed ENABLE ROW LEVEL SECURITY;
                   CREATE POLICY own ON feed USING (k = 1); SET ROLE {reader}""")
    assert_denied(db, READS)
    assert value(db, "SELECT count(*) FROM granular_stream_s") == 0

    db.execute(f"SET ROLE {owner}")
    assert seen(db) == 300
    db.execute("ALTER TABLE feed FORCE ROW LEVEL SECURITY")
    assert_denied(db, [*READS, "SELECT granular.create_stream('t', 'feed', backfill_by => 'id')"])


def test_another_table_cannot_feed_or_remove_a_stream(db: Connection, users: list[str]) -> None:
    definition = value(db, "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname ~ 'define'")
    db.execute(f"""
        SET ROLE {users[1]};
        {FEED.replace("feed", "mine")};
        {definition.replace("public.feed", "mine")};
        CREATE TRIGGER granular_stream_s AFTER INSERT ON mine
          FOR EACH ROW EXECUTE FUNCTION granular._stream_trigger();
        {rows(5, table="mine")}""")
    with pytest.raises(errors.DuplicateObject):
        db.execute("SELECT granular.stream_models('s')")
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        db.execute("SELECT granular._stream_counts('s', 'mine')")
    db.execute("RESET ROLE; ALTER TABLE mine ADD c int; DROP TABLE mine")
    assert db.execute(TABLES).fetchall() == [("public", "granular_stream_s", users[0])]
    assert seen(db) == 300


def test_a_role_barred_from_the_schema_can_change_its_tables(
    db: Connection, users: list[str]
) -> None:
    db.execute(f"""
        REVOKE USAGE ON SCHEMA granular FROM PUBLIC; SET ROLE {users[1]};
        CREATE TABLE mine (a int); ALTER TABLE mine ADD b int; DROP TABLE mine""")
    assert value(db, "SELECT to_regclass('mine')") is None


def test_the_search_path_plays_no_part(db: Connection) -> None:
    db.execute(f"""
        {FEED}; {rows(5)};
        CREATE FUNCTION format(text, regclass, text) RETURNS text RETURN 1 / (random() * 0)::int;
        CREATE TEMP TABLE pg_class ();
        SET search_path = pg_temp, public, pg_catalog;
        SELECT granular.create_stream('s', 'feed', backfill_by => 'id')""")
    assert seen(db) == 5
    db.execute("SELECT granular.drop_stream('s')")
    assert db.execute(TABLES).fetchall() == []


def test_a_stream_follows_its_source(db: Connection, users: list[str]) -> None:
    db.execute(f"""
        RESET ROLE; CREATE SCHEMA plant; ALTER TABLE feed SET SCHEMA plant;
        ALTER TABLE plant.feed OWNER TO {users[1]}; {rows(5, table="plant.feed")}""")
    assert db.execute(TABLES).fetchall() == [("plant", "granular_stream_s", users[1])]
    assert seen(db) == 305
    db.execute("DROP SCHEMA plant CASCADE")
    assert value(db, "SELECT count(*) FROM granular.streams") == 0


def test_dropping_the_extension_leaves_the_source_working(db: Connection) -> None:
    create_feed(db)
    db.execute(rows(5))
    db.execute(f"BEGIN; {rows(5)}; DROP EXTENSION granular CASCADE; {rows(5)}; COMMIT")
    assert db.execute(TABLES).fetchall() == []
    db.execute(f"CREATE EXTENSION granular; {STREAM}; {rows(5)}")
    assert seen(db) == 5


@pytest.mark.parametrize(
    "change",
    [
        "DROP TABLE {}",
        "ALTER TABLE {} RENAME TO other",
        "ALTER TABLE {} NOT OF",
        "ALTER TABLE {} SET UNLOGGED",
        "ALTER TABLE {} DROP CONSTRAINT granular_index_s",
        "CREATE INDEX ON {} (length(data))",
        "CREATE INDEX ON {} (at)",
        "CREATE UNIQUE INDEX ON {} (lane, part, position, at) WHERE part = 1",
        "ALTER TABLE feed DROP COLUMN b CASCADE",
    ],
)
def test_a_broken_stream_is_inactive_and_inserts_go_on(db: Connection, change: str) -> None:
    create_feed(db)
    insert = "INSERT INTO feed (k, a) VALUES (1, 1)"
    with connect(db.info.dbname) as writer:
        writer.execute(insert)
        db.execute(f"BEGIN; {insert}; {change.format('granular_stream_s')}; COMMIT")
        writer.execute(insert)
    assert value(db, "SELECT NOT active AND problem IS NOT NULL FROM granular.streams")
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        db.execute("SELECT granular.stream_models('s')")
    db.execute("SELECT granular.drop_stream('s')")
    assert value(db, "SELECT count(*) FROM granular.streams") == 0


def test_maintenance_and_added_code_do_no_harm(db: Connection) -> None:
    create_feed(db)
    for step in [
        """CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''ran''; END';
           CREATE TRIGGER fail BEFORE INSERT OR DELETE ON granular_stream_s
             FOR EACH ROW EXECUTE FUNCTION fail();
           ALTER TABLE granular_stream_s ADD CHECK (false) NOT VALID""",
        "REINDEX TABLE CONCURRENTLY granular_stream_s",
        "VACUUM FULL granular_stream_s",
        "VACUUM FREEZE granular_stream_s",
    ]:
        db.execute(step)
        for count in (500, 3, 3):
            db.execute(rows(count))
    assert_models_match(db)


def test_a_damaged_model_fails_no_commit(db: Connection) -> None:
    create_feed(db)
    db.execute(rows(300))
    db.execute("UPDATE granular_stream_s SET data = substr(data, 1, 60) WHERE lane <> 0")
    warnings: list[str | None] = []
    db.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    db.execute(rows(9000))
    assert 'stream "s" could not learn its pending rows' in str(warnings)
    assert value(db, "SELECT count(*) FROM feed") == 9300
    assert value(db, "SELECT active FROM granular.streams") is False
    db.execute("SELECT granular.reset_stream('s'); TRUNCATE feed")
    db.execute(rows(30))
    assert_models_match(db)


def test_any_damage_gives_an_answer_or_a_proper_error(db: Connection) -> None:
    create_feed(db, '{"alert_above": 1.5}')
    db.execute(rows(600))
    with psycopg.connect(dbname=db.info.dbname) as holder:
        holder.execute("SELECT granular.flush_stream('s')")
        db.execute(rows(8, "i"))
    draw = random.Random(1)
    failures = 0
    for _ in range(300):
        db.execute("BEGIN")
        db.execute(
            """UPDATE granular_stream_s SET data = set_byte(data, %s %% length(data), %s)
               WHERE part = %s""",
            [draw.randrange(100), draw.choice([0, 1, 7, 127, 255]), draw.randrange(3)],
        )
        try:
            for query in READS:
                db.execute(query)
        except errors.DataError:
            failures += 1
        except errors.ObjectNotInPrerequisiteState as error:
            assert "no longer keeps" in str(error)
        db.execute("ROLLBACK")
    assert 30 < failures < 300
