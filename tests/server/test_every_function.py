"""Every function in the catalog, with odd names and in unfriendly circumstances."""

import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from calls import (
    SOURCE,
    STREAM,
    Refusal,
    all_queries,
    create_samples,
    functions,
    literal,
    outcome,
    sample,
)
from stream_support import roles
from support import Connection, connect, value

DENIED = Refusal("42501")


@pytest.fixture
def users(db: Connection) -> Iterator[list[str]]:
    """The owner of the samples, who is the current role, and another role."""
    with roles(db, 2) as (owner, other):
        db.execute(f"GRANT CREATE ON SCHEMA public TO {owner}, {other}; SET ROLE {owner}")
        create_samples(db)
        yield [owner, other]


def outcomes(db: Connection, queries: list[str]) -> dict[str, object]:
    return {query: outcome(db, query) for query in queries}


@pytest.mark.usefixtures("users")
def test_an_ordinary_role_can_call_each(db: Connection) -> None:
    """If this fails for a new function, give its arguments in calls.py."""
    for function in functions(db):
        results = [outcome(db, function.query(arguments)) for arguments in function.choices()]
        works = not all(isinstance(result, Refusal) for result in results)
        assert works or function.name.startswith("_"), (function.signature, results)


def test_null_and_empty_arguments(db: Connection) -> None:
    create_samples(db)
    for function in functions(db):
        choices = function.choices()
        working = (c for c in choices if not isinstance(outcome(db, function.query(c)), Refusal))
        arguments = next(working, choices[0])
        for place, kind in enumerate(function.types):
            odd = {
                "record": ["NULL::record", "ROW()"],
                "anyarray": ["NULL::int[]", "'{}'::int[]", "ARRAY[NULL::record]"],
                '"any"': ["NULL", "'1'"],
                "text": ["NULL", "''", "repeat('a', 100000)"],
                "text[]": ["NULL", "'{}'", "'{NULL}'", "'{{a},{b}}'"],
                "jsonb": ["NULL", "'null'", "'[]'"],
                "regclass": ["NULL", "0", "4000000000", "'pg_class_oid_index'"],
                "integer": ["NULL", "-2147483648", "0", "2147483647"],
                "bigint": ["NULL", "-9223372036854775808", "9223372036854775807"],
                "double precision": ["NULL", "'NaN'", "-1", "'Infinity'"],
            }
            for other in odd.get(kind, ["NULL"]):
                outcome(db, function.query((*arguments[:place], other, *arguments[place + 1 :])))


@pytest.mark.usefixtures("users")
def test_each_as_an_operator(db: Connection) -> None:
    """That calls a function in ways that SQL otherwise forbids."""
    for function in functions(db):
        if len(function.types) not in (1, 2) or '"any"' in function.types:
            continue
        sides = zip(["rightarg", "leftarg"], reversed(function.types), strict=False)
        types = ", ".join(f"{side} = {kind}" for side, kind in sides)
        *left, right = function.choices()[0]
        outcome(
            db,
            f"""DO $do$ BEGIN
                  CREATE OPERATOR public.=== ({types}, function = granular.{function.name});
                  PERFORM {"".join(left)} === {right} FROM {SOURCE} r LIMIT 1;
                END $do$""",
        )


@pytest.mark.usefixtures("users")
def test_the_search_path_plays_no_part(db: Connection) -> None:
    queries = all_queries(db)
    expected = outcomes(db, queries)
    # Stand-ins that fail, for each function, operator and table that our SQL might mean.
    db.execute("""DO $do$
        DECLARE
          words text[] := ARRAY(
            SELECT DISTINCT (regexp_matches(prosrc, '\\w+', 'g'))[1] FROM pg_proc
            WHERE pronamespace = 'granular'::regnamespace);
          command text;
        BEGIN
          FOREACH command IN ARRAY ARRAY(
            SELECT format('CREATE FUNCTION public.%I(%s) RETURNS bool LANGUAGE plpgsql AS %L',
                          proname, oidvectortypes(proargtypes), 'BEGIN ASSERT false; END')
            FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace
              AND (proname = ANY (words) OR proname IN ('texteq', 'oideq', 'nameeq', 'textcat'))
              AND NOT proargtypes::oid[] && '{internal,cstring,\\"any\\"}'::regtype[]::oid[])
            || ARRAY(
            SELECT format('CREATE OPERATOR %s (leftarg = %s, rightarg = %s, function = public.%s)',
                          oprname, oprleft::regtype, oprright::regtype, oprcode)
            FROM pg_operator WHERE oprcode::text IN ('texteq', 'oideq', 'nameeq', 'textcat'))
            || ARRAY(
            SELECT format('CREATE TEMP TABLE %I ()', relname) FROM pg_class
            WHERE relnamespace = 'pg_catalog'::regnamespace AND relname = ANY (words))
          LOOP
            EXECUTE command;
          END LOOP;
        END $do$;
        SET search_path = pg_temp, public, pg_catalog""")
    assert outcome(db, "SELECT 'a'::pg_catalog.text = 'b'") == Refusal("P0004")
    assert outcomes(db, queries) == expected
    db.execute(f"ALTER TABLE {SOURCE} ADD later int; DROP TABLE {SOURCE}; RESET search_path")
    assert value(db, "SELECT count(*) FROM pg_tables WHERE tablename ~ '^granular'") == 0


def test_no_session_setting_changes_an_answer(db: Connection) -> None:
    create_samples(db)
    queries = [query for query in all_queries(db) if "stream_events" not in query]
    expected = outcomes(db, queries)
    db.execute("""
        SET timezone = 'Asia/Shanghai'; SET intervalstyle = iso_8601; SET array_nulls = off;
        SET standard_conforming_strings = off; SET transform_null_equals = on;
        SET row_security = off; SET check_function_bodies = off""")
    assert outcomes(db, queries) == expected


def test_text_is_parsed_apart_from_the_session(db: Connection) -> None:
    """From PostgreSQL 18, CST depends on the time zone, and the server caches what it means."""
    model = """{"format": 1, "task": "regressor", "target": {"name": "y"},
        "inputs": [{"name": "at", "unit": "timestamptz"},
                   {"name": "v", "kind": "array", "length": 1}],
        "rules": [{"lines": [{"slopes": [1, 0]}]}]}"""
    ours = (
        f"SELECT granular.predict('{model}', ROW('1970-01-02 00:00 CST'::text, '{{NULL}}'::text))"
    )
    theirs = "SELECT extract(epoch FROM '1970-01-02 00:00 CST'::timestamptz)"
    db.execute("SET timezone = 'Asia/Shanghai'; SET array_nulls = off")
    before = value(db, theirs)
    assert value(db, ours) == 30 * 3600
    assert value(db, theirs) == before


@pytest.mark.parametrize("encoding", ["WIN1251", "SQL_ASCII"])
def test_other_encodings_give_the_same_answers(
    db: Connection, new_database: Callable[..., str], encoding: str
) -> None:
    create_samples(db)
    queries = [query for query in all_queries(db) if "stream_events" not in query]
    with connect(new_database(f"ENCODING '{encoding}' LOCALE 'C'")) as other:
        other.execute("CREATE EXTENSION granular")
        create_samples(other)
        assert outcomes(other, queries) == outcomes(db, queries)


def test_an_ordinary_owner_restores_them_all_in_parallel(
    db: Connection, new_database: Callable[..., str], users: list[str], tmp_path: Path
) -> None:
    queries = all_queries(db)
    dump, owner = tmp_path / "dump", users[0]
    subprocess.run(["pg_dump", "-U", owner, "-Fd", "-j2", "-f", dump, db.info.dbname], check=True)
    with connect(new_database(f"OWNER {owner}")) as copy:
        try:
            restore = ["pg_restore", "-U", owner, "-e", "-j4", "--no-acl", "-d", copy.info.dbname]
            subprocess.run([*restore, dump], check=True)
            copy.execute(f"SET ROLE {owner}")
            assert outcomes(copy, queries) == outcomes(db, queries)
        finally:
            copy.execute(f"RESET ROLE; REASSIGN OWNED BY {owner} TO CURRENT_USER")


@pytest.mark.parametrize(
    "grant",
    [
        "",
        "GRANT INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER, SELECT (id) ON {0} TO {1}",
        """GRANT SELECT ON ALL TABLES IN SCHEMA public TO {1};
           ALTER TABLE {0} ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON {0} USING (k = 1)""",
    ],
    ids=["no rights", "all but reading", "row security"],
)
def test_a_stream_is_closed_to_one_who_cannot_read_every_row(
    db: Connection, users: list[str], grant: str
) -> None:
    # These tell only what the catalogs show anyone, or find nothing that is theirs to change.
    harmless = {"_stream_source", "_stream_description", "_stream_status"}
    db.execute(f"{grant.format(SOURCE, users[1])}; SET ROLE {users[1]}")
    for function in functions(db):
        if "stream" not in function.names[: len(function.types)] or function.name in harmless:
            continue
        for arguments in function.choices():
            result = outcome(db, function.query(arguments))
            assert isinstance(result, Refusal), function.query(arguments)
            assert result == DENIED or literal(STREAM) not in arguments or function.name[0] == "_"
    status = db.execute("SELECT keys, rows_seen, rows_skipped FROM granular.streams")
    assert status.fetchall() == [(None, None, None)]


def test_the_right_to_execute_is_that_of_the_function_named(
    db: Connection, users: list[str]
) -> None:
    """The planner may replace an asking function with another."""
    query = f"SELECT granular.predict({sample('regressor')}, r) FROM {SOURCE} r"
    expected = outcome(db, query)
    predict = "FUNCTION granular.predict(granular.model, record)"
    db.execute(f"RESET ROLE; REVOKE EXECUTE ON {predict} FROM PUBLIC; SET ROLE {users[0]}")
    assert outcome(db, query) == DENIED
    db.execute(f"""
        RESET ROLE; REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA granular FROM PUBLIC;
        GRANT EXECUTE ON {predict} TO PUBLIC; SET ROLE {users[0]}""")
    assert outcome(db, query) == expected


@pytest.mark.parametrize("objects", ["SCHEMA", "ALL FUNCTIONS IN SCHEMA", "ALL TABLES IN SCHEMA"])
def test_a_role_barred_from_granular_goes_on_working(
    db: Connection, users: list[str], objects: str
) -> None:
    db.execute(f"""
        RESET ROLE; REVOKE ALL ON {objects} granular FROM PUBLIC; SET ROLE {users[0]};
        INSERT INTO {SOURCE} SELECT * FROM {SOURCE};
        CREATE TABLE mine (a int); ALTER TABLE mine ADD b int; DROP TABLE mine; RESET ROLE""")
    assert value(db, "SELECT rows_seen FROM granular.streams") == 240


def test_the_labels_in_the_catalog(db: Connection) -> None:
    found = db.execute("""
        SELECT proname, provolatile, proparallel, prosecdef OR proleakproof, lanname, proconfig,
               prosqlbody IS NOT NULL, proowner = 10
        FROM pg_proc p JOIN pg_language l ON l.oid = prolang
        WHERE pronamespace = 'granular'::regnamespace AND proname <> '_asking_support'""")
    for name, volatility, parallel, is_privileged, language, settings, is_parsed, is_ours in found:
        assert is_ours and not is_privileged, name
        if "stream" in name:
            assert volatility != "i" and parallel != "s", name
        else:
            assert (volatility, parallel) == ("i", "s"), name
        if language not in ("c", "internal") and not is_parsed:
            assert "search_path=pg_catalog, pg_temp" in (settings or []), name
