"""The exports to FLL and FIS give the extension's answers in fuzzylite and in Octave."""

import json
import math
import re
import subprocess

import psycopg
import pytest
from export_support import column, create_tables, export, fit, keep

MIXED = ["f8", "f4", "amount", "day", "flag", "town", "vector"]
# Octave's toolkit takes milliseconds for each rule of each row.
FEW_ROWS = "(SELECT * FROM known WHERE id <= 20)"


@pytest.fixture
def db(db):
    create_tables(db)
    return db


def run(*command):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def write_files(db, folder, kind, table):
    model, data = folder / f"model.{kind}", folder / "rows.fld"
    model.write_text(export(db, kind), encoding="utf-8")
    rows = column(db, export(db, "inputs"), f"{table} t")
    data.write_text("".join(" ".join(map(repr, row)) + "\n" for row in rows))
    return model, data


def by_name(names, lines):
    return dict(zip(names, zip(*(map(float, line.split()) for line in lines))))  # noqa: B905


def in_fuzzylite(db, folder, table):
    model, data = write_files(db, folder, "fll", table)
    options = ["-of", "fld", "-dinputs", "false", "-decimals", "12"]
    names, *lines = run("fuzzylite", "-i", model, "-d", data, *options).splitlines()
    return by_name(names.split(), lines)


def in_octave(db, folder, table):
    model, data = write_files(db, folder, "fis", table)
    program = f"""pkg load fuzzy-logic-toolkit; fis = readfis('{model}');
        disp(strjoin({{fis.output.name}})); dlmwrite(stdout, evalfis(load('{data}'), fis), ' ');"""
    names, *lines = run("octave-cli", "--no-init-file", "--quiet", "--eval", program).splitlines()
    return by_name(names.split(), lines)


def expected(db, call, table):
    return pytest.approx(column(db, call, f"m, {table} t"), abs=1e-6)


def assert_predicts(db, outputs, table, name="y"):
    assert list(outputs[name]) == expected(db, "granular.predict(model, t.*)", table)


@pytest.mark.parametrize(
    "options",
    [{"rules": 1}, {"rules": 6}, {"rules": 3, "target_scale": "log"}, {"coverage": 0.9}],
    ids=str,
)
def test_fuzzylite_follows_regressors_beyond_the_data(db, tmp_path, options):
    fit(db, "fit_regressor", "y", inputs=MIXED, **options)
    table = "(SELECT * FROM asked WHERE flag IS NOT NULL)"
    assert_predicts(db, in_fuzzylite(db, tmp_path, table), table)


@pytest.mark.parametrize("tool", [in_fuzzylite, in_octave])
def test_regressors(db, tmp_path, tool):
    for options in (
        {"inputs": MIXED, "rules": 4},
        {"inputs": MIXED, "rules": 1},
        {"inputs": ["f8", "f4"], "published": True},
    ):
        fit(db, "fit_regressor", "y", **options)
        assert_predicts(db, tool(db, tmp_path, FEW_ROWS), FEW_ROWS)


@pytest.mark.parametrize(
    ("target", "names", "options"),
    [
        ("pair", {"false": "false", "true": "true"}, {"inputs": MIXED, "rules": 3}),
        ("trio", {"low": "low", "\\high": "high"}, {"inputs": MIXED, "rules": 3}),
        ("trio", {'it\'s "mid"': "it_s_mid"}, {"inputs": ["f8", "f4"], "published": True}),
    ],
)
def test_fuzzylite_gives_probabilities(db, tmp_path, target, names, options):
    fit(db, "fit_classifier", target, **options)
    outputs = in_fuzzylite(db, tmp_path, "known")
    for label, name in names.items():
        call = f"granular.probability(model, t.*, $${label}$$)"
        assert list(outputs[f"probability_of_{name}"]) == expected(db, call, "known")


def test_octave_gives_log_odds(db, tmp_path):
    fit(db, "fit_classifier", "pair", inputs=MIXED, rules=3)
    log_odds = in_octave(db, tmp_path, FEW_ROWS)["log_odds_of_true"]
    call = "granular.probability(model, t.*, 'true')"
    assert [1 / (1 + math.exp(-x)) for x in log_odds] == expected(db, call, FEW_ROWS)

    fit(db, "fit_classifier", "trio", inputs=MIXED, rules=3)
    scores = in_octave(db, tmp_path, FEW_ROWS)
    totals = [sum(map(math.exp, row)) for row in zip(*scores.values(), strict=True)]
    low = [math.exp(x) / total for x, total in zip(scores["score_of_low"], totals, strict=True)]
    assert low == expected(db, "granular.probability(model, t.*, 'low')", FEW_ROWS)


@pytest.mark.parametrize("tool", [in_fuzzylite, in_octave])
def test_clusters(db, tmp_path, tool):
    skewed = "(SELECT id, exp(f8 / 10) AS income, f4, flag FROM known{})"
    fit(db, "fit_clusters", None, skewed.format(""), clusters=3)
    table = skewed.format(" WHERE id <= 20")
    outputs = tool(db, tmp_path, table)
    assert len(outputs) == 3
    for name, memberships in outputs.items():
        call = f"""(SELECT membership FROM granular.memberships(model, t.*)
                    WHERE 'cluster_' || cluster_id = '{name}')"""
        assert list(memberships) == expected(db, call, table)
    gap = "(SELECT 1 AS id, 5 AS income, NULL::float8 AS f4, true AS flag) t"
    assert column(db, export(db, "inputs"), gap) == [None]


@pytest.mark.parametrize(("tool", "kind"), [(in_fuzzylite, "fll"), (in_octave, "fis")])
def test_odd_names_are_mapped_without_collisions(db, tmp_path, tool, kind):
    names = ["Area, m²", "Area m", "Area_m", 'it\'s "then"', "<b>", "b", "is", "floor", "x", "面積"]
    names += ["価格", "2nd", "a\nRuleBlock: # %", "NaN", "Price", "very", "Area_m_2", "w" * 63]
    quoted = [name.replace('"', '""') for name in names]
    columns = ", ".join(f'sin(id * {j + 1}) AS "{name}"' for j, name in enumerate(quoted))
    db.execute(f"CREATE TABLE odd AS SELECT id, {columns} FROM known WHERE id <= 5")
    rules = [
        {
            "terms": [{"feature": j, "center": center, "sigma": 2} for j in range(len(names))],
            "lines": [{"slopes": [center * j for j in range(len(names))]}],
        }
        for center in (-1, 1)
    ]
    inputs = [{"name": name} for name in names]
    keep(db, {"task": "regressor", "inputs": inputs, "target": {"name": "Price €"}, "rules": rules})

    notes = re.findall(r'^[#%] (\w+): (".*")', export(db, kind), re.MULTILINE)
    assert [json.loads(text) for _, text in notes] == [*names, "Price €"]
    assert len({name for name, _ in notes}) == len(notes)
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_]{,62}", name) for name, _ in notes)
    assert_predicts(db, tool(db, tmp_path, "odd"), "odd", notes[-1][0])


def test_fis_refuses_a_cap_that_binds_and_the_hint_drops_it(db):
    db.execute("""
        CREATE TEMP TABLE capped AS
        SELECT granular.fit_regressor(s, 'y', '{"rules": 1}') AS model
        FROM (SELECT x, least(x, 70) AS y FROM generate_series(1, 100) x) s""")
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="floor or cap") as refusal:
        db.execute("SELECT granular.export(model, 'fis') FROM capped")
    unclamped = refusal.value.diag.message_hint.partition("without it: ")[2].rstrip(".")
    (text,) = db.execute(f"SELECT granular.export({unclamped}, 'fis') FROM capped").fetchone()
    assert "[Rules]" in text


def test_what_cannot_be_expressed_is_refused(db):
    def assert_refused(what, kinds=("fll", "fis")):
        for kind in kinds:
            message = f'format "{kind}" cannot express .*{what}'
            with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
                export(db, kind)

    few = {"inputs": ["f8", "f4"]}
    fit(db, "evolve", None, **few)
    assert_refused("an evolving model")
    fit(db, "fit_clusters", None, method="fcm", clusters=2, **few)
    assert_refused("power of the distance")
    fit(db, "fit_regressor", "y", method="it2_variation", published=True, iterations=1, **few)
    assert_refused("type-2 rules")
    fit(db, "fit_regressor", "y", target_scale="log", **few)
    assert_refused("log scale", ["fis"])
    fit(db, "fit_regressor", "y", inputs=["stamp", "f8"])
    assert_refused('column "stamp" accurately')
    fit(db, "fit_regressor", "y", "(SELECT 1 AS x, y FROM known)")
    assert_refused("no input")
