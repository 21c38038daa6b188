"""A database made by any released script works with this library, and upgrades to a fresh one.

At each release, copy its install script into tests/released.
"""

from pathlib import Path

import psycopg
import pytest
from support import connect, create_sales, value

RELEASES = sorted((Path(__file__).parents[1] / "released").glob("*.sql"))

# Each object of the extension, with all that a script can say about it.
CATALOG = """
    SELECT pg_describe_object(classid, objid, 0),
           (SELECT description FROM pg_description
            WHERE (classoid, objoid, objsubid) = (classid, objid, 0)),
           CASE classid::regclass::text
             WHEN 'pg_proc' THEN (
               SELECT concat(proacl, CASE prokind WHEN 'a' THEN (
                 SELECT concat(to_jsonb(a) - 'aggtranstype', aggtranstype::regtype, proparallel,
                               pg_get_function_arguments(p.oid))
                 FROM pg_aggregate a WHERE aggfnoid = p.oid) ELSE pg_get_functiondef(p.oid) END)
               FROM pg_proc p WHERE p.oid = objid)
             WHEN 'pg_class' THEN (SELECT concat(relacl, reloptions, pg_get_viewdef(c.oid))
                                   FROM pg_class c WHERE c.oid = objid)
             WHEN 'pg_type' THEN (
               SELECT concat_ws(' ', typinput, typoutput, typreceive, typsend, typstorage,
                                ARRAY(SELECT attname || ' ' || atttypid::regtype FROM pg_attribute
                                      WHERE attrelid = typrelid ORDER BY attnum))
               FROM pg_type t WHERE t.oid = objid)
             WHEN 'pg_cast' THEN (SELECT concat(castfunc::regproc, castcontext)
                                  FROM pg_cast c WHERE c.oid = objid)
             WHEN 'pg_event_trigger' THEN (SELECT concat(evtevent, evtfoid::regproc, evttags)
                                           FROM pg_event_trigger e WHERE e.oid = objid)
             WHEN 'pg_namespace' THEN (SELECT nspacl::text FROM pg_namespace n WHERE n.oid = objid)
           END
    FROM pg_depend JOIN pg_extension e ON e.oid = refobjid
    WHERE deptype = 'e' AND extname = 'granular' ORDER BY 1"""

USERS_OBJECTS = """
    CREATE TABLE m AS SELECT granular.fit_regressor(s, 'price') AS model FROM sales s;
    CREATE VIEW estimates AS SELECT id, granular.predict(model, s) FROM m, sales s;
    CREATE VIEW refitted AS SELECT granular.fit_regressor(s, 'price')::text FROM sales s;
    CREATE VIEW watched AS SELECT stream, rows_seen FROM granular.streams;
    CREATE TABLE feed (id serial PRIMARY KEY, a float8);
    SELECT granular.create_stream('s', 'feed');"""
FEED = "INSERT INTO feed (a) SELECT sin(i) FROM generate_series(1, 50) i"


def install(db, script):
    """Creates the extension as the release did. This also finds each C function that it names."""
    share = value(db, "SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")
    copy = Path(share, "extension", "granular--released.sql")
    copy.write_bytes(script.read_bytes())
    copy.chmod(0o644)
    try:
        db.execute("CREATE EXTENSION granular VERSION released")
    finally:
        copy.unlink()
    db.execute("UPDATE pg_extension SET extversion = %s WHERE extname = 'granular'", [script.stem])


def upgrade(db):
    installed, newest = db.execute(
        "SELECT installed_version, default_version FROM pg_available_extensions"
        " WHERE name = 'granular'"
    ).fetchone()
    if installed == newest:
        db.execute(f"ALTER EXTENSION granular UPDATE TO '{newest}-refresh'")
    db.execute("ALTER EXTENSION granular UPDATE")
    assert value(db, "SELECT extversion FROM pg_extension WHERE extname = 'granular'") == newest


def answers(db):
    queries = ["TABLE estimates ORDER BY id", "TABLE refitted", "TABLE watched"]
    queries.append("SELECT granular.stream_model('s')::text")
    return [db.execute(query).fetchall() for query in queries]


@pytest.mark.parametrize("script", RELEASES, ids=lambda script: script.stem)
def test_users_objects_survive_and_the_catalog_is_a_fresh_ones(db, new_database, script):
    with connect(new_database()) as old:
        install(old, script)
        create_sales(old, 200)
        old.execute(USERS_OBJECTS)
        old.execute(FEED)
        before = answers(old)

        upgrade(old)

        assert old.execute(CATALOG).fetchall() == db.execute(CATALOG).fetchall()
        assert answers(old) == before
        old.execute(FEED)
        assert value(old, "SELECT rows_seen FROM watched") == 100
        old.execute("SET ROLE pg_read_all_data")
        assert value(old, "SELECT count(*) FROM granular_stream_s") > 0


def test_the_owner_can_refresh_and_what_was_revoked_stays_so(new_database):
    name = new_database()
    with connect(name) as db, db.transaction() as transaction:
        db.execute(f"""
            CREATE ROLE refresher; GRANT CREATE ON DATABASE {name} TO refresher;
            SET ROLE refresher; CREATE EXTENSION granular; RESET ROLE;
            REVOKE USAGE ON SCHEMA granular FROM PUBLIC;
            REVOKE EXECUTE ON FUNCTION granular.summary FROM PUBLIC""")
        before = db.execute(CATALOG).fetchall()
        db.execute("SET ROLE refresher")
        upgrade(db)
        db.execute("RESET ROLE")
        assert db.execute(CATALOG).fetchall() == before
        raise psycopg.Rollback(transaction)
