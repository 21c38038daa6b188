"""the rules learned from the whole of each real table"""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from math import inf
from statistics import median
from typing import Any

import pandas as pd

from ..learners import Granular
from ..session import Session
from ..tables import Table, real_tables

HEADER = ["table", "rules", "median conditions", "rows matching", "empty rules", "alone / linear"]


@dataclass(frozen=True)
class Figures:
    table: str
    rules: int
    median_conditions: float
    rows_matching: float
    empty_rules: int
    alone_over_linear: float | None


GOALS: dict[str, Callable[[Figures], bool]] = {
    "at most 32 rules": lambda f: f.rules <= 32,
    "a median of at most 4 printed conditions": lambda f: f.median_conditions <= 4,
    "80% of rows meet their strongest rule's conditions": lambda f: f.rows_matching >= 0.8,
    "every rule matches a row": lambda f: f.empty_rules == 0,
    "the strongest rule alone beats the linear model": (
        lambda f: f.alone_over_linear is None or f.alone_over_linear < 1
    ),
}


def run(session: Session) -> None:
    figures = [measure(session, table) for table in real_tables(session)]
    if not figures:
        return
    session.report.table(HEADER, [astuple(row) for row in figures])
    print(
        "alone / linear: the RMSE or log loss of each row's strongest rule, over a linear model's."
    )
    print("It and rows matching come from summary(); empty rules are counted here from the data.\n")
    for goal, holds in GOALS.items():
        faults = ", ".join(row.table for row in figures if not holds(row))
        session.report.goal(f"{goal}: {f'not on {faults}' if faults else 'all tables'}", not faults)


def measure(session: Session, table: Table) -> Figures:
    Granular(table.task, session.database).fit(table.frame)
    fidelity = session.database.value("SELECT granular.summary(model) -> 'fidelity' FROM fitted")
    rules = session.database.run(
        "SELECT rule, conditions -> 'printed' FROM fitted, granular.rules(model)"
    ).fetchall()
    for text, printed in rules:
        if count_conditions(text) != len(printed):
            raise ValueError(f"{table.name}: the text {text!r} does not say {printed}")
    loss = "rmse" if table.task == "regressor" else "log_loss"
    return Figures(
        table=table.name,
        rules=len(rules),
        median_conditions=median(len(printed) for _, printed in rules),
        rows_matching=float(fidelity["rows_matching"]),
        empty_rules=sum(not matches_a_row(table.frame, printed) for _, printed in rules),
        alone_over_linear=fidelity[loss] / fidelity[f"linear_{loss}"] if len(rules) > 1 else None,
    )


def count_conditions(text: str) -> int:
    return text.partition(" THEN ")[0].count(" AND ") + 1 if text.startswith("IF ") else 0


def matches_a_row(frame: pd.DataFrame, conditions: list[dict[str, Any]]) -> bool:
    for condition in conditions:
        frame = frame[meets(frame[condition["input"]], condition)]
    return len(frame) > 0


def meets(column: pd.Series, condition: dict[str, Any]) -> pd.Series:
    text = column.astype(str).str.lower() if column.dtype == bool else column.astype(str)
    if "one_of" in condition:
        inside = text.isin(condition["one_of"])
    elif "none_of" in condition:
        inside = ~text.isin(condition["none_of"])
    elif "low" in condition or "high" in condition:
        inside = column.between(condition.get("low", -inf), condition.get("high", inf))
    else:
        return column.isna() if condition.get("missing") else column.notna()
    return (inside & column.notna()) | (column.isna() & condition.get("missing", False))
