"""A fit over a window frame is the fit of the frame's rows."""

import pytest
from support import Connection, create_sales

FIT = """granular.fit_regressor(s, 'price', '{"rules": 1, "sample": 20}')"""


@pytest.mark.parametrize(
    ("window", "frame"),
    [
        ("ORDER BY id", "s.id <= here.id"),
        (
            "ORDER BY id ROWS BETWEEN 30 PRECEDING AND 1 PRECEDING",
            "here.id - s.id BETWEEN 1 AND 30",
        ),
        ("PARTITION BY town", "s.town = here.town"),
    ],
)
def test_a_window_gives_the_model_of_its_frame(db: Connection, window: str, frame: str) -> None:
    create_sales(db, 90)
    windowed = db.execute(f"SELECT id, {FIT} OVER ({window}) FROM sales s ORDER BY id").fetchall()
    plain = f"SELECT id, (SELECT {FIT} FROM sales s WHERE {frame}) FROM sales here ORDER BY id"
    assert windowed == db.execute(plain).fetchall()
