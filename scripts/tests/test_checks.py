"""The totals and the lint checks fail when they should."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[1]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("cases", "ending", "totals"),
    [
        ("<testcase/><testcase><skipped/></testcase>", "true", "1 passed, 0 failed"),
        ("<testcase/><testcase><failure/></testcase>", "false", "1 passed, 1 failed"),
        ("<testcase/>", "false", "1 passed, 1 failed"),
        ("", "true", "0 passed, 1 failed"),
        ("<testcase", "true", "0 passed, 1 failed"),
    ],
    ids=["passes", "fails", "crashes at exit", "runs nothing", "leaves half a report"],
)
def test_totals_of_a_suite_that(cases, ending, totals):
    script = f"""
        source "$0"
        suite() {{ echo '<testsuite>{cases}</testsuite>' >"$junit_report"; {ending}; }}
        run_junit_suite name suite
        finish"""
    result = run("bash", "-c", script, SCRIPTS / "lib" / "all.sh")
    assert result.stdout.splitlines()[-1] == totals
    assert (result.returncode == 0) == totals.endswith(" 0 failed")


@pytest.mark.parametrize(
    ("job", "totals"),
    [
        ("echo 3 passed, 0 failed", "5 passed, 0 failed"),
        ("echo 3 passed, 2 failed; exit 1", "5 passed, 2 failed"),
        ("echo 3 passed, 0 failed; exit 1", "5 passed, 1 failed"),
        ("echo 3 passed, 0 failed; echo more", "2 passed, 1 failed"),
        ("true", "2 passed, 1 failed"),
    ],
)
def test_totals_of_jobs(job, totals):
    script = f"""
        source "$0"
        start_job first sh -c '{job}'
        start_job second echo 2 passed, 0 failed
        start_job abandoned sleep 600
        await_tests second
        await_tests first
        finish"""
    result = run("bash", "-c", script, SCRIPTS / "lib" / "all.sh")
    assert re.findall(r"^\d+ passed.*", result.stdout, re.MULTILINE) == [totals]
    assert (result.returncode == 0) == totals.endswith(" 0 failed")


@pytest.mark.parametrize(
    ("path", "header", "allowed"),
    [
        ("core/table/a.h", '"core/base/error.h"', True),
        ("pg/stream/a.cpp", '"postgres.h"', True),
        ("core/base/a.h", '"core/table/row.h"', False),
        ("core/base/a.h", '"core/base/../table/row.h"', False),
        ("core/present/a.h", '"pg/guard.h"', False),
        ("core/learn/a.h", "<postgres.h>", False),
        ("core/learn/a.h", '"utils/builtins.h"', False),
        ("core/other/a.h", "<vector>", False),
    ],
)
def test_layers(tmp_path, path, header, allowed):
    write_files(tmp_path, {path: f"#include {header}\n"})
    result = run(sys.executable, SCRIPTS / "checks" / "layers.py", tmp_path)
    assert (result.returncode == 0) == allowed
    assert (path in result.stderr) != allowed


@pytest.mark.skipif(not shutil.which("clang-tidy"), reason="needs clang-tidy")
@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ("int bad_name() { return 2; }\n", "src/b.cpp:1:5: error: invalid case style"),
        ("static int Helper() { return 2; }\n", None),
    ],
    ids=["finds a fault in a joined file", "allows private names to clash"],
)
def test_tidy(tmp_path, second, complaint):
    files = {"src/a.cpp": "static int Helper() { return 1; }\n", "src/b.cpp": second}
    write_files(tmp_path, files)
    shutil.copy(SCRIPTS.parent / ".clang-tidy", tmp_path)
    tidy = SCRIPTS / "checks" / "tidy.py"
    result = run(sys.executable, tidy, tmp_path, "-std=c++20", *files, cwd=tmp_path)
    assert (result.returncode == 0) == (complaint is None), result.stdout
    assert (complaint or "") in result.stdout
