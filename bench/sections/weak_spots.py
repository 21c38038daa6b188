"""a rare label, wild values, and rows just outside the data"""

import numpy as np
import pandas as pd

from ..learners import LEARNERS, make_learner
from ..scores import SMALLEST_PROBABILITY, rmse
from ..session import Session
from ..tables import friedman, uniform_inputs

RARE_SHARE = 1e-4
RARE_SPREAD = 0.05
TYPO_FACTOR = 1000


def run(session: Session) -> None:
    for measure in (rare_label, wild_values, outside_the_data):
        measure(session)
        print()


def rare_rows(rows: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Rows whose rare label gathers around one point, and each row's true chance of it."""
    random = np.random.default_rng(seed)
    x = uniform_inputs(rows, 4, random)
    bump = np.exp(-((x.x1 - 0.7) ** 2 + (x.x2 - 0.3) ** 2) / (2 * RARE_SPREAD**2))
    chance = RARE_SHARE * bump / (2 * np.pi * RARE_SPREAD**2)
    return x.assign(target=np.where(random.random(rows) < chance, "rare", "usual")), chance


def expected_log_loss(chance: pd.Series, given: pd.Series) -> float:
    """Scoring against true chances needs far fewer rows than scoring against drawn labels."""
    given = given.clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return -float(np.mean(chance * np.log(given) + (1 - chance) * np.log1p(-given)))


def rare_label(session: Session) -> None:
    training, _ = rare_rows(1_000_000 if session.quick else 5_000_000, seed=4)
    held_out, chance = rare_rows(200_000, seed=5)
    best = expected_log_loss(chance, chance)
    blind = expected_log_loss(chance, pd.Series(RARE_SHARE, index=chance.index))
    figures = {}
    for name in ("granular", "LightGBM", "linear"):
        learner = make_learner(name, "classifier", session.database)
        learner.fit(training)
        given = learner.predict(held_out)["rare"]
        top = given.nlargest(len(given) // 100).index
        figures[name] = (
            (blind - expected_log_loss(chance, given)) / (blind - best),
            float(given.sum() / chance.sum()),
            float(given[top].sum() / chance[top].sum()),
        )
    title = f"{(training['target'] == 'rare').sum()} rare in {len(training):,}"
    session.report.table(
        [title, "share of possible gain", "predicted / true", "same, likeliest 1%"],
        [(name, *row) for name, row in figures.items()],
    )
    gain, *calibration = figures["granular"]
    session.report.at_least("rare label, share of the possible gain in log loss", gain, 0.8)
    worst = max(max(ratio, 1 / ratio) for ratio in calibration)
    session.report.at_most("rare label, factor between predicted and true chances", worst, 1.25)


def with_typos(frame: pd.DataFrame, columns: list[str], share: float) -> pd.DataFrame:
    wild = np.random.default_rng(6).random((len(frame), len(columns))) < share
    spoiled = frame.copy()
    spoiled[columns] *= np.where(wild, TYPO_FACTOR, 1)
    return spoiled


def held_out_errors(
    session: Session, training: pd.DataFrame, tests: list[pd.DataFrame]
) -> list[dict[str, float]]:
    """For each test, the RMSE of each learner."""
    errors: list[dict[str, float]] = [{} for _ in tests]
    for name in LEARNERS:
        learner = make_learner(name, "regressor", session.database)
        learner.fit(training)
        for error, test in zip(errors, tests, strict=True):
            error[name] = rmse(test["target"], learner.predict(test))
    return errors


def wild_values(session: Session) -> None:
    clean, held_out = friedman(5_000, seed=7), friedman(10_000, seed=8)
    inputs = list(clean.columns.drop("target"))
    is_coded = np.random.default_rng(6).random(clean[inputs].shape) < 0.03
    spoiled = {
        f"0.2% of targets x {TYPO_FACTOR}": with_typos(clean, ["target"], 0.002),
        f"0.5% of input cells x {TYPO_FACTOR}": with_typos(clean, inputs, 0.005),
        "3% of input cells -999": clean[inputs].mask(is_coded, -999).assign(target=clean["target"]),
    }
    (usual,) = held_out_errors(session, clean, [held_out])
    ratios = {}
    for case, training in spoiled.items():
        (errors,) = held_out_errors(session, training, [held_out])
        ratios[case] = {name: errors[name] / usual[name] for name in LEARNERS}
    session.report.table(
        ["RMSE / clean RMSE", *LEARNERS],
        [(case, *row.values()) for case, row in ratios.items()],
    )
    for case, row in ratios.items():
        session.report.at_most(f"RMSE with {case} / clean", row["granular"], 1.25)


def outside_the_data(session: Session) -> None:
    def trend(low: float, high: float, noise: float) -> pd.DataFrame:
        random = np.random.default_rng(9)
        x = uniform_inputs(2_000, 2, random)
        x["x1"] = low + (high - low) * x.x1
        return x.assign(target=100 * x.x1 + 10 * x.x2 + noise * random.standard_normal(len(x)))

    tests = {f"up to {reach:.0%} past": trend(1, 1 + reach, noise=0) for reach in (0.1, 0.5, 2)}
    all_errors = held_out_errors(session, trend(0, 1, noise=1), list(tests.values()))
    ratios = {}
    for (case, test), errors in zip(tests.items(), all_errors, strict=True):
        flat = rmse(test["target"], 100 + 10 * test.x2)
        ratios[case] = {name: errors[name] / flat for name in LEARNERS}
    session.report.table(
        ["a trend's RMSE / going flat at the edge", *LEARNERS],
        [(case, *row.values()) for case, row in ratios.items()],
    )
    nearest = ratios["up to 10% past"]["granular"]
    session.report.at_most("RMSE up to 10% past the data / going flat", nearest, 0.25)
