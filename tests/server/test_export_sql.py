"""The export to SQL gives the extension's answers in a database that lacks the extension."""

import psycopg
import pytest
from export_support import CATEGORICAL, COLUMNS, column, create_tables, export, fit, keep
from support import connect, value

FEW = ["f8", "f4", "amount", "flag"]
EVERY_COLUMN = {"inputs": list(COLUMNS), "categorical": CATEGORICAL}
OTHER_SETTINGS = """
    SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Pacific/Chatham'; SET IntervalStyle = sql_standard;
    SET standard_conforming_strings = off; SET extra_float_digits = 0; SET search_path = public"""


def short(value):
    if isinstance(value, dict):
        return ",".join(f"{k}={v}" for k, v in value.items() if k not in EVERY_COLUMN)
    return value


@pytest.fixture(scope="module")
def databases():
    with psycopg.connect(autocommit=True) as admin:
        admin.execute("CREATE DATABASE export_plain TEMPLATE template0")
        with connect("export_plain") as plain:
            create_tables(plain)
        admin.execute("CREATE DATABASE export_full TEMPLATE export_plain")
        with connect("export_full") as full, connect("export_plain") as plain:
            full.execute("CREATE EXTENSION granular")
            yield full, plain
        for name in ("export_plain", "export_full"):
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def full(databases):
    return databases[0]


@pytest.fixture
def plain(databases):
    yield databases[1]
    databases[1].execute("RESET ALL")


def assert_agrees(full, plain, question, *label, table="asked"):
    literal = "".join(f", $l${text}$l$" for text in label)
    expected = column(full, f"granular.{question}(model, t.*{literal})", f"m, {table} t")
    assert any(answer is not None for answer in expected)
    query = f"SELECT {export(full, 'sql', *label)} FROM {table} t ORDER BY id"
    # In binary, so that extra_float_digits does not round the answers.
    answers = [answer for (answer,) in plain.execute(query, binary=True)]
    if question in ("predict", "probability"):
        assert answers == pytest.approx(expected, rel=1e-9, abs=1e-9)
    else:
        assert answers == expected
    return expected


def test_every_column_type_under_any_settings(full, plain):
    fit(full, "fit_regressor", "y", rules=3, **EVERY_COLUMN)
    # The learner drops what does not help, so every feature gets a say of its own.
    model = value(full, "SELECT model::jsonb FROM m")
    assert len({feature["input"] for feature in model["features"]}) == len(COLUMNS)
    slopes = [1 + j / 7 for j in range(len(model["features"]))]
    for rule in model["rules"]:
        rule["lines"][0]["slopes"] = slopes
    del model["target"]["range"]
    keep(full, model)
    assert None in assert_agrees(full, plain, "predict")
    plain.execute(OTHER_SETTINGS)
    assert_agrees(full, plain, "predict")


PUBLISHED = {"published": True, "inputs": FEW}
TYPE2 = [
    {**PUBLISHED, "method": method}
    for method in ("it2_variation", "it2_two_sample_fcm", "gt2_constant", "gt2_scaled")
]


@pytest.mark.parametrize(
    "options",
    [
        {"rules": 1, **EVERY_COLUMN},
        {"rules": 6, **EVERY_COLUMN},
        {"target_scale": "log", "inputs": FEW},
        {"coverage": 0.9, "inputs": FEW},
        PUBLISHED,
        *({**each, "iterations": 3} for each in TYPE2[:2]),
        *TYPE2[2:],
    ],
    ids=short,
)
def test_regressors(full, plain, options):
    fit(full, "fit_regressor", "y", **options)
    assert_agrees(full, plain, "predict")


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("pair", {"rules": 3, **EVERY_COLUMN}),
        ("trio", {"rules": 4, "inputs": [*FEW, "town"]}),
        ("trio", {"coverage": 0.9, "inputs": FEW}),
        ("trio", PUBLISHED),
        *(("trio", options) for options in TYPE2),
    ],
    ids=short,
)
def test_classifiers(full, plain, target, options):
    fit(full, "fit_classifier", target, **options)
    plain.execute(OTHER_SETTINGS)
    for label in set(assert_agrees(full, plain, "classify")) - {None}:
        assert_agrees(full, plain, "probability", label)


@pytest.mark.parametrize(
    "options",
    [
        {"clusters": 4, **EVERY_COLUMN},
        {"clusters": 3, "method": "fcm", "inputs": [*FEW, "town"]},
        {"method": "subtractive", "inputs": FEW},
        PUBLISHED,
    ],
    ids=short,
)
def test_clusters(full, plain, options):
    fit(full, "fit_clusters", None, **options)
    assert len(set(assert_agrees(full, plain, "assign"))) > 2


@pytest.mark.parametrize("label", [{}, {"label": "trio"}], ids=short)
@pytest.mark.parametrize("published", [False, True])
def test_evolving_models(full, plain, published, label):
    blobs = """(SELECT id, f4, flag, trio, f8 / 500 + mod(id, 3) * 0.4 AS f8, day FROM known)"""
    inputs = ["f8", "f4", "flag"] + ([] if published else ["day"])
    fit(full, "evolve", None, blobs, inputs=inputs, published=published, **label)
    question = "classify" if label else "assign"
    assert_agrees(full, plain, question)
    assert len(set(assert_agrees(full, plain, question, table=f"(SELECT * FROM {blobs} b)"))) > 1


def test_an_evolving_model_with_no_cluster_yet(full, plain):
    fit(full, "evolve", None, "(SELECT * FROM known WHERE id = 1)", inputs=["f8"])
    expected = column(full, "granular.assign(model, t.*)", "m, known t")
    assert column(plain, export(full, "sql"), "known") == expected


def two_rules(feature, target, **more):
    return {
        "task": "regressor",
        "inputs": [{"name": "f8"}],
        "features": [{"input": 0, **feature}],
        "target": {"name": "y", **target},
        "rules": [
            {"terms": [{"feature": 0, "sigma": 0.1}], "lines": [{}]},
            {"terms": [{"feature": 0, "center": 9, "sigma": 0.1}], "lines": [{"slopes": [3]}]},
        ],
        **more,
    }


@pytest.mark.parametrize(
    ("feature", "target"),
    [
        ({}, {}),
        ({"scale": 1e-300}, {"scale": 1e300}),
        ({"scale": 1e300, "offset": -1e308}, {"scale": 1e-300}),
        ({"offset": 1e-200}, {"log_shift": 2, "offset": -3}),
        ({"range": [2, 4], "reach": [-50, 50]}, {"log_shift": 0, "scale": 100}),
    ],
    ids=short,
)
def test_extreme_units(full, plain, feature, target):
    keep(full, two_rules(feature, target))
    assert_agrees(full, plain, "predict")


def test_wild_values_count_as_missing(full, plain):
    plausible = {"input": 0, "plausible": [0, 110]}
    model = two_rules({}, {}, features=[{**plausible, "fill": 6}, {**plausible, "kind": "missing"}])
    model["rules"][1]["lines"] = [{"slopes": [3, 1000]}]
    keep(full, model)
    assert pytest.approx(1018) in assert_agrees(full, plain, "predict")


def test_clusters_on_a_log_scale(full, plain):
    rules = [{"terms": [{"feature": 0, "center": c, "sigma": 1}], "cluster": c} for c in (1, 3, 5)]
    features = [{"input": 0, "log_shift": 2}]
    keep(
        full, {"task": "clusters", "inputs": [{"name": "f8"}], "features": features, "rules": rules}
    )
    assert set(assert_agrees(full, plain, "assign")) == {None, 1, 3, 5}


def test_constant_targets(full, plain):
    constant = "(SELECT f8, 3 AS y, 'only' AS kind FROM known)"
    fit(full, "fit_regressor", "y", constant, inputs=["f8"])
    assert_agrees(full, plain, "predict")
    fit(full, "fit_classifier", "kind", constant, inputs=["f8"])
    assert_agrees(full, plain, "classify")
    assert_agrees(full, plain, "probability", "only")


def test_odd_names_and_names_like_ours(full, plain):
    table = '''(SELECT id, f8 AS "Area, m²", f4 AS "it's ""then""", town AS "<b>", whole AS x1,
                size column1, amount step1, vector AS "a\\b'; --", y AS "Price €" FROM known)'''
    fit(full, "fit_regressor", "Price €", table, rules=3)
    assert_agrees(full, plain, "predict", table=table)


def test_more_features_than_a_select_may_have_columns(full, plain):
    length = 2000
    keep(
        full,
        {
            "task": "regressor",
            "inputs": [{"name": "a", "kind": "array", "length": length}],
            "target": {"name": "y"},
            "rules": [{"lines": [{"slopes": list(range(length))}]}],
        },
    )
    table = f"(SELECT 1 AS id, ARRAY(SELECT sin(i) FROM generate_series(1, {length}) i) AS a)"
    assert_agrees(full, plain, "predict", table=table)


def test_an_array_of_another_length_is_an_error(full, plain):
    fit(full, "fit_regressor", "y", inputs=["f8", "vector"])
    with pytest.raises(psycopg.DataError, match="vector needs 3 elements, and has 2"):
        plain.execute(f"SELECT {export(full, 'sql')} FROM (SELECT 1 f8, ARRAY[1, 2] vector) t")


def test_refusals(full):
    fit(full, "fit_regressor", "y", "(SELECT y, f8, repeat(pair::text, 50) AS essay FROM known)")
    for arguments, message in [
        (["sql"], 'cannot express column "essay"'),
        (["pmml"], 'no export format "pmml"'),
        (["sql", "true"], "takes a label"),
    ]:
        with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
            export(full, *arguments)
    fit(full, "fit_classifier", "pair", inputs=["f8"])
    with pytest.raises(psycopg.errors.InvalidParameterValue, match='no label "t"'):
        export(full, "sql", "t")


def test_an_export_past_the_limit_is_refused(full):
    # An array's name is written four times.
    inputs = [{"name": "n" * 12_000_000, "kind": "array", "length": 1}]
    keep(full, {"task": "clusters", "inputs": inputs, "rules": [{"cluster": 1}]})
    with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="32 MB"):
        export(full, "sql")
