"""The throw-away server is private, and nothing of it is left however the command ends."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

WITH_SERVER = Path(__file__).resolve().parents[1] / "with-server"
DESCRIBE = """psql -AtF ' ' -c "SELECT current_setting('data_directory'),
    split_part(pg_read_file('postmaster.pid'), chr(10), 1), current_setting('listen_addresses')"
"""


@pytest.mark.parametrize("interrupted", [False, True], ids=["failure", "Ctrl-C"])
def test_cleans_up_after(interrupted):
    command = DESCRIBE + ("exec sleep 5" if interrupted else "exit 3")
    with subprocess.Popen(
        [WITH_SERVER, "sh", "-c", command],
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A background job inherits an ignored SIGINT, which a shell cannot trap.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as script:
        data_directory, server_pid, *addresses = script.stdout.readline().split()
        if interrupted:
            os.killpg(script.pid, signal.SIGINT)
        assert script.wait(timeout=90) == (130 if interrupted else 3)
    assert addresses == []
    assert not Path(data_directory).parents[1].exists()
    assert not Path("/proc", server_pid).exists()
