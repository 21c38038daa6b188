"""The binary form of a model: the byte 1, then its JSON."""

import psycopg
import pytest
from support import Connection, create_sales, value


@pytest.fixture
def model(db: Connection) -> str:
    create_sales(db, 200)
    db.execute("""
        CREATE TABLE models AS SELECT granular.fit_classifier(s, 'band') AS model FROM sales s;
        CREATE TABLE copies (LIKE models);
    """)
    return str(value(db, "SELECT model FROM models"))


def receive(db: Connection, data: bytes) -> None:
    with db.cursor().copy("COPY copies FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["bytea"])
        copy.write_row([data])


def test_binary_copy_round_trips(db: Connection, model: str) -> None:
    with db.cursor().copy("COPY models TO STDOUT (FORMAT binary)") as out:
        data = b"".join(out)
    with db.cursor().copy("COPY copies FROM STDIN (FORMAT binary)") as copy:
        copy.write(data)
    assert value(db, "SELECT model FROM copies") == model


def test_a_client_can_read_and_write_the_binary_form(db: Connection, model: str) -> None:
    data = b"\x01" + model.encode()
    assert db.execute("SELECT model FROM models", binary=True).fetchall() == [(data,)]
    receive(db, data)
    assert value(db, "SELECT model FROM copies") == model


def test_damaged_bytes_are_refused(db: Connection, model: str) -> None:
    text = model.encode()
    for data in [
        b"",
        b"\x01",
        text,
        b"\x02" + text,
        b"\x01" + text[:-1],
        b"\x01" + text + b"\x00",
        b"\x01" + text.replace(b"town", b"t\xffwn"),
        b"\x01" + text.replace(b"classifier", b"regressor"),
    ]:
        with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="invalid model"):
            receive(db, data)
