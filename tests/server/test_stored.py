"""Values that a release stored open in this build, and give the answers that they gave then.

Each folder of tests/stored is a release. To add one, run this file as a program against that
release's build: scripts/with-server python3 tests/server/test_stored.py VERSION
"""

import json
import sys
from pathlib import Path
from typing import Any

import psycopg
import pytest
from support import Connection, connect, value

STORED = Path(__file__).parents[1] / "stored"
FEW = {"inputs": ["x", "z"], "rules": 2}
FITS = {
    "regressor": ("fit_regressor(t, 'y', %s)", {"ignore": ["band", "hot"], "rules": 3}),
    "log_regressor": ("fit_regressor(t, 'y', %s)", {**FEW, "target_scale": "log"}),
    "date_regressor": ("fit_regressor(t, 'day', %s)", {"inputs": ["x", "fuel"], "rules": 1}),
    "published_regressor": ("fit_regressor(t, 'y', %s)", {"inputs": ["x"], "published": True}),
    "scorecard": ("fit_classifier(t, 'hot', %s)", {"inputs": ["x", "fuel"], "rules": 1}),
    "classifier": ("fit_classifier(t, 'band', %s)", {"inputs": ["x", "z", "fuel"], "rules": 3}),
    "published_classifier": ("fit_classifier(t, 'band', %s)", {"inputs": ["x"], "published": True}),
    "intervals": ("fit_regressor(t, 'y', %s)", {**FEW, "coverage": 0.9}),
    "general_intervals": ("fit_regressor(t, 'y', %s)", {**FEW, "method": "gt2_scaled"}),
    "label_sets": ("fit_classifier(t, 'band', %s)", {**FEW, "coverage": 0.9}),
    "published_intervals": (
        "fit_regressor(t, 'y', %s)",
        {**FEW, "method": "it2_justifiable", "published": True, "iterations": 5},
    ),
    "published_label_sets": (
        "fit_classifier(t, 'band', %s)",
        {**FEW, "method": "gt2_constant", "published": True, "rules": 3},
    ),
    "clusters": ("fit_clusters(t, %s)", {"inputs": ["x", "z", "fuel"], "clusters": 3}),
    "fcm_clusters": ("fit_clusters(t, %s)", {"inputs": ["x", "z"], "method": "fcm", "clusters": 2}),
    "evolving": (
        "evolve(t, %s ORDER BY id)",
        {"inputs": ["x", "z"], "label": "band", "max_granules": 8},
    ),
    "published_evolving": (
        "evolve(t, %s ORDER BY id)",
        {"inputs": ["x", "z"], "label": "band", "published": True, "max_granules": 8},
    ),
}
SKETCHES = {
    "regressor": {"target": "y", "inputs": ["x", "fuel", "day", "v"], "weight": "z", "rules": 2},
    "classifier": {"target": "band", "inputs": ["x", "fuel"], "rules": 1},
    "clusters": {"inputs": ["z", "hot"], "clusters": 2},
}

# Wording may improve from one release to the next, so only numbers and labels are kept.
QUESTIONS = {
    **{
        function: f"SELECT to_jsonb(granular.{function}(model, a)) FROM m, asked a ORDER BY a.id"
        for function in [
            "predict",
            "predict_interval",
            "classify",
            "probabilities",
            "plausible_labels",
            "assign",
            "memberships",
            "anomaly",
        ]
    },
    "support": "SELECT support FROM m, granular.rules(model) ORDER BY rule_id",
    "rows_seen": "SELECT granular.summary(model) -> 'rows_seen' FROM m",
    "evolve_from": """SELECT granular.summary(granular.evolve_from(
        model, ARRAY(SELECT t FROM learned t ORDER BY id LIMIT 5))) -> 'rows_seen' FROM m""",
}


def prepare(db: Connection) -> None:
    """The casts reach the bytes on disk, which pg_upgrade hands to a later build as they are."""
    db.execute((STORED / "rows.sql").read_text(encoding="utf-8"))
    db.execute("""
        CREATE CAST (granular.model AS bytea) WITHOUT FUNCTION;
        CREATE CAST (bytea AS granular.model) WITHOUT FUNCTION;
        CREATE CAST (bytea AS granular.sketch) WITHOUT FUNCTION;
        CREATE TABLE m (model granular.model);
        CREATE TABLE s (sketch granular.sketch)""")


def answers(db: Connection) -> dict[str, Any]:
    """To the questions that the model in the table m takes."""
    found = {}
    for name, query in QUESTIONS.items():
        try:
            found[name] = [answer for (answer,) in db.execute(query)]
        except psycopg.errors.InvalidParameterValue:
            continue
    return found


def rounded(answer: Any) -> Any:
    """Another C library may differ in the last bits of exp and log."""
    if isinstance(answer, dict):
        return {key: rounded(item) for key, item in answer.items()}
    if isinstance(answer, list):
        return [rounded(item) for item in answer]
    return pytest.approx(answer, rel=1e-12) if isinstance(answer, float) else answer


def receive(db: Connection, table: str, data: bytes) -> None:
    with db.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy:
        copy.set_types(["bytea"])
        copy.write_row([data])


@pytest.mark.parametrize("form", ["text", "binary", "disk"])
def test_stored_models_answer_as_they_did(db: Connection, form: str) -> None:
    prepare(db)
    paths = sorted(STORED.glob("*/*.model.json"))
    assert len(paths) >= len(FITS)
    for path in paths:
        text = path.read_text(encoding="utf-8")
        db.execute("TRUNCATE m")
        if form == "text":
            db.execute("INSERT INTO m VALUES (%s)", [text])
        elif form == "binary":
            receive(db, "m", b"\x01" + text.encode())
        else:
            disk = path.with_suffix(".disk").read_bytes()
            db.execute("INSERT INTO m VALUES (%s::granular.model)", [disk])
        expected = json.loads(path.with_suffix(".answers").read_text(encoding="utf-8"))
        found = answers(db)
        assert {name: found.get(name) for name in expected} == rounded(expected), path.name
        assert value(db, "SELECT model::jsonb FROM m") == json.loads(text), path.name


def sketch_of(task: str, rows: str) -> str:
    options = json.dumps({"task": task, "sample": 16, **SKETCHES[task]})
    return f"SELECT granular.sketch_rows(t, '{options}') FROM learned t WHERE {rows}"


def test_stored_sketches_still_stand_for_their_rows(db: Connection) -> None:
    """A later release may learn better, so its own fit of the same rows is the right answer."""
    prepare(db)
    paths = sorted(STORED.glob("*/*.sketch"))
    assert len(paths) >= len(SKETCHES)
    for path in paths:
        db.execute("TRUNCATE s")
        db.execute(
            "INSERT INTO s VALUES (%s)", [path.with_suffix(".sketch.txt").read_text().strip()]
        )
        receive(db, "s", path.read_bytes())
        db.execute("INSERT INTO s VALUES (%s::granular.sketch)", [path.read_bytes()])
        for later in ["false", "id > 200"]:
            expected = value(
                db, f"SELECT granular.fit(({sketch_of(path.stem, f'id <= 200 OR {later}')}))"
            )
            merged = db.execute(f"""
                SELECT (SELECT granular.fit(granular.merge(part))
                        FROM (VALUES (sketch), (({sketch_of(path.stem, later)}))) parts (part))
                FROM s""")
            assert merged.fetchall() == [(expected,)] * 3, path.name


def test_a_later_format_of_sketch_is_a_clear_error(db: Connection) -> None:
    prepare(db)
    stored = (STORED / "0.1.0/regressor.sketch").read_bytes()
    with pytest.raises(psycopg.errors.DataError, match="sketch format 9 is unknown"):
        receive(db, "s", stored.replace(b"GSKT\1", b"GSKT\t"))


def test_a_later_format_is_a_clear_error(db: Connection) -> None:
    prepare(db)
    path = STORED / "0.1.0/regressor.model.json"
    text = path.read_text(encoding="utf-8").replace('"format":1', '"format":9,"later":true')
    disk = bytes(16) + path.with_suffix(".disk").read_bytes()[16:].replace(b"format\1", b"format\t")
    for read in [
        lambda: db.execute("SELECT %s::granular.model", [text]),
        lambda: receive(db, "m", b"\x01" + text.encode()),
        lambda: db.execute("SELECT granular.summary(%s::granular.model)", [disk]),
    ]:
        with pytest.raises(psycopg.errors.DataError, match="model format 9 is unknown") as error:
            read()
        assert "upgrade granular" in str(error.value.diag.message_hint)


def store_models(db: Connection, folder: Path) -> None:
    for name, (fit, options) in FITS.items():
        db.execute("TRUNCATE m")
        db.execute(f"INSERT INTO m SELECT granular.{fit} FROM learned t", [json.dumps(options)])
        path = folder / f"{name}.model.json"
        path.write_text(value(db, "SELECT model::text FROM m") + "\n", encoding="utf-8")
        path.with_suffix(".disk").write_bytes(value(db, "SELECT model::bytea FROM m"))
        path.with_suffix(".answers").write_text(json.dumps(answers(db)) + "\n", encoding="utf-8")


def store_sketches(db: Connection, folder: Path) -> None:
    for task in SKETCHES:
        query = sketch_of(task, "id <= 200")
        (folder / f"{task}.sketch.txt").write_text(value(db, query) + "\n")
        (folder / f"{task}.sketch").write_bytes(
            value(db, f"SELECT granular._sketch_send(({query}))")
        )


if __name__ == "__main__":
    release = STORED / sys.argv[1]
    release.mkdir(exist_ok=True)
    with connect("postgres") as session:
        prepare(session)
        store_models(session, release)
        store_sketches(session, release)
