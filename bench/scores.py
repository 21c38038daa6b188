"""Measures of error. Probabilities come as a frame with a column for each label."""

import numpy as np
import pandas as pd

SMALLEST_PROBABILITY = 1e-15


def rmse(truth: pd.Series, estimates: pd.Series) -> float:
    return float(np.sqrt(np.mean((truth.to_numpy() - estimates.to_numpy()) ** 2)))


def accuracy_percent(truth: pd.Series, probabilities: pd.DataFrame) -> float:
    return 100 * float(np.mean(probabilities.idxmax(axis=1).to_numpy() == truth.to_numpy()))


def log_loss(truth: pd.Series, probabilities: pd.DataFrame) -> float:
    # A label that training never saw has no column, and so a probability of zero.
    table = probabilities.reindex(columns=truth.unique()).fillna(0)
    given = table.to_numpy()[np.arange(len(truth)), table.columns.get_indexer(truth)]
    return -float(np.mean(np.log(np.maximum(given, SMALLEST_PROBABILITY))))
