"""What is installed can be removed, and the packages describe the same release."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.search("default_version = '(.*)'", (ROOT / "granular.control").read_text())[1]


def make(folder, *arguments):
    subprocess.run(["make", "-s", "-C", folder, *arguments], check=True)


def files_in(folder):
    return {path.name for path in folder.rglob("*") if not path.is_dir()}


def test_uninstall_leaves_nothing(tmp_path):
    build = os.environ["GRANULAR_BUILD_DIR"]
    make(build, "install", f"DESTDIR={tmp_path}")
    assert files_in(tmp_path) > {"granular.so", "granular.control", f"granular--{VERSION}.sql"}
    make(build, "uninstall", f"DESTDIR={tmp_path}")
    assert files_in(tmp_path) == set()


def test_versions_agree():
    meta = json.loads((ROOT / "META.json").read_text())
    provided = meta["provides"]["granular"]
    assert meta["version"] == provided["version"] == VERSION
    assert (ROOT / provided["file"]).exists()
    assert (ROOT / "debian/changelog").read_text().startswith(f"granular ({VERSION}) ")


def test_builds_outside_the_sources(tmp_path):
    targets = ["src/pg/datum.o", f"granular--{VERSION}--{VERSION}-refresh.sql"]
    sources = tmp_path / "sources"
    shutil.copytree(ROOT / "src", sources / "src", ignore=shutil.ignore_patterns("*.o", "*.gch"))
    for name in ("Makefile", "granular.control"):
        shutil.copy(ROOT / name, sources)
    make(tmp_path, "-f", sources / "Makefile", f"VPATH={sources}", "OPTFLAGS=-O0", *targets)
    assert all((tmp_path / target).stat().st_size > 0 for target in targets)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_the_archive_holds_the_sources(tmp_path):
    (tmp_path / "checkout").symlink_to(ROOT)
    make(tmp_path, "-f", "checkout/Makefile", "dist")
    names = zipfile.ZipFile(tmp_path / f"granular-{VERSION}.zip").namelist()
    for name in ("META.json", "Makefile", "src/upgrades/refresh.sed", "src/pg/guard.cpp"):
        assert f"granular-{VERSION}/{name}" in names
