"""Runs the walk-through on machine alerts, showing each statement and its result."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

from . import terminal

PAGE = Path(__file__).resolve().parents[2] / "docs" / "walkthroughs" / "machine-alerts.md"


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
    # The page's own results give way to those of this run.
    page = re.sub(r"```text\n.*?```", "", PAGE.read_text(encoding="utf-8"), flags=re.DOTALL)
    for prose, statements in re.findall(r"(.*?)(?:```sql\n(.*?)```|\Z)", page, re.DOTALL):
        for paragraph in filter(str.strip, prose.split("\n\n")):
            text = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", " ".join(paragraph.split()))
            if text.startswith("#"):
                terminal.heading(text.lstrip("# "))
            else:
                terminal.paragraph(text)
        print()
        for statement in re.split(r";\n(?!END;)", statements)[:-1]:
            show(statement.strip())


if __name__ == "__main__":
    try:
        run()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
