import argparse
import os
import pkgutil
import sys
import time
from importlib import import_module, metadata
from pathlib import Path

from . import sections
from .database import Database
from .report import Report
from .session import Session

SECTIONS = [module.name for module in pkgutil.iter_modules(sections.__path__)]


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    with Database() as database:
        server = database.value("SHOW server_version")
    peers = ", ".join(f"{name} {metadata.version(name)}" for name in ("lightgbm", "scikit-learn"))
    return f"{models[0] if models else os.uname().machine}; PostgreSQL {server}; {peers}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("sections", nargs="*", default=SECTIONS)
    arguments = parser.parse_intermixed_args()
    data = os.environ.get("GRANULAR_DATA")
    if data and not Path(data).is_dir():
        sys.exit(f"error: GRANULAR_DATA={data} is not a folder")

    report = Report()
    print(describe_machine())
    for name in arguments.sections:
        section = import_module(f"bench.sections.{name}")
        print(f"\n== {name}: {section.__doc__}\n")
        start = time.monotonic()
        with Database() as database:
            section.run(Session(database, report, arguments.quick, Path(data) if data else None))
        print(f"({time.monotonic() - start:.0f} s)")
    sys.exit(report.finish())


main()
