"""The programs in docs/clients.md run, and print what the same question gives in plain SQL."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "clients.md").read_text(encoding="utf-8")


def example(language):
    return re.search(rf"^```{language}\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("language", "program", "file"),
    [("python", sys.executable, "example.py"), ("js", "node", "example.mjs")],
)
def test_example(db, tmp_path, language, program, file):
    db.execute(example("sql"))
    (tmp_path / file).write_text(example(language))
    if program == "node":
        (tmp_path / "node_modules").symlink_to(os.environ["NODE_PATH"])
    printed = subprocess.check_output(
        [program, tmp_path / file], env={**os.environ, "PGDATABASE": db.info.dbname}, text=True
    )
    expected = db.execute(
        "SELECT p.* FROM models, granular.predict_interval(model, ROW(90, 'gas')) p"
    ).fetchone()
    assert tuple(map(float, printed.split())) == expected
    assert expected[0] == pytest.approx(250, abs=2)
