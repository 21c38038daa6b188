"""error on real tables, pooled over five folds (fold = row index mod 5)"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean, geometric_mean
from typing import Any

import pandas as pd

from ..learners import LEARNERS, PEERS, make_learner
from ..scores import accuracy_percent, log_loss, rmse
from ..session import Session
from ..tables import Table, real_tables

FOLDS = 5


@dataclass(frozen=True)
class Outcome:
    table: Table
    answers: dict[str, Any]
    seconds: dict[str, float]

    def scores(self, measure: Callable[[Any, Any], float]) -> dict[str, float]:
        truth = self.table.frame["target"]
        return {name: measure(truth, answers) for name, answers in self.answers.items()}

    @property
    def has_goal(self) -> bool:
        return not self.table.name.startswith("raw_")


def run(session: Session) -> None:
    outcomes = [cross_validate(session, table) for table in real_tables(session)]
    if regressions := [outcome for outcome in outcomes if outcome.table.task == "regressor"]:
        report_regressions(session, regressions)
    if classifications := [outcome for outcome in outcomes if outcome.table.task == "classifier"]:
        report_classifications(session, classifications)
    if speeds := [1 / time_ratio(outcome) for outcome in outcomes if outcome.has_goal]:
        what = "reg_ and cls_ fit speed / LightGBM's, geometric mean"
        session.report.at_least(what, geometric_mean(speeds), 2)


def cross_validate(session: Session, table: Table) -> Outcome:
    fold = table.frame.index % FOLDS
    answers, seconds = {}, dict.fromkeys(LEARNERS, 0.0)
    for name in LEARNERS:
        parts = []
        for held_out in range(FOLDS):
            learner = make_learner(name, table.task, session.database)
            seconds[name] += learner.fit(table.frame[fold != held_out])
            parts.append(learner.predict(table.frame[fold == held_out]))
        answers[name] = pd.concat(parts).sort_index()
    return Outcome(table, answers, seconds)


def time_ratio(outcome: Outcome) -> float:
    return outcome.seconds["granular"] / outcome.seconds["LightGBM"]


def report_regressions(session: Session, outcomes: list[Outcome]) -> None:
    rows, ratios = [], []
    for outcome in outcomes:
        errors = outcome.scores(rmse)
        over_peers = [errors["granular"] / errors[peer] for peer in PEERS]
        rows.append([outcome.table.name, errors["granular"], *over_peers, time_ratio(outcome)])
        if outcome.has_goal:
            ratios.append(errors["granular"] / errors["LightGBM"])
    header = ["table", "RMSE", *(f"/ {peer}" for peer in PEERS), "fit time / LightGBM"]
    session.report.table(header, rows)
    if ratios:
        session.report.at_most("reg_ RMSE / LightGBM, geometric mean", geometric_mean(ratios), 0.97)
        session.report.at_most("reg_ RMSE / LightGBM, worst table", max(ratios), 1.08)
        print()


def report_classifications(session: Session, outcomes: list[Outcome]) -> None:
    rows, leads, own_losses, peer_losses = [], [], [], []
    for outcome in outcomes:
        right, losses = outcome.scores(accuracy_percent), outcome.scores(log_loss)
        loss_figures = [losses["granular"], losses["granular"] / losses["LightGBM"]]
        rows.append([outcome.table.name, *right.values(), *loss_figures, time_ratio(outcome)])
        if outcome.has_goal:
            leads.append(right["granular"] - right["LightGBM"])
            own_losses.append(losses["granular"])
            peer_losses.append(losses["LightGBM"])
    header = ["% right", *LEARNERS, "log loss", "/ LightGBM", "fit time / LightGBM"]
    session.report.table(header, rows)
    if leads:
        session.report.at_least("cls_ mean accuracy, points over LightGBM", fmean(leads), -1)
        session.report.at_most(
            "cls_ mean log loss / LightGBM", fmean(own_losses) / fmean(peer_losses), 1
        )
