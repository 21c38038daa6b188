"""Reads numbers as spreadsheets write them: 1234.5, 1.234,5, $1,234.50, (12), 7 %, 3 kg."""

import re
from decimal import Decimal

DECIMAL_MARKS = {"point": ".", "comma": ","}
_UNIT = re.compile(r"[$€£¥%]|(?<=\d\s)(?:[^\W\d]|°)\S{0,4}$")


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group}'\u2019\s]\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,3}})?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def unit_of(cell: str) -> str:
    return "".join(_UNIT.findall(cell))


def parse_number(cell: str, mark: str) -> Decimal | None:
    """The cell's value if `mark` is the decimal mark, or None if it is then no number."""
    text = _UNIT.sub("", cell.replace("\u2212", "-"), count=1).strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    elif text.endswith("-"):
        text = "-" + text[:-1]
    if text.lower().lstrip("+-") in ("inf", "infinity") and text[1] not in "+-":
        return Decimal(text)
    if not _PATTERNS[mark].fullmatch(text):
        return None
    return Decimal(re.sub(rf"[^-+\deE{mark}]", "", text).replace(mark, "."))
