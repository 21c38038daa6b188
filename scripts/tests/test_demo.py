"""The demo from file to held-out error, on the server that scripts/test has started."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[1]
PENGUINS = SCRIPTS.parent / "examples" / "penguins.csv"

pytestmark = pytest.mark.skipif(
    "GRANULAR_SERVER_LOG" not in os.environ, reason="needs scripts/test or scripts/with-server"
)


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)


def demo(*arguments):
    result = run(sys.executable, "-X", "utf8", "-m", "csv_demo", *arguments, cwd=SCRIPTS)
    assert result.returncode == 0, result.stderr
    return result.stdout


def error_over_baseline(output):
    rules, baseline = (
        float(re.search(rf"{label}.*  +([-+e\d.,]+)%?$", output, re.M)[1].replace(",", ""))
        for label in ("granular's rules", "always guessing")
    )
    return rules / baseline


def test_the_script_works_from_anywhere_and_ignores_the_users_settings(tmp_path):
    (tmp_path / ".psqlrc").write_text("\\quit\n")
    settings = {"PGHOST": str(tmp_path), "PGOPTIONS": "-c no_such=1", "HOME": str(tmp_path)}
    result = run(SCRIPTS / "demo", cwd=tmp_path, env=os.environ | settings)
    assert result.returncode == 0, result.stderr
    assert int(re.search(r"Learned (\d+) rule", result.stdout)[1]) > 1
    assert error_over_baseline(result.stdout) < 0.6
    assert "temp_c is 67.5" in result.stdout
    assert "temp_c moved from" in result.stdout


def test_a_fault_in_the_file_is_reported_before_any_build():
    result = run(SCRIPTS / "demo", PENGUINS, "specie")
    assert result.returncode == 1
    assert 'did you mean "species"' in result.stderr
    assert "Building" not in result.stderr


@pytest.mark.parametrize(
    ("target", "kind"), [("species", "classifier"), ("body_mass_g", "regressor")]
)
def test_it_names_its_choice_and_beats_the_baseline(target, kind):
    output = demo(PENGUINS, target)
    assert f"gets a {kind}" in output
    assert f"granular.fit_{kind}(" in output
    assert error_over_baseline(output) < 0.6


def test_a_spreadsheets_export_gives_the_same_output(tmp_path):
    text = PENGUINS.read_text().replace(",", ";").replace(".", ",").replace("NA", "")
    export = tmp_path / "export.csv"
    export.write_text(text + ";;;;;;;\n", encoding="utf-8-sig", newline="\r\n")
    assert demo(export, "body_mass_g") == demo(PENGUINS, "body_mass_g")


@pytest.mark.parametrize("target", ["it's 100%s \\ {x}", '"; DROP TABLE training; --', "Größe"])
def test_odd_names_are_quoted(tmp_path, target):
    path = tmp_path / "odd.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["t", "h", "model", "select", target])
        writer.writerows([i, i % 7, i % 3, i % 5, 3 * i + i % 7] for i in range(100))
    assert error_over_baseline(demo(path, target)) < 0.2


def test_report(tmp_path):
    page = tmp_path / "report.html"
    assert page.name in demo(PENGUINS, "species", "--report", page)
    assert "Gentoo" in page.read_text(encoding="utf-8")

    table = tmp_path / "table.csv"
    table.write_bytes(PENGUINS.read_bytes())
    command = [sys.executable, "-m", "csv_demo", table, "species", "--report", table]
    assert "would overwrite" in run(*command, cwd=SCRIPTS).stderr
    assert table.read_bytes() == PENGUINS.read_bytes()
