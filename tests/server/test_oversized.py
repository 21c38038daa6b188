"""Input that is too large is refused quickly, by a backend that has little memory to spare."""

import os
import re
import subprocess
import sys

import pytest
from calls import Refusal, outcome
from support import Connection, value

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="limits a process's address space"
)

SPARE_BYTES = 450 << 20
MODEL = "SELECT ({})::granular.model"
START = """'{"format": 1, "task": "regressor", "target": {"name": "y"}, """
OPTIONS = "SELECT granular.{}(t, ({})::jsonb) FROM (SELECT 1 AS x) t"

INPUTS = {
    "bytes": (MODEL.format("repeat(repeat(' ', 1025), 131072)"), "54000"),
    "values": (MODEL.format("'[' || repeat('0,', 8000000) || '0]'"), "54000"),
    "depth": (MODEL.format("repeat('[', 10000000)"), "22P02"),
    "array": (
        MODEL.format(
            START
            + """"inputs": [{"name": "x", "kind": "array", "length": 2000000000}], "rules": []}'"""
        ),
        "22P02",
    ),
    "depth of options": (OPTIONS.format("evolve", "repeat('[', 999) || repeat(']', 999)"), "22023"),
    "name of an option": (
        OPTIONS.format("fit_clusters", "jsonb_build_object(repeat('a', 5000000), 1)"),
        "22023",
    ),
    "rows of an evolving model": (
        """SELECT granular.evolve_from(
             jsonb_set(granular.evolve(t)::jsonb, '{state,rows_skipped}',
                       '9007199254740992')::granular.model,
             ARRAY[NULL::record]) IS NULL
           FROM (SELECT 1 AS x) t""",
        "22P02",
    ),
    "sketch": ("SELECT repeat('AAAA', 5000000)::granular.sketch", "22P02"),
    "within the limits, but not the memory": (
        MODEL.format("'[' || repeat('{},', 7900000) || '0]'"),
        "53200",
    ),
}


@pytest.fixture
def capped(db: Connection) -> Connection:
    db.execute("SET statement_timeout = '30s'; SET jit = off")
    status = value(db, "SELECT pg_read_file('/proc/self/status')")
    (kilobytes,) = re.findall(r"VmSize:\s+(\d+) kB", status)
    # Even root may lack the right to limit another user's process.
    user, group = (re.findall(rf"{kind}:\s+(\d+)", status)[0] for kind in ["Uid", "Gid"])
    limit = f"--as={int(kilobytes) * 1024 + SPARE_BYTES}"
    command = ["prlimit", f"--pid={db.info.backend_pid}", limit]
    subprocess.run(command, user=int(user), group=int(group), check=True)
    return db


def test_each_is_refused(capped: Connection) -> None:
    for name, (query, sqlstate) in INPUTS.items():
        assert outcome(capped, query) == Refusal(sqlstate), name
