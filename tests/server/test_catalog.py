"""Every object of the extension explains itself, and none outlives it."""

from support import connect, value

CATALOGS = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind = 'r' AND NOT relisshared
      AND relname <> 'pg_statistic'"""


def test_every_object_has_a_comment(db):
    # The array of a type and the row type of a view come with those.
    objects = db.execute("""
        SELECT pg_describe_object(classid, objid, 0), description
        FROM pg_depend JOIN pg_extension e ON e.oid = refobjid
        LEFT JOIN pg_description d ON (d.classoid, d.objoid, d.objsubid) = (classid, objid, 0)
        WHERE deptype = 'e' AND extname = 'granular' AND (classid, objid) NOT IN
              (SELECT classid, objid FROM pg_depend WHERE deptype = 'i')
    """).fetchall()
    assert len(objects) > 80
    assert [name for name, comment in objects if not comment] == []


def test_drop_extension_leaves_nothing(new_database):
    with connect(new_database()) as db:
        db.execute("CREATE TABLE feed (id serial PRIMARY KEY, a float8)")
        catalogs = [name for (name,) in db.execute(CATALOGS)]

        def counts():
            return {name: value(db, f"SELECT count(*) FROM {name}") for name in catalogs}

        before = counts()
        db.execute("CREATE EXTENSION granular")
        assert counts() != before
        db.execute("DROP EXTENSION granular")
        assert counts() == before

        db.execute("CREATE EXTENSION granular; SELECT granular.create_stream('s', 'feed')")
        db.execute("INSERT INTO feed (a) VALUES (1)")
        db.execute("DROP EXTENSION granular CASCADE")
        assert counts() == before
        db.execute("INSERT INTO feed (a) VALUES (2)")
        assert value(db, "SELECT count(*) FROM feed") == 2
