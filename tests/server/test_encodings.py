"""A model means the same in a database of any encoding."""

from collections.abc import Callable, Iterator

import psycopg
import pytest
from support import Connection, connect, value

TABLE = """
    CREATE TABLE t AS
    SELECT i % 9 AS "größe", (ARRAY['öl', 'gaz'])[1 + i % 2] AS "énergie",
           (ARRAY['très', 'naïf'])[1 + i % 2] AS "qualité"
    FROM generate_series(1, 60) i"""
FIT = """SELECT granular.fit_classifier(t, 'qualité', '{"inputs": ["énergie", "größe"]}') FROM t"""


@pytest.fixture
def latin1(new_database: Callable[..., str]) -> Iterator[Connection]:
    with connect(new_database("ENCODING 'LATIN1' LOCALE 'C'")) as connection:
        connection.execute("CREATE EXTENSION granular")
        connection.execute(TABLE)
        yield connection


def test_latin1_learns_the_same_model_as_utf8(db: Connection, latin1: Connection) -> None:
    db.execute(TABLE)
    model = value(latin1, FIT)
    assert model == value(db, FIT)
    for query in [
        "SELECT granular.classify(%s, t) FROM t",
        "SELECT granular.probability(%s, t, 'très') FROM t",
        "SELECT * FROM granular.rules(%s)",
        "SELECT granular.summary(%s)",
        "SELECT %s::granular.model::jsonb::granular.model",
    ]:
        assert latin1.execute(query, [model]).fetchall() == db.execute(query, [model]).fetchall()


def test_errors_name_columns_in_the_right_encoding(latin1: Connection) -> None:
    with pytest.raises(psycopg.errors.UndefinedColumn, match='"größer"') as error:
        latin1.execute("SELECT granular.fit_regressor(t, 'größer') FROM t")
    assert '"größe"' in str(error.value.diag.message_hint)


def test_a_model_that_could_not_be_dumped_is_refused(latin1: Connection) -> None:
    model = value(latin1, FIT).replace("qualité", r"\u20ac")
    with pytest.raises(psycopg.errors.UntranslatableCharacter):
        latin1.execute("CREATE TABLE m AS SELECT %s::granular.model", [model])
