"""Kinds of fault that users of similar products have reported, where no other test has the case."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from calls import NEW_ROWS, SOURCE, STREAM, Refusal, create_samples, functions, literal, outcome
from stream_support import create_feed, seen
from support import Connection, connect, value
from test_memory import growth


@pytest.mark.parametrize("options", ["{}", '{"coverage": 0.9}'])
def test_a_tiny_group_does_not_sink_the_query(db: Connection, options: str) -> None:
    db.execute(f"""
        CREATE TABLE t AS SELECT i / 10.0 AS x, (i * 7 % 11)::float8 AS z, 3 + i / 5.0 + sin(i) AS y
        FROM generate_series(1, 200) i;
        CREATE TABLE m AS SELECT count(*) AS size, granular.fit_regressor(t, 'y', '{options}') model
        FROM t GROUP BY x > 0.1, x > 0.3""")
    assert value(db, "SELECT array_agg(size ORDER BY size) FROM m WHERE model IS NOT NULL") == [
        1,
        2,
        197,
    ]
    rules = (
        "SELECT size, count(*) FROM m, granular.rules(model) WHERE size < 3 GROUP BY 1 ORDER BY 1"
    )
    assert db.execute(rules).fetchall() == [(1, 1), (2, 1)]
    if "coverage" in options:
        unbounded = db.execute("""
            SELECT size FROM m, (SELECT 5 AS x, 3 AS z) r, granular.predict_interval(model, r) p
            WHERE p.upper = 'Infinity' AND p.lower <= 0 ORDER BY size""")
        assert unbounded.fetchall() == [(1,), (2,)]


@pytest.mark.parametrize(
    "other",
    ["7", "0.05 * random()", "i % 5 + 0.05 * random()"],
    ids=["constant", "noise", "alike"],
)
@pytest.mark.parametrize("columns", [3, 30])
def test_centres_do_not_collapse(db: Connection, columns: int, other: str) -> None:
    others = "".join(f", {other} AS x{j}" for j in range(3, columns))
    db.execute(f"""
        SELECT setseed(0.5);
        CREATE TABLE t AS SELECT i % 25 AS blob_id, i % 5 + 0.05 * random() AS a,
          i / 5 % 5 + 0.05 * random() AS b, 7 AS constant {others}
        FROM generate_series(1, 1500) i""")
    counts = db.execute("""
        SELECT count(DISTINCT id), count(DISTINCT (id, blob_id))
        FROM t, granular.assign((SELECT granular.fit_clusters(t) FROM t), t) id""")
    assert counts.fetchall() == [(25, 25)]


def test_memory_is_flat_over_five_million_predictions(db: Connection) -> None:
    db.execute("""
        CREATE TABLE models AS
        SELECT jsonb_set(granular.fit_regressor(t, 'y')::jsonb, '{target,name}',
                         to_jsonb(repeat('y', 20000)))::granular.model AS model
        FROM (SELECT i AS x, 2 * i AS y FROM generate_series(1, 20) i) t GROUP BY x % 2""")
    assert value(db, "SELECT min(pg_column_size(model)) FROM models") > 8192
    query = """
        SELECT sum((SELECT sum(granular.predict(model, r)) FROM models))
        FROM (SELECT generate_series(1, {}) AS x) r"""
    assert growth(db, query, 1000, 2_500_000) < 2


def test_every_question_during_the_warm_up(db: Connection) -> None:
    create_samples(db)
    model = f"""granular.stream_model({literal(STREAM)}, '{{"k": 1}}')"""
    queries = {
        function.query((model, *choice[1:]))
        for function in functions(db)
        if function.types[:1] == ("granular.model",)
        for choice in function.choices()
    }
    answered = [query for query in queries if not isinstance(outcome(db, query), Refusal)]
    assert len(answered) > 10
    db.execute(f"SELECT granular.reset_stream({literal(STREAM)}); {NEW_ROWS.format(1)}")
    assert value(db, f"SELECT count(granular.anomaly({model}, r)) FROM {SOURCE} r") == 0
    assert value(db, f"SELECT count(*) FROM granular.stream_events({literal(STREAM)})") == 0
    assert [query for query in answered if isinstance(outcome(db, query), Refusal)] == []


def test_two_writers_with_new_keys_in_opposite_orders(db: Connection) -> None:
    create_feed(db)

    def write(order: tuple[int, int]) -> None:
        with connect(db.info.dbname) as writer:
            for turn in range(150):
                with writer.transaction():
                    for key in order:
                        writer.execute(
                            "INSERT INTO feed (k, a, b) VALUES (%s, 1, 2)", [key + 2 * turn]
                        )

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, itertools.permutations((4, 5))))
    assert seen(db) == 600
    assert value(db, "SELECT keys FROM granular.streams") == 300
