"""curves, plot and report, read back as the programs that show them would."""

import json
import math
import os
import re
import subprocess
import time
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import psycopg
import pytest
from support import Connection, connect, create_sales, value

SVG = "{http://www.w3.org/2000/svg}"
SHAPES = {"svg", "title", "style", "rect", "path", "circle", "text"}
PAGE = {"html", "head", "meta", "body", "h1", "h2", "p", "ul", "li", "b", "i", "span", "div"}
PAGE |= {"dl", "dt", "dd"}

FITS = {
    "regressor": """fit_regressor(s, 'price', '{"ignore": ["band"], "rules": 3}')""",
    "one rule": """fit_regressor(s, 'price', '{"rules": 1}')""",
    "classifier": """fit_classifier(s, 'band', '{"rules": 3, "folds": 2}')""",
    "interval": """fit_regressor(s, 'price', '{"coverage": 0.9, "max_rules": 2}')""",
    "unbounded": """fit_regressor(s, 'price', '{"coverage": 0.999, "max_rules": 2}')""",
    "general": """fit_classifier(s, 'band', '{"method": "gt2_constant", "max_rules": 2}')""",
    "published": """fit_regressor(s, 'price', '{"published": true}')""",
    "type-2": """fit_regressor(s, 'price', '{"published": true, "method": "gt2_scaled"}')""",
    "clusters": "fit_clusters(s)",
    "fcm": """fit_clusters(s, '{"method": "fcm", "clusters": 3}')""",
    "subtractive": """fit_clusters(s, '{"method": "subtractive"}')""",
    "evolving": """evolve(s, '{"label": "band"}' ORDER BY id)""",
    "published evolving": """evolve(s, '{"published": true}' ORDER BY id)""",
}

FAN = {
    "format": 1,
    "task": "regressor",
    "inputs": [{"name": "temp_c"}, {"name": "mode", "kind": "category", "levels": ["on", "eco"]}],
    "features": [{"input": 0}, {"input": 1, "kind": "levels", "levels": ["eco"]}],
    "target": {"name": "rpm"},
    "rules": [
        {"terms": [{"feature": 0, "center": 15, "sigma": 5}], "lines": [{"intercept": 600}]},
        {"terms": [{"feature": 1, "center": 1, "sigma": 1}], "lines": [{"slopes": [60, 0]}]},
    ],
}


class PageReader(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.text = ""
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        assert not any(name.startswith("on") or name in ("src", "href") for name, _ in attrs)

    def handle_data(self, data: str) -> None:
        self.text += data


def svg_text(svg: str) -> str:
    root = ElementTree.fromstring(svg)
    assert svg.isascii()
    assert root.tag == SVG + "svg"
    assert {element.tag.removeprefix(SVG) for element in root.iter()} <= SHAPES
    return "\n".join(root.itertext())


def page_text(page: str) -> str:
    ElementTree.fromstring(page)
    reader = PageReader(page)
    assert page.isascii()
    assert reader.tags <= SHAPES | PAGE
    assert not re.search(r"url\(|@import|//", page)
    return reader.text


def test_every_kind_of_model_is_drawn(db: Connection) -> None:
    create_sales(db, 300)
    for kind, fit in FITS.items():
        model = value(db, f"SELECT granular.{fit} FROM sales s")
        svg_text(value(db, "SELECT granular.plot(%s)", [model]))
        assert "area" in svg_text(value(db, "SELECT granular.plot(%s, 'area')", [model])), kind
        both = svg_text(value(db, "SELECT granular.plot(%s, 'area', 'copies')", [model]))
        assert "by area and copies" in both, kind
        page = page_text(value(db, "SELECT granular.report(%s)", [model]))
        listed = (
            "description FROM granular.clusters"
            if "fit_clusters" in fit
            else "rule FROM granular.rules"
        )
        assert value(db, f"SELECT {listed}(%s) LIMIT 1", [model]) in page, kind
        assert ("2-fold cross-validation" in page) == ("folds" in fit), kind
        planes = value(db, "SELECT count(DISTINCT alpha) FROM granular.curves(%s, 3)", [model])
        assert planes == (5 if "gt2" in fit else 0), kind


def test_axes_are_in_the_columns_units(db: Connection) -> None:
    create_sales(db, 900)
    model = value(db, f"SELECT granular.{FITS['one rule']} FROM sales s")
    ticks = svg_text(value(db, "SELECT granular.plot(%s, 'sold_on', 'town')", [model])).split("\n")
    assert {"2021-01", "Ely", "Leeds", "York"} <= set(ticks)
    assert "rooms[2]" in svg_text(value(db, "SELECT granular.plot(%s, 'rooms[2]')", [model]))


def test_curves_of_rules_written_by_hand(db: Connection) -> None:
    def grade(sigmas: float) -> list[object]:
        return [pytest.approx(math.exp(-(sigmas**2) / 2))] * 2

    assert db.execute("SELECT * FROM granular.curves(%s, 3)", [json.dumps(FAN)]).fetchall() == [
        (1, "temp_c", None, 0, *grade(3), None),
        (1, "temp_c", None, 15, *grade(0), None),
        (1, "temp_c", None, 30, *grade(3), None),
        (2, "mode", None, 1, *grade(0), "eco"),
        (2, "mode", None, 2, *grade(1), "on"),
    ]
    page = page_text(value(db, "SELECT granular.report(%s)", [json.dumps(FAN)]))
    assert "does not record what it was learned from" in page


def test_curves_of_an_evolving_model_are_its_memberships(db: Connection) -> None:
    db.execute("""
        CREATE TABLE m AS SELECT granular.evolve(t ORDER BY i) AS model
        FROM generate_series(1, 400) i, LATERAL (SELECT i % 2 * 10 + sin(i) AS x) t""")
    gaps = db.execute("""
        WITH drawn AS (SELECT cluster_id, x, max(lower) AS lower, max(upper) AS upper
                       FROM m, granular.curves(model) JOIN granular.rules(model) USING (rule_id)
                       GROUP BY 1, 2)
        SELECT abs(d.lower - g.lower) + abs(d.upper - g.upper)
        FROM m, drawn d, granular.memberships(model, ROW(d.x)) g
        WHERE g.cluster_id = d.cluster_id""").fetchall()
    assert len(gaps) >= 101
    assert max(gaps) == (0,)


def test_refusals_say_what_to_do(db: Connection) -> None:
    create_sales(db, 100)
    model = value(db, f"SELECT granular.{FITS['one rule']} FROM sales s")
    for call, state, hint in [
        ("plot(%s, 'aera')", "42703", 'Did you mean "area"?'),
        ("plot(%s, 'area', 'Town')", "42703", 'Did you mean "town"?'),
        ("plot(%s, 'price')", "42703", "It is the target."),
        ("plot(%s, 'id')", "42703", "It was left out: "),
        ("plot(%s, 'rooms')", "42703", '"rooms[1]"'),
        ("plot(%s, 'area', 'area')", "22023", "two different inputs"),
        ("curves(%s, 1)", "22023", "Leave it out"),
        ("curves(%s, 2147483647)", "22023", "Leave it out"),
    ]:
        with pytest.raises(psycopg.Error) as error:
            db.execute(f"SELECT granular.{call}", [model])
        assert error.value.sqlstate == state, call
        assert hint in str(error.value.diag.message_hint), call


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("""</svg><u x="'>&lt;""", None),
        ("]]><!-- {} %s", None),
        ("größe 大小 😀", None),
        ("a\x01\n\x85\uffff\u202eb", "a␁␊���b"),
    ],
)
def test_names_stay_text(db: Connection, text: str, shown: str | None) -> None:
    shown = shown or text
    number, category, target = (f"{text}{n}" for n in "123")
    db.execute(
        psycopg.sql.SQL("""
            CREATE TABLE t AS
            SELECT sin(i) + i % 3 AS {}, {text} || 'c' || i % 2 AS {}, {text} || 'y' || i % 3 AS {},
                   i % 7 AS other
            FROM generate_series(1, 150) i""").format(
            *map(psycopg.sql.Identifier, [number, category, target]), text=text
        )
    )
    for fit, argument, expected in [
        ("fit_classifier(t, %s, '{\"rules\": 3}')", target, ["1", "2", "3", "c0", "y2"]),
        ("fit_clusters(t, %s)", '{"clusters": 3}', ["1", "2", "c0"]),
        ("evolve(t, %s)", json.dumps({"label": target}), ["1", "y2"]),
    ]:
        model = value(db, f"SELECT granular.{fit} FROM t", [argument])
        second = "other" if "evolve" in fit else category
        svg_text(value(db, "SELECT granular.plot(%s)", [model]))
        pictures = svg_text(value(db, "SELECT granular.plot(%s, %s)", [model, number]))
        pictures += svg_text(value(db, "SELECT granular.plot(%s, %s, %s)", [model, number, second]))
        assert [end for end in expected if shown + end not in pictures] == [], fit
        assert shown + "1" in page_text(value(db, "SELECT granular.report(%s)", [model]))
        assert value(db, "SELECT bool_or(input = %s) FROM granular.curves(%s, 2)", [number, model])


@pytest.mark.parametrize(("database", "client"), [("LATIN1", "LATIN1"), ("UTF8", "SJIS")])
def test_psql_writes_the_same_page_in_any_encoding(
    db: Connection, new_database: Callable[..., str], database: str, client: str
) -> None:
    model = json.dumps(FAN).replace("rpm", "débit à l'été")
    name = new_database(f"ENCODING '{database}' LOCALE 'C'")
    with connect(name) as other:
        other.execute("CREATE EXTENSION granular")
        other.execute("CREATE TABLE m AS SELECT %s::granular.model AS model", [model])
        assert "débit" in svg_text(value(other, "SELECT granular.plot(model, 'mode') FROM m"))
    page = subprocess.check_output(
        ["psql", "-X", "-d", name, "-Atc", "SELECT granular.report(model) FROM m"],
        env={**os.environ, "PGCLIENTENCODING": client},
    ).decode("ascii")
    assert page == value(db, "SELECT granular.report(%s)", [model]) + "\n"
    assert "What predicts débit à l'été" in page_text(page)


def test_a_large_model_gives_bounded_pictures_and_can_be_cancelled(db: Connection) -> None:
    inputs = 200
    rules = [
        {
            "terms": [{"feature": j, "center": (r * j) % 17, "sigma": 3} for j in range(inputs)],
            "lines": [{"intercept": r}],
        }
        for r in range(256)
    ]
    names = [{"name": f"{j}" + "<" * 5000} for j in range(inputs)]
    model = {**FAN, "inputs": names, "rules": rules}
    del model["features"]
    db.execute("CREATE TABLE m AS SELECT %s::granular.model AS model", [json.dumps(model)])
    for function in ["plot", "report"]:
        assert value(db, f"SELECT length(granular.{function}(model)) FROM m") < 2_000_000
    with pytest.raises(psycopg.errors.ProgramLimitExceeded) as error:
        db.execute("SELECT count(*) FROM m, granular.curves(model, 1000)")
    assert error.value.diag.message_hint == "Ask for at most 195 points."

    db.execute("SET statement_timeout = 50")
    start = time.monotonic()
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.execute("SELECT count(*) FROM m, granular.curves(model, 195)")
    assert time.monotonic() - start < 2.5


def test_the_picture_in_the_docs_is_sound() -> None:
    assert "temp_max" in svg_text((Path(__file__).parents[2] / "docs/seattle.svg").read_text())
