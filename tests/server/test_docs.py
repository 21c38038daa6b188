"""Runs the SQL examples of each page, top to bottom, in a database of their own."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    return "\n".join(re.findall(r"^```sql\n(.*?)^```$", text, re.DOTALL | re.MULTILINE))


def name_of(page: Path) -> str:
    return str(page.relative_to(ROOT))


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", filter(examples, PAGES), ids=name_of)
def test_examples_run(db, page):
    result = subprocess.run(
        ["psql", "-X", "--set=ON_ERROR_STOP=1", f"--dbname={db.info.dbname}"],
        input=examples(page),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)$", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
