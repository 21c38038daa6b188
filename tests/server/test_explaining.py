"""explain and contributions, for every kind of model."""

import json
import math

import psycopg
import pytest
from support import create_sales, force_workers, plan_of, value

ODD_ROWS = """
    INSERT INTO sales (id, area, town, sold_on, rooms) VALUES
      (-1, NULL, 'Ely', '2020-02-02', '{1,2}'), (-2, 70, 'Atlantis', NULL, '{NULL,2}'),
      (-3, 1e6, NULL, '2900-01-01', NULL), (-4, -1e300, 'York', '1000-01-01', '{-1000,1000}'),
      (-5, 'NaN', 'York', 'infinity', '{0,0}'), (-6, NULL, NULL, NULL, '{1,NULL}')
"""
INPUTS = ["area", "town", "sold_on", "rooms"]
PLAYERS = ["area", "rooms[1]", "rooms[2]", "sold_on", "town"]
PUBLISHED_TYPE2 = {"published": True, "method": "it2_justifiable", "rules": 2}


def fit(db, task, target, options):
    create_sales(db, 300)
    db.execute("ALTER TABLE sales ADD tier int; UPDATE sales SET tier = price / 30 - 2")
    arguments = f"s, '{target}'" if target else "s"
    text = json.dumps({"inputs": INPUTS} | options)
    call = f"granular.fit_{task}({arguments}, '{text}')"
    db.execute(f"CREATE TABLE m AS SELECT {call} AS model FROM sales s")
    db.execute(f"DELETE FROM sales WHERE id > 40; {ODD_ROWS}; SET jit = off")


def effects_by_row(db, answer, label=""):
    """For each row the answer and its effects, the baseline last."""
    rows = db.execute(f"""
        SELECT {answer}, array_agg(input ORDER BY n), array_agg(effect ORDER BY n)
        FROM m, sales s, granular.contributions(model, s{label}) WITH ORDINALITY
             c (input, value, effect, n)
        GROUP BY s.id, 1""").fetchall()
    assert len(rows) == 46
    for _, inputs, effects in rows:
        assert inputs[-1] is None
        assert sorted(inputs[:-1]) == PLAYERS
        assert effects[:-1] == sorted(effects[:-1], key=abs, reverse=True)
    return [(wanted, effects) for wanted, _, effects in rows]


def check_shares(db, rows=46):
    found = db.execute("""
        SELECT sum(e.share), bool_and(e.rule = r.rule), count(*) = count(r.rule)
        FROM m, sales s, granular.explain(model, s) e
             LEFT JOIN granular.rules((SELECT model FROM m)) r USING (rule_id)
        GROUP BY s.id""").fetchall()
    assert found == [(pytest.approx(1, abs=1e-9), True, True)] * rows


def check_log_odds(found):
    for probability, effects in found:
        assert 1 / (1 + math.exp(min(-math.fsum(effects), 700))) == pytest.approx(
            probability, abs=2e-9
        )
        if 1e-5 < probability < 1 - 1e-5:
            log_odds = math.log(probability / (1 - probability))
            assert math.fsum(effects) == pytest.approx(log_odds, abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rules": 1},
        {"target_scale": "log"},
        {"coverage": 0.9, "max_rules": 4},
        {"published": True, "radius": 2},
        PUBLISHED_TYPE2 | {"iterations": 2},
        PUBLISHED_TYPE2 | {"method": "gt2_scaled"},
    ],
    ids=json.dumps,
)
def test_effects_sum_to_the_estimate(db, options):
    fit(db, "regressor", "price", options)
    found = effects_by_row(db, "granular.predict(model, s)")
    for estimate, effects in found:
        assert math.fsum(effects) == pytest.approx(estimate, rel=1e-12, abs=1e-9)
    assert len({effects[-1] for _, effects in found}) == 1
    check_shares(db)


@pytest.mark.parametrize(
    ("target", "label", "options"),
    [
        ("tier", "1", {"rules": 3}),
        ("band", "small", {}),
        ("band", "small", {"coverage": 0.9, "max_rules": 2}),
        ("band", "small", {"published": True, "radius": 2}),
        ("band", "large", PUBLISHED_TYPE2),
    ],
    ids=str,
)
def test_effects_sum_to_the_log_odds(db, target, label, options):
    fit(db, "classifier", target, options)
    predicted = "granular.probability(model, s, granular.classify(model, s))"
    check_log_odds(effects_by_row(db, predicted))
    check_log_odds(effects_by_row(db, f"granular.probability(model, s, '{label}')", f", '{label}'"))
    check_shares(db)


@pytest.mark.parametrize("method", ["fggca", "fcm"])
def test_clusters(db, method):
    fit(db, "clusters", None, {"clusters": 3, "method": method})
    membership = "(SELECT {} FROM granular.memberships(model, s))"
    check_log_odds(effects_by_row(db, membership.format("max(membership)")))
    second = membership.format("sum(membership) FILTER (WHERE cluster_id = 2)")
    check_log_odds(effects_by_row(db, second, ", '2'"))
    check_shares(db)
    assert value(
        db,
        """SELECT max(abs(membership - (SELECT coalesce(sum(share), 0)
                                        FROM granular.explain(model, s) WHERE output = cluster_id)))
           FROM m, sales s, granular.memberships(model, s)""",
    ) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("options", [{}, {"published": True}, {"label": "band"}], ids=json.dumps)
def test_an_evolving_model_names_rules_that_agree_with_its_answer(db, options):
    create_sales(db, 600)
    text = json.dumps({"inputs": ["area", "price"]} | options)
    db.execute(f"""
        CREATE TABLE m AS SELECT granular.evolve(s, '{text}' ORDER BY id) AS model FROM sales s;
        DELETE FROM sales WHERE id > 40;
        INSERT INTO sales (id, area, price) VALUES (-1, 1e300, 5), (-2, NULL, 90)""")
    check_shares(db, 42)
    agrees = "output = granular.assign(model, s)"
    if "label" in options:
        agrees = "rule LIKE '%band is ' || granular.classify(model, s)"
    assert value(db, f"SELECT bool_and({agrees}) FROM m, sales s, granular.explain(model, s)")
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=r"granular\.explain"):
        db.execute("SELECT * FROM m, sales s, granular.contributions(model, s)")


def test_outputs_blend_into_the_estimate(db):
    fit(db, "regressor", "price", {})
    rows = db.execute("""
        SELECT granular.predict(model, s), sum(share * output)
        FROM m, sales s, granular.explain(model, s) WHERE id > 0 GROUP BY id, 1""").fetchall()
    assert [blend for _, blend in rows] == pytest.approx([each for each, _ in rows], abs=1e-8)


def test_a_model_without_a_background_is_still_explained(db):
    fit(db, "regressor", "price", {})
    importance = "SELECT granular.summary(model) -> 'importance' FROM m"
    stored = value(db, importance)
    db.execute("UPDATE m SET model = model::jsonb - 'background'")
    assert value(db, importance) == pytest.approx(stored, abs=0.15)
    for estimate, effects in effects_by_row(db, "granular.predict(model, s)"):
        assert math.fsum(effects) == pytest.approx(estimate, abs=1e-9)


@pytest.mark.parametrize("call", ["explain(model, {})", "contributions(model, {})"])
def test_every_plan_gives_the_same_rows(db, call):
    fit(db, "regressor", "price", {"max_rules": 4})
    query = "SELECT id, c.* FROM m, sales s, granular.{} c ORDER BY 1, 2"
    spread, whole = query.format(call.format("s")), query.format(call.format("coalesce(s, s)"))
    assert "granular._" in plan_of(db, spread)
    assert "granular._" not in plan_of(db, whole)
    serial = db.execute(spread).fetchall()
    assert db.execute(whole).fetchall() == serial
    force_workers(db, "sales", 2)
    assert "Gather" in plan_of(db, spread)
    assert db.execute(spread).fetchall() == serial


@pytest.mark.parametrize("clauses", ["", "ENCODING 'LATIN1' LOCALE 'C'"])
def test_awkward_text_stays_intact(new_database, clauses):
    number, category, target = 'gr\u00f6\u00dfe "m"', "<b>l'\u00e9tat</b>", "{ziel} %s\\"
    levels = ["O'Brien & <i>", 'na\u00efve "x"', "{0}\\n"]
    labels = ["</td>\u00e0", 'a "b"\\']
    with psycopg.connect(dbname=new_database(clauses), client_encoding="UTF8") as db:
        db.execute("CREATE EXTENSION granular")
        db.execute(
            """CREATE TABLE t AS SELECT i %% 50 AS a, (%s::text[])[1 + i %% 3] AS b,
               (%s::text[])[1 + ((i %% 50 > 25) <> (i %% 3 = 0))::int] AS c
               FROM generate_series(1, 300) i""",
            [levels, labels],
        )
        db.execute("ALTER TABLE t ADD d text; UPDATE t SET d = c")
        for old, new in zip("abcd", [number, category, target, "\u00e9cho'"], strict=True):
            db.execute(f"""ALTER TABLE t RENAME {old} TO "{new.replace('"', '""')}" """)
        fitting = "SELECT granular.fit_classifier(t, %s, %s) AS model FROM t"
        (note,) = value(db, f"SELECT granular.summary(({fitting}))", [target, "{}"])["notes"]
        assert "\u00e9cho'" in note
        assert target in note
        options = json.dumps({"inputs": [number, category], "folds": 2, "rules": 4})
        db.execute(f"CREATE TABLE m AS {fitting}", [target, options])

        summary = value(db, "SELECT granular.summary(model) FROM m")
        assert set(summary["importance"]) == {number, category}
        scores = value(db, "SELECT granular.evaluate(model, t) FROM m, t")
        assert set(scores["confusion"]) == set(scores["labels"]) == set(labels)
        query = "SELECT DISTINCT input, value FROM m, t, granular.contributions(model, t, %s)"
        assert set(db.execute(query, [labels[0]])) == {
            (None, None),
            *((category, level) for level in levels),
            *((number, str(i)) for i in range(50)),
        }
        text = value(db, "SELECT string_agg(rule, ' ') FROM m, t, granular.explain(model, t)")
        assert all(part in text for part in [number, category, target, levels[0], *labels])
        assert value(db, "SELECT to_jsonb(model) FROM m")["target"]["name"] == target
