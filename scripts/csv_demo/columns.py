"""Gives each column of a sheet an SQL type, and refuses to guess where a value is ambiguous."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time

from .errors import InputError
from .numbers import parse_number, unit_of
from .sheet import Sheet

# A column with this share of numbers is a column of numbers with mistakes in it.
MOSTLY = 0.9
DAY_FORMATS = ["%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y"]
DATE_FORMATS = [day + clock for day in DAY_FORMATS for clock in ("", " %H:%M", " %H:%M:%S")]

Typed = tuple[str, Mapping[str, object]]  # An SQL type, and the value of each distinct cell.


@dataclass(frozen=True)
class Column:
    name: str
    sql_type: str
    values: list[object]

    @property
    def is_number(self) -> bool:
        return self.sql_type in ("bigint", "float8")


def type_columns(sheet: Sheet, decimal_mark: str | None) -> list[Column]:
    mark = decimal_mark or _decimal_mark(sheet)
    columns = []
    for name, cells in sheet.columns.items():
        counts = Counter(filter(None, cells))
        sql_type, values = (
            _as_numbers(sheet, name, counts, mark)
            or _as_dates(sheet, name, counts)
            or _as_booleans(counts)
            or _as_text(sheet, name, counts)
        )
        columns.append(Column(name, sql_type, [values[cell] if cell else None for cell in cells]))
    return columns


def _place(sheet: Sheet, name: str, cell: str) -> str:
    return f'line {sheet.lines[sheet.columns[name].index(cell)]}: "{cell}" in column "{name}"'


def _decimal_mark(sheet: Sheet) -> str:
    """The mark that the file's unambiguous numbers use; 1,234 alone could mean either."""
    votes: Counter[str] = Counter()
    doubt = None
    for name, cells in sheet.columns.items():
        readings = {
            cell: (parse_number(cell, "."), parse_number(cell, ","))
            for cell in dict.fromkeys(filter(None, cells))
        }
        if sum(pair == (None, None) for pair in readings.values()) > len(readings) / 2:
            continue
        for cell, (with_point, with_comma) in readings.items():
            if with_point == with_comma:
                continue
            if with_point is None or with_comma is None:
                votes["," if with_point is None else "."] += 1
            elif sheet.delimiter != "," or "," in cell:
                doubt = doubt or _place(sheet, name, cell)
    if votes:
        return votes.most_common(1)[0][0]
    if doubt:
        raise InputError(f"{doubt} has two readings: pass --decimal point or --decimal comma")
    return "."


def _as_numbers(sheet: Sheet, name: str, counts: Counter[str], mark: str) -> Typed | None:
    numbers = {cell: value for cell in counts if (value := parse_number(cell, mark)) is not None}
    other_mark = "," if mark == "." else "."
    faults = [cell for cell in counts if cell not in numbers]
    words = sum(counts[cell] for cell in faults if parse_number(cell, other_mark) is None)
    if not counts or words > (1 - MOSTLY) * counts.total():
        return None
    if len(units := sorted({unit_of(cell) for cell in numbers} - {""})) > 1:
        sheet.notes.append(f'"{name}" is read as text: it mixes {" and ".join(units[:3])}.')
        return None
    if faults:
        raise InputError(
            f"{_place(sheet, name, faults[0])} is not a number like the rest (the decimal mark is "
            f'"{mark}"): correct or empty the cell, or pass --ignore "{name}"'
        )
    if all(value == value.to_integral() and abs(value) < 2**63 for value in numbers.values()):
        return "bigint", {cell: int(value) for cell, value in numbers.items()}
    return "float8", {cell: float(value) for cell, value in numbers.items()}


def _as_dates(sheet: Sheet, name: str, counts: Counter[str]) -> Typed | None:
    readings = [
        reading for form in [None, *DATE_FORMATS] if (reading := _parse_dates(counts, form))
    ]
    if not readings:
        return None
    dates = readings[0]
    if doubts := [cell for cell in dates if readings[-1][cell] != dates[cell]]:
        raise InputError(
            f"{_place(sheet, name, doubts[0])} could have the day or the month first: write "
            f'dates as 2024-12-31, or pass --ignore "{name}"'
        )
    if all(moment.time() == time() for moment in dates.values()):
        return "date", {cell: moment.date() for cell, moment in dates.items()}
    return "timestamp", dates


def _parse_dates(counts: Counter[str], form: str | None) -> dict[str, datetime]:
    """Empty unless every cell is in the given form; None stands for ISO 8601."""
    try:
        dates = {
            cell: datetime.strptime(cell, form) if form else datetime.fromisoformat(cell)
            for cell in counts
        }
    except ValueError:
        return {}
    return {
        cell: moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        for cell, moment in dates.items()
    }


def _as_booleans(counts: Counter[str]) -> Typed | None:
    if counts and all(cell.lower() in ("true", "false") for cell in counts):
        return "boolean", {cell: cell.lower() == "true" for cell in counts}
    return None


def _as_text(sheet: Sheet, name: str, counts: Counter[str]) -> Typed:
    spellings: dict[str, str] = {}
    for cell in counts:
        plain = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
        if (first := spellings.setdefault(plain, cell)) != cell:
            sheet.notes.append(f'"{first}" and "{cell}" count as different values of "{name}".')
            break
    return "text", {cell: cell for cell in counts}
