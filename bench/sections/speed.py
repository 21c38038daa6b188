"""processor time on one core, best of three; granular scans a table, LightGBM has it in memory"""

import os

from ..learners import Granular, Peer
from ..process import Process
from ..scores import rmse
from ..session import Session
from ..tables import friedman

REPEATS = 3


def run(session: Session) -> None:
    database, report = session.database, session.report
    rows = 200_000 if session.quick else 1_000_000
    training, held_out = friedman(rows, seed=1), friedman(100_000, seed=2)
    inputs = training.drop(columns="target")

    def query_seconds(query: str) -> float:
        return database.backend.seconds(lambda: database.run(query), REPEATS)

    granular = Granular("regressor", database)
    fit = min(granular.fit(training), *(granular.fit_again() for _ in range(REPEATS - 1)))
    predict = query_seconds("SELECT sum(granular.predict(model, t.*)) FROM fitted, training t")
    by_subquery = query_seconds(
        "SELECT sum(granular.predict((SELECT model FROM fitted), t.*)) FROM training t"
    )
    scan = query_seconds(f"SELECT sum({' + '.join(inputs.columns)}) FROM training")
    error = rmse(held_out["target"], granular.predict(held_out))

    peer = Peer("LightGBM", "regressor")
    peer_fit = min(peer.fit(training) for _ in range(REPEATS))
    peer_predict = Process(os.getpid()).seconds(lambda: peer.estimator.predict(inputs), REPEATS)
    peer_error = rmse(held_out["target"], peer.predict(held_out))

    def timing(what: str, own: float, peers: float) -> list[object]:
        return [f"{what}, s", own, peers, peers / own, own / scan]

    report.table(
        [f"Friedman, {rows:,} x 10", "granular", "LightGBM", "LightGBM / granular", "/ plain sum"],
        [
            timing("fit", fit, peer_fit),
            timing("predict, model joined", predict, peer_predict),
            timing("predict, model in a subquery", by_subquery, peer_predict),
            ["plain sum of the inputs, s", scan, None, None, None],
            ["held-out RMSE (noise is 1)", error, peer_error, peer_error / error, None],
        ],
    )
    report.at_most("held-out RMSE / LightGBM", error / peer_error, 1)
    if session.quick:
        print("The goals for speed apply to the full size only.")
        return
    report.at_least("fit, times as fast as LightGBM", peer_fit / fit, 10)
    report.at_least("predict (joined), times as fast as LightGBM", peer_predict / predict, 15)
    report.at_most("predict (joined) over a plain sum", predict / scan, 3)
