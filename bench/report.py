"""Prints tables of figures, and keeps count of the goals met and missed."""

from collections.abc import Sequence


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:#.4g}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else str(value)


class Report:
    def __init__(self) -> None:
        self._met = 0
        self._missed: list[str] = []

    def table(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """Prints Markdown, so that it can go into the docs as it is."""
        lines = [list(header), *([_cell(value) for value in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        for first, *rest in lines:
            print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|")
        print()

    def at_most(self, what: str, value: float, limit: float) -> None:
        self.goal(f"{what}: {_cell(value)}, goal at most {limit:g}", value <= limit)

    def at_least(self, what: str, value: float, limit: float) -> None:
        self.goal(f"{what}: {_cell(value)}, goal at least {limit:g}", value >= limit)

    def goal(self, text: str, met: bool) -> None:
        print("met   " if met else "MISSED", text)
        if met:
            self._met += 1
        else:
            self._missed.append(text)

    def finish(self) -> int:
        """Prints the totals and returns the exit status."""
        print()
        for text in self._missed:
            print("MISSED", text)
        print(f"{self._met} goals met, {len(self._missed)} missed")
        return 1 if self._missed else 0
