from dataclasses import dataclass
from pathlib import Path

from .database import Database
from .report import Report


@dataclass(frozen=True)
class Session:
    """What a section works with."""

    database: Database
    report: Report
    quick: bool
    data_folder: Path | None
