"""Lays text out for a terminal."""

import os
import re
import shutil
import sys
import textwrap

INDENT = "    "


def _styled(text: str, code: int) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return f"\033[{code}m{text}\033[0m"
    return text


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    return textwrap.fill(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def comma_list(items: list[str]) -> str:
    """Indented lines for a statement, broken between items only."""
    lines = [items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) < 70:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return ",\n".join(f"  {line}" for line in lines)


def heading(text: str) -> None:
    print(f"\n{_styled(text, 1)}\n")


def paragraph(text: str) -> None:
    print(_wrapped(text))


def statement(sql: str) -> None:
    print(_styled(textwrap.indent(sql + ";", INDENT), 36), end="\n\n", flush=True)


def rule(support: float, text: str) -> None:
    """One clause or effect to a line, after the share of rows that the rule governs."""
    margin = f"{support:7.0%}  "
    for clause in re.split(r" (?=AND |THEN )|(?<=;) ", text):
        outcome, *effects = re.split(r"(?<=,) (?=[-+x]\d)", clause)
        print(_wrapped(outcome, margin, " " * 16))
        for effect in effects:
            print(_wrapped(effect, " " * 16, " " * 18))
        margin = " " * 11
    print()


def figures(rows: list[tuple[str, str]]) -> None:
    label_width = max(len(label) for label, _ in rows)
    figure_width = max(len(figure) for _, figure in rows)
    for label, figure in rows:
        print(f"{INDENT}{label:<{label_width}}  {figure:>{figure_width}}")
    print()
