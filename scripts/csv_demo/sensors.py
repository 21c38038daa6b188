"""Runs the sensor walk-through of docs/streams.md, showing each statement and its result."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

from . import terminal

PAGE = Path(__file__).resolve().parents[2] / "docs" / "streams.md"
TITLE = "Watch machines through their sensors"


def show(statement: str) -> None:
    terminal.statement(statement)
    result = subprocess.run(
        ["psql", "--quiet", "--pset=footer=off", "--command", statement],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    # A function that returns nothing prints a header and an empty row.
    if len(result.split()) > 2:
        print(textwrap.indent(result, terminal.INDENT), end="")


def run() -> None:
    section = PAGE.read_text(encoding="utf-8").split(f"## {TITLE}\n")[1].split("\n## ")[0]
    terminal.heading(TITLE)
    for prose, statements in re.findall(r"(.*?)```sql\n(.*?)```", section, re.DOTALL):
        terminal.paragraph(" ".join(prose.split()))
        print()
        for statement in statements.split(";\n")[:-1]:
            show(statement.strip())


if __name__ == "__main__":
    try:
        run()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
