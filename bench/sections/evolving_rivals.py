"""the evolving learner with no options beside river's best setting; takes about three minutes"""

import pandas as pd

from .. import evolving_peers as peers
from .. import evolving_streams as streams
from ..evolving_scores import backtest, generators, real_streams, windowed_rand
from ..session import Session


def run(session: Session) -> None:
    cases = [(make.__name__, *make(generators(1)[0])) for make in streams.GENERATED]
    cases += [
        (name, x[: streams.ROWS], pd.factorize(labels[: streams.ROWS])[0])
        for name, x, labels in real_streams(session.data_folder)
    ]
    rows = []
    for name, x, truth in cases[:1] if session.quick else cases:
        found = backtest(session.database, x)["cluster"].to_numpy(int)
        rows.append([name, windowed_rand(truth, found, peers.BLOCK), peers.best_score(x, truth)])
    session.report.table(["adjusted Rand in blocks of 100 rows", "granular", "tuned river"], rows)
