"""evaluate against scikit-learn, on the same answers."""

import numpy as np
import pytest
from sklearn import metrics
from support import create_sales, force_workers, value


@pytest.fixture
def sales(db):
    create_sales(db, 1500)
    db.execute("""
        UPDATE sales SET price = price + 9 * sin(id * id),
                         band = CASE WHEN id % 9 = 0 THEN 'large' ELSE band END;
        ALTER TABLE sales ADD dear boolean;
        UPDATE sales SET dear = price > 100""")
    return db


def fit(db, call, rows="id <= 500"):
    db.execute(f"CREATE TABLE m AS SELECT granular.{call} AS model FROM sales s WHERE {rows}")


def columns(db, expressions):
    rows = db.execute(f"SELECT {expressions} FROM m, sales s").fetchall()
    return [np.array(column) for column in zip(*rows, strict=True)]


def evaluate(db, label=""):
    """The figures, which must be the same with parallel workers."""
    query = f"SELECT granular.evaluate(model, s{label}) FROM m, sales s"
    serial = value(db, query)
    force_workers(db, "sales", 2)
    assert value(db, query) == serial
    return serial


def test_regressor_with_intervals(sales):
    fit(sales, """fit_regressor(s, 'price', '{"inputs": ["area", "town"], "coverage": 0.8}')""")
    truth, estimate, low, high = columns(sales, "price, (granular.predict_interval(model, s)).*")
    # The interval score is the two ends' pinball losses, times 2 / (1 - coverage).
    pinball = metrics.mean_pinball_loss
    assert evaluate(sales) == pytest.approx(
        {
            "rows": 1500,
            "rows_skipped": 0,
            "rmse": metrics.mean_squared_error(truth, estimate) ** 0.5,
            "mae": metrics.mean_absolute_error(truth, estimate),
            "r2": metrics.r2_score(truth, estimate),
            "coverage": np.mean((low <= truth) & (truth <= high)),
            "mean_width": np.mean(high - low),
            "interval_score": 10
            * (pinball(truth, low, alpha=0.1) + pinball(truth, high, alpha=0.9)),
        },
        rel=1e-10,
    )


@pytest.mark.parametrize("target", ["dear", "band"])
def test_classifier(sales, target):
    fit(sales, f"""fit_classifier(s, '{target}', '{{"inputs": ["area", "town"]}}')""")
    labels = sorted(value(sales, "SELECT granular.summary(model) -> 'labels' FROM m"))
    asked = ", ".join(f"granular.probability(model, s, '{label}')" for label in labels)
    truth, answer, *chances = columns(
        sales, f"{target}::text, granular.classify(model, s), {asked}"
    )
    found = evaluate(sales)

    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(truth, answer))
    assert found["log_loss"] == pytest.approx(metrics.log_loss(truth, np.transpose(chances)))
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(truth, answer, average="macro"))
    confusion = [[found["confusion"][row].get(column, 0) for column in labels] for row in labels]
    assert confusion == metrics.confusion_matrix(truth, answer).tolist()
    expected = metrics.precision_recall_fscore_support(truth, answer, zero_division=0)
    for key, wanted in zip(["precision", "recall", None, "rows"], expected, strict=True):
        if key:
            assert [found["labels"][label][key] or 0 for label in labels] == pytest.approx(wanted)
    if len(labels) == 2:
        assert found["auc"] == pytest.approx(metrics.roc_auc_score(truth, chances[1]), abs=1e-4)
    else:
        assert "auc" not in found


def test_auc_of_many_rows_with_ties(sales):
    fit(sales, """fit_classifier(s, 'dear', '{"inputs": ["town", "copies"]}')""")
    truth, chance = columns(sales, "dear, granular.probability(model, s, 'true')")
    sales.execute("INSERT INTO sales SELECT s.* FROM sales s, generate_series(1, 30)")
    assert evaluate(sales)["auc"] == pytest.approx(metrics.roc_auc_score(truth, chance), abs=1e-9)


def test_clusters(sales):
    sales.execute("DELETE FROM sales WHERE area IS NULL")
    options = '{"inputs": ["area", "price"], "clusters": 3, "method": "fcm", "published": true}'
    fit(sales, f"fit_clusters(s, '{options}')", "true")
    town, cluster, *inputs = columns(sales, "town, granular.assign(model, s), area, price")
    scaled = np.transpose([(x - x.min()) / np.ptp(x) for x in inputs])
    wanted = {
        "silhouette": metrics.silhouette_score(scaled, cluster),
        "davies_bouldin": metrics.davies_bouldin_score(scaled, cluster),
        "rand": metrics.rand_score(town, cluster),
        "adjusted_rand": metrics.adjusted_rand_score(town, cluster),
        "fowlkes_mallows": metrics.fowlkes_mallows_score(town, cluster),
    }
    found = evaluate(sales, ", 'town'")
    assert {key: found[key] for key in wanted} == pytest.approx(wanted, abs=1e-6)
