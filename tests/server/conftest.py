"""Fixtures for tests against the server that PGHOST names, where the user is a superuser."""

import uuid
from collections.abc import Callable, Iterator

import psycopg
import pytest
from support import Connection, connect


@pytest.fixture
def new_database() -> Iterator[Callable[..., str]]:
    """Creates empty databases with the given clauses, and drops them after the test."""
    names: list[str] = []
    with psycopg.connect(autocommit=True) as admin:

        def create(clauses: str = "") -> str:
            name = f"granular_test_{uuid.uuid4().hex}"
            admin.execute(f"CREATE DATABASE {name} TEMPLATE template0 {clauses}")
            names.append(name)
            return name

        yield create
        for name in names:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def db(new_database: Callable[..., str]) -> Iterator[Connection]:
    """A connection to a database of the test's own, which has the extension."""
    with connect(new_database()) as connection:
        connection.execute("CREATE EXTENSION granular")
        yield connection
