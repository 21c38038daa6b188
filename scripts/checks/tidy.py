"""usage: tidy.py SCRATCH_FOLDER 'COMPILER FLAGS' FILE.cpp...

Runs clang-tidy on the files, joined into batches.
"""

import sys
import tempfile
from pathlib import Path

from joining import run_joined


def main(scratch: str, flags: str, *files: str) -> None:
    def tidy(source: Path) -> list[str]:
        options = ["--quiet", "--config-file=.clang-tidy"]
        return ["clang-tidy", *options, str(source), "--", *flags.split()]

    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        sys.exit(0 if run_joined(list(files), Path(folder), tidy) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
