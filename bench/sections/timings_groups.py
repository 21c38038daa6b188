"""processor time on one core with a model for each of many groups, whose rows are interleaved"""

from ..calls import PLAIN_SUM, best_seconds, is_chosen, learners
from ..generated import SEED, Shape, create_table
from ..session import Session

ROWS_PER_GROUP = 30
ASKED = {
    "predict": ("regressor", "count(granular.predict(model, t))"),
    "anomaly": ("regressor", "count(granular.anomaly(model, t))"),
    "evaluate": ("regressor", "granular.evaluate(model, t)"),
    "classify": ("classifier", "count(granular.classify(model, t))"),
    "assign": ("clusters", "count(granular.assign(model, t))"),
    "assign, evolving": ("evolving", "count(granular.assign(model, t))"),
}


def measure_full_models(session: Session, groups: int) -> None:
    """Copies of a model of many rows, each of which is a value of its own."""
    database = session.database
    shape = Shape(groups * ROWS_PER_GROUP)
    create_table(database, "t", shape)
    database.run(f"""CREATE UNLOGGED TABLE copies AS
        SELECT g, jsonb_set(j, '{{training,rows_skipped}}', to_jsonb(g))::granular.model AS model
        FROM (SELECT {learners(shape)["regressor"][1]}::jsonb AS j FROM t) fitted,
             generate_series(0, {groups - 1}) g; ANALYZE copies""")
    size = database.value("SELECT pg_column_size(model) FROM copies LIMIT 1")
    query = f"SELECT count(granular.predict(model, t)) FROM t JOIN copies ON g = id % {groups}"
    seconds = best_seconds(database, query)
    session.report.table(
        [f"{groups:,} models of {size / 1000:.0f} kB", "ms", "us a group"],
        [["predict", 1e3 * seconds, 1e6 * seconds / groups]],
    )


def run(session: Session) -> None:
    database = session.database
    groups = 500 if session.quick else 10_000
    shape = Shape(groups * ROWS_PER_GROUP, 4)
    print(f"GRANULAR_SEED={SEED}\n")
    create_table(database, "t", shape)
    group = f"id % {groups}"
    queries = {
        PLAIN_SUM: f"SELECT count(s) FROM (SELECT {shape.plain_sum} FROM t GROUP BY {group}) s"
    }
    for table in ("regressor", "classifier", "clusters", "evolving", "sketch"):
        name, aggregate = learners(shape)[table]
        store = f"""DROP TABLE IF EXISTS {table}; CREATE UNLOGGED TABLE {table} AS
            SELECT {group} AS g, {aggregate} AS model FROM t GROUP BY 1; ANALYZE {table}"""
        users = {
            asked: f"SELECT {call} FROM t JOIN {table} ON g = {group}"
            for asked, (model, call) in ASKED.items()
            if model == table
        }
        if table == "regressor":
            users["rules"] = "SELECT count(r) FROM regressor, granular.rules(model) r"
            users["summary"] = "SELECT count(granular.summary(model)) FROM regressor"
        if table == "sketch":
            users["merge"] = "SELECT pg_column_size(granular.merge(model)) FROM sketch"
        chosen = {asked: query for asked, query in users.items() if is_chosen(asked)}
        if chosen or is_chosen(name):
            queries |= {name: store, **chosen}
    seconds = {name: best_seconds(database, query) for name, query in queries.items()}
    session.report.table(
        [f"{groups:,} groups of {ROWS_PER_GROUP} x {shape.columns}", "ms", "us a group"],
        [[name, 1e3 * each, 1e6 * each / groups] for name, each in seconds.items()],
    )
    if is_chosen("predict"):
        measure_full_models(session, groups)
