"""The tables to learn from. Each is a frame whose column `target` holds numbers or labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .session import Session

QUICK_MAX_BYTES = 60_000
# For tables in their original form: the target, and columns that would give it away.
RAW_TABLES = {
    "raw_diamonds": ("regressor", "price", []),
    "raw_penguins": ("classifier", "species", []),
    "raw_titanic": ("classifier", "survived", ["alive"]),
}


@dataclass(frozen=True)
class Table:
    name: str
    task: str
    frame: pd.DataFrame


def real_tables(session: Session) -> list[Table]:
    if session.data_folder is None:
        print("Skipped: set GRANULAR_DATA to a folder of reg_*.csv and cls_*.csv files.")
        return []
    tables = [
        _read(path)
        for path in sorted(session.data_folder.glob("*.csv"))
        if path.stem.startswith(("reg_", "cls_")) or path.stem in RAW_TABLES
        if not session.quick or path.stat().st_size <= QUICK_MAX_BYTES
    ]
    if not tables:
        session.report.goal(f"{session.data_folder} has tables to learn from", False)
    return tables


def _read(path: Path) -> Table:
    task = "regressor" if path.stem.startswith("reg_") else "classifier"
    task, target, leaks = RAW_TABLES.get(path.stem, (task, "target", []))
    frame = pd.read_csv(path, float_precision="round_trip")
    frame = frame.drop(columns=leaks).rename(columns={target: "target"})
    frame["target"] = frame["target"].astype(float if task == "regressor" else str)
    return Table(path.stem, task, frame)


def uniform_inputs(rows: int, columns: int, random: np.random.Generator) -> pd.DataFrame:
    names = [f"x{number}" for number in range(1, columns + 1)]
    return pd.DataFrame(random.random((rows, columns)), columns=names)


def friedman(rows: int, seed: int) -> pd.DataFrame:
    """Friedman's first problem (1991): five inputs that matter, five that do not, noise of 1."""
    random = np.random.default_rng(seed)
    x = uniform_inputs(rows, 10, random)
    signal = 10 * np.sin(np.pi * x.x1 * x.x2) + 20 * (x.x3 - 0.5) ** 2 + 10 * x.x4 + 5 * x.x5
    return x.assign(target=signal + random.standard_normal(rows))
