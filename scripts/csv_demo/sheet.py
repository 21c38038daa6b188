"""Reads a delimited file into named columns of text."""

import csv
import difflib
import io
import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .errors import InputError

DELIMITERS = ",;\t|"
MAX_ROWS_ABOVE_HEADER = 20
MAX_NAME_BYTES = 63  # PostgreSQL cuts longer names short.
MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "\\N", "?", "-", "."}
TOTAL = re.compile(r"(grand |sub)?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    delimiter: str
    target: str
    lines: list[int]
    columns: dict[str, list[str | None]]
    notes: list[str]


def read_sheet(path: Path, target: str, encoding: str) -> Sheet:
    text = _read_text(path, encoding)
    delimiter, header, target_at = _find_header(text, target)
    notes: list[str] = []
    rows = _data_rows(text, delimiter, header, notes)
    names = _column_names(header.cells, target_at)
    columns = {
        name: [None if row.cells[at] in MISSING else row.cells[at] for row in rows]
        for at, name in enumerate(names)
    }
    for at, name in enumerate(names):
        if not header.cells[at]:
            if any(columns[name]):
                notes.append(f"Column {at + 1} is left out: it has no name.")
            del columns[name]
    return Sheet(delimiter, names[target_at], [row.line for row in rows], columns, notes)


def _read_text(path: Path, encoding: str) -> str:
    remedy = "save it as CSV UTF-8, or name its encoding, as in --encoding cp1252 or utf-16"
    try:
        text = path.read_text(encoding=encoding)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from error
    except LookupError as error:
        raise InputError(str(error)) from error
    except UnicodeError as error:
        raise InputError(f"it is not {encoding} text: {remedy}") from error
    if "\0" in text:
        raise InputError(f"it has zero bytes, so it is not {encoding} text: {remedy}")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip("\x1a"))


def _rows(text: str, delimiter: str) -> list[Row]:
    """Every row that is not blank, its cells trimmed."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    line = 1
    try:
        for cells in reader:
            rows.append(Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quote left open?") from error
    return [row for row in rows if any(row.cells)]


def _find_header(text: str, target: str) -> tuple[str, Row, int]:
    """The header is the row that names the target, which also settles the delimiter."""
    opening = "".join(islice(io.StringIO(text), 2 * MAX_ROWS_ABOVE_HEADER))
    candidates = [
        (delimiter, row)
        for delimiter in DELIMITERS
        for row in _rows(opening, delimiter)[:MAX_ROWS_ABOVE_HEADER]
        if len(row.cells) > 1
    ]
    if not candidates:
        raise InputError("it has no columns separated by commas, semicolons, tabs or bars")
    for simplify in (_tidy, _letters_and_digits):
        wanted = simplify(target)
        for delimiter, row in candidates:
            names = [simplify(cell) for cell in row.cells]
            if wanted and names.count(wanted) > 1:
                raise InputError(f'line {row.line}: several columns are named "{target}"')
            if wanted and wanted in names:
                return delimiter, row, names.index(wanted)
    widest = max((row for _, row in candidates), key=lambda row: len(row.cells))
    nearest = difflib.get_close_matches(target, widest.cells, n=1)
    guess = f' (did you mean "{nearest[0]}"?)' if nearest else ""
    raise InputError(
        f'no header row names "{target}"{guess}; line {widest.line} has: {", ".join(widest.cells)}'
    )


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _letters_and_digits(name: str) -> str:
    return "".join(filter(str.isalnum, _tidy(name).casefold()))


def _data_rows(text: str, delimiter: str, header: Row, notes: list[str]) -> list[Row]:
    width = len(header.cells)
    last_named = max(at for at, name in enumerate(header.cells) if name)
    # A quote that is never closed swallows the rest of the file, this last row included.
    *rows, end = _rows(text + "\nend", delimiter)
    if end.cells != ["end"]:
        raise InputError(f"line {end.line} opens a quote that is never closed")
    rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    if rows and TOTAL.fullmatch(next(filter(None, rows[-1].cells))):
        notes.append(f"Line {rows.pop().line} is left out: it holds totals.")
    if not rows:
        raise InputError("it has a header and no rows")
    for row in rows:
        if len(row.cells) <= last_named or any(row.cells[width:]):
            raise InputError(
                f"line {row.line} has {len(row.cells)} cell(s) and the header has {width}: give "
                f"every row a cell for each column, and quote cells that contain {delimiter!r}"
            )
    return [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]


def _column_names(cells: list[str], target_at: int) -> list[str]:
    """Distinct names that PostgreSQL will keep as they are."""
    system_columns = {"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"}
    names: dict[int, str] = {}
    for at in sorted(range(len(cells)), key=lambda at: at != target_at):
        name, copies = _shorten(_tidy(cells[at]), MAX_NAME_BYTES), 1
        while name in names.values() or name in system_columns:
            copies += 1
            name = f"{_shorten(_tidy(cells[at]), MAX_NAME_BYTES - 5)}_{copies}"
        names[at] = name
    return [names[at] for at in range(len(cells))]


def _shorten(name: str, size: int) -> str:
    return name.encode()[:size].decode(errors="ignore")
