"""clusters with no options, beside k-means and HDBSCAN; adjusted Rand index (and clusters found)"""

import json
import os
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import datasets
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import StandardScaler

from ..database import Database
from ..process import Process
from ..session import Session

SEEDS = 5
MEAN_GOALS = {"clu": 0.90, "cls": 0.53}
# The four tables of the FGGCA paper.
PUBLISHED_TABLES = ["cls_iris", "cls_wine", "cls_seeds", "cls_glass"]


def load(database: Database, x: NDArray[Any]) -> None:
    frame = pd.DataFrame(x).add_prefix("x")
    database.load("points", frame.assign(id=np.arange(len(frame))))


def assignments(database: Database, **options: object) -> NDArray[Any]:
    query = """
        WITH m AS MATERIALIZED (SELECT granular.fit_clusters(p, %s::jsonb) AS model FROM points p)
        SELECT granular.assign(model, p) FROM m, points p ORDER BY id"""
    return np.array(database.run(query, json.dumps(options)).fetchall()).ravel()


def k_means_by_silhouette(z: NDArray[Any]) -> NDArray[Any]:
    candidates = [KMeans(k, n_init=10, random_state=0).fit_predict(z) for k in range(2, 17)]
    scores = [silhouette_score(z, each, sample_size=2000, random_state=0) for each in candidates]
    return np.asarray(candidates[np.argmax(scores)])


def cell(truth: NDArray[Any], found: NDArray[Any]) -> str:
    return f"{adjusted_rand_score(truth, found):.2f} ({len(set(found) - {-1})})"


def labelled_tables(session: Session, prefix: str) -> None:
    assert session.data_folder is not None
    database, rows, scores = session.database, [], []
    for path in sorted(session.data_folder.glob(f"{prefix}_*.csv")):
        frame = pd.read_csv(path)
        truth, x = frame["target"].to_numpy(), frame.drop(columns="target").to_numpy(float)
        load(database, x)
        runs = [assignments(database, seed=seed) for seed in range(1 if session.quick else SEEDS)]
        z = StandardScaler().fit_transform(x)
        peers = [k_means_by_silhouette(z), HDBSCAN(copy=True).fit_predict(z)]
        published = assignments(database, published=True) if path.stem in PUBLISHED_TABLES else None
        each = [adjusted_rand_score(truth, found) for found in [*runs, *peers]]
        scores.append([each[0], np.mean(each[: len(runs)]), *each[len(runs) :]])
        rows.append([
            path.stem, cell(truth, runs[0]), f"{scores[-1][1]:.2f}",
            *(cell(truth, found) for found in peers),
            None if published is None else cell(truth, published),
        ])  # fmt: skip
    if not scores:
        print(f"Skipped: the data folder has no {prefix}_*.csv files.")
        return
    means = np.mean(scores, axis=0)
    header = ["table", "granular", "mean of seeds", "k-means, silhouette", "HDBSCAN", "published"]
    session.report.table(header, [*rows, ["mean", *(f"{mean:.3f}" for mean in means), None]])
    session.report.at_least(f"mean on the {prefix}_ tables", float(means[0]), MEAN_GOALS[prefix])


def shapes(seed: int) -> Iterator[tuple[Any, ...]]:
    """The name, the rows and their true clusters."""
    yield "moons", *datasets.make_moons(1500, noise=0.06, random_state=seed)
    yield "rings", *datasets.make_circles(1500, noise=0.05, factor=0.5, random_state=seed)
    for side in (5, 7):
        centers = np.indices((side, side)).reshape(2, -1).T
        blobs = datasets.make_blobs(4000, centers=centers, cluster_std=0.08, random_state=seed)
        yield f"{side**2} blobs", *blobs


def generated_tables(session: Session) -> None:
    database, report = session.database, session.report
    scores: dict[str, list[float]] = {}
    counts = []
    for seed in range(1 if session.quick else SEEDS):
        for name, x, truth in shapes(seed):
            load(database, x)
            scores.setdefault(name, []).append(adjusted_rand_score(truth, assignments(database)))
        random = np.random.default_rng(seed)
        for columns in (2, 5, 10, 30):
            for draw in (random.standard_normal, random.random):
                load(database, draw((3000 if seed % 2 == 0 else 200, columns)))
                counts.append(int(assignments(database).max()))
    for name, values in scores.items():
        report.at_least(f"{name} (worst {min(values):.2f}), mean", float(np.mean(values)), 0.9)
    report.at_most(f"most clusters in {len(counts)} tables of noise", max(counts), 1)


def speed(session: Session) -> None:
    database, rows = session.database, 100_000 if session.quick else 1_000_000
    x, truth = datasets.make_blobs(rows, n_features=10, centers=8, random_state=1)
    load(database, x)
    query = "SELECT granular.fit_clusters(p) FROM points p"
    own = database.backend.seconds(lambda: database.run(query), 3)
    peer = KMeans(8, n_init=10, random_state=0)
    peers = Process(os.getpid()).seconds(lambda: peer.fit(x))
    session.report.table(
        [f"8 blobs, {rows:,} x 10", "granular", "k-means told 8, ten starts"],
        [
            ["processor time, s", own, peers],
            ["adjusted Rand index", cell(truth, assignments(database)), cell(truth, peer.labels_)],
        ],
    )
    if not session.quick:
        session.report.at_least("fit, times as fast as k-means", peers / own, 2)


def run(session: Session) -> None:
    if session.data_folder is None:
        print("Skipped: set GRANULAR_DATA to a folder of clu_*.csv and cls_*.csv files.")
    else:
        for prefix in MEAN_GOALS:
            labelled_tables(session, prefix)
    generated_tables(session)
    speed(session)
