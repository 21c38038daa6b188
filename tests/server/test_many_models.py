"""A query that asks more models than the backend keeps decodes only the parts that it needs."""

from support import Connection, create_sales, value

COPIES = 500


def create_models(db: Connection, fit: str) -> None:
    """Models that answer alike, though each is a value of its own."""
    create_sales(db, 2 * COPIES)
    db.execute(f"""
        CREATE TABLE one AS SELECT {fit} AS model FROM sales s;
        CREATE TABLE models AS
        SELECT g, jsonb_set(j, '{{training,rows_seen}}', to_jsonb(9000 + g))::granular.model model
        FROM (SELECT model::jsonb AS j FROM one OFFSET 0) s, generate_series(0, {COPIES - 1}) g""")
    # Together they are well past the 8 MB from which parts are left out.
    assert value(db, "SELECT sum(4 * pg_column_size(model)) FROM models") > 12e6


def assert_same_answers(db: Connection, call: str) -> None:
    query = f"SELECT granular.{call}::text FROM sales s, {{}} ORDER BY 1"
    many = db.execute(query.format(f"models WHERE g = id % {COPIES}")).fetchall()
    assert many == db.execute(query.format("one")).fetchall()


def test_regressors(db: Connection) -> None:
    create_models(db, """granular.fit_regressor(s, 'price', '{"rules": 4, "coverage": 0.9}')""")
    for function in ("predict_interval", "anomaly", "evaluate", "explain"):
        assert_same_answers(db, f"{function}(model, s)")


def test_clusters(db: Connection) -> None:
    create_models(db, """granular.fit_clusters(s, '{"clusters": 6}')""")
    for function in ("assign", "memberships", "anomaly"):
        assert_same_answers(db, f"{function}(model, s)")
