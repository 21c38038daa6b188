"""granular and its peers, with default settings, behind one interface."""

import os
from typing import Any, Protocol

import lightgbm
import numpy as np
import pandas as pd
from sklearn import compose, impute, linear_model, pipeline, preprocessing, tree

from .database import Database
from .process import Process

PEERS = ["LightGBM", "linear", "tree"]
LEARNERS = ["granular", *PEERS]
TREE_LEAVES = 16


class Learner(Protocol):
    def fit(self, training: pd.DataFrame) -> float:
        """Learns the column `target`, and returns the processor seconds that it took."""

    def predict(self, rows: pd.DataFrame) -> Any:
        """A series of estimates, or a frame with the probability of each label."""


def make_learner(name: str, task: str, database: Database) -> Learner:
    if name == "granular":
        return Granular(task, database)
    return Peer(name, task)


class Granular:
    """Keeps its rows in the table `training` and its model in the table `fitted`."""

    def __init__(self, task: str, database: Database) -> None:
        self._task = task
        self._database = database
        self._labels: list[str] = []

    def fit(self, training: pd.DataFrame) -> float:
        self._database.load("training", training)
        if self._task == "classifier":
            self._labels = sorted(training["target"].unique())
        return self.fit_again()

    def fit_again(self) -> float:
        self._database.run("DROP TABLE IF EXISTS fitted")
        query = f"""CREATE TABLE fitted AS
            SELECT granular.fit_{self._task}(t.*, 'target') AS model FROM training t"""
        return self._database.backend.seconds(lambda: self._database.run(query))

    def predict(self, rows: pd.DataFrame) -> Any:
        self._database.load("asked", rows.drop(columns="target").assign(row_id=range(len(rows))))
        calls = ", ".join(["granular.probability(model, a.*, %s)"] * len(self._labels))
        query = f"""SELECT {calls or "granular.predict(model, a.*)"}
            FROM fitted, asked a ORDER BY row_id"""
        answers = np.array(self._database.run(query, *self._labels).fetchall(), dtype=float)
        if not np.isfinite(answers).all():
            raise ValueError("granular gave NULL, NaN or infinity for a row")
        if self._labels:
            return pd.DataFrame(answers, index=rows.index, columns=self._labels)
        return pd.Series(answers[:, 0], index=rows.index)


class Peer:
    def __init__(self, name: str, task: str) -> None:
        self._task = task
        self.estimator = _estimator(name, task == "regressor")

    def fit(self, training: pd.DataFrame) -> float:
        inputs, target = _inputs(training), training["target"].to_numpy()
        return Process(os.getpid()).seconds(lambda: self.estimator.fit(inputs, target))

    def predict(self, rows: pd.DataFrame) -> Any:
        if self._task == "regressor":
            return pd.Series(self.estimator.predict(_inputs(rows)), index=rows.index)
        probabilities = self.estimator.predict_proba(_inputs(rows))
        return pd.DataFrame(probabilities, index=rows.index, columns=self.estimator.classes_)


def _inputs(frame: pd.DataFrame) -> pd.DataFrame:
    inputs = frame.drop(columns="target")
    return inputs.astype(dict.fromkeys(inputs.select_dtypes(exclude="number"), "category"))


def _estimator(name: str, regression: bool) -> Any:
    if name == "LightGBM":
        booster = lightgbm.LGBMRegressor if regression else lightgbm.LGBMClassifier
        return booster(n_jobs=1, random_state=0, verbose=-1)
    if name == "tree":
        grower = tree.DecisionTreeRegressor if regression else tree.DecisionTreeClassifier
        last = grower(max_leaf_nodes=TREE_LEAVES, random_state=0)
    elif regression:
        last = linear_model.RidgeCV(alphas=np.geomspace(1e-4, 1e3, 15))
    else:
        last = linear_model.LogisticRegression(max_iter=2000, tol=1e-7)
    numbers = pipeline.make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler())
    categories = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = compose.make_column_transformer(
        (numbers, compose.make_column_selector(dtype_include="number")), remainder=categories
    )
    return pipeline.make_pipeline(encoder, last)
