"""Nothing needs a superuser, and asking grants no access to a table."""

import uuid
from collections.abc import Callable, Iterator

import psycopg
import pytest
from support import Connection, connect, create_sales, value


@pytest.fixture
def role(new_database: Callable[..., str]) -> Iterator[tuple[str, Connection]]:
    """An ordinary role, and a superuser's connection to an empty database."""
    name = f"granular_test_{uuid.uuid4().hex}"
    with connect(new_database()) as db:
        db.execute(f"CREATE ROLE {name}")
        yield name, db
        db.execute(f"""
            RESET ROLE;
            REASSIGN OWNED BY {name} TO CURRENT_USER;
            DROP OWNED BY {name};
            DROP ROLE {name};
        """)


def test_a_database_owner_installs_uses_and_drops_it(role: tuple[str, Connection]) -> None:
    name, db = role
    db.execute(f"ALTER DATABASE {db.info.dbname} OWNER TO {name}; SET ROLE {name}")
    db.execute("CREATE EXTENSION granular")
    create_sales(db, 100)
    query = (
        "SELECT granular.summary(granular.fit_regressor(s, 'price')) -> 'rows_seen' FROM sales s"
    )
    assert value(db, query) == 100
    db.execute("DROP EXTENSION granular")
    assert value(db, "SELECT to_regnamespace('granular')") is None


def test_asking_needs_the_same_rights_as_reading_the_row(role: tuple[str, Connection]) -> None:
    name, db = role
    db.execute("CREATE EXTENSION granular")
    create_sales(db, 100)
    db.execute(f"""
        CREATE TABLE m AS
          SELECT granular.fit_regressor(s, 'price', '{{"inputs": ["area"]}}') AS model FROM sales s;
        GRANT SELECT ON m TO {name};
        GRANT SELECT (area) ON sales TO {name};
        SET ROLE {name};
    """)
    query = "SELECT count(granular.predict(model, s)) FROM m, {} s"
    assert value(db, query.format("(SELECT area FROM sales)")) > 90
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        db.execute(query.format("sales"))
