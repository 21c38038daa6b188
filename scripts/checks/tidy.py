"""usage: tidy.py SCRATCH_FOLDER 'COMPILER FLAGS' FILE.cpp...

Runs clang-tidy on many files at a time. It spends seconds on the libraries' headers for each
translation unit and next to nothing on our code, so a folder's files are joined into one.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Smaller batches lose less when one has to be split, and share the processors more evenly.
MAX_BATCH = 16
# clang-tidy will not parse without a check to run, and this one is free.
PARSE_ONLY = "--checks=-*,misc-unused-alias-decls"


@dataclass(frozen=True)
class Tidy:
    scratch: Path
    flags: list[str]

    def check(self, files: list[Path]) -> bool:
        # Private names of two files may clash once they are joined.
        if len(files) > 1 and (parsed := self._run(files, PARSE_ONLY)).returncode != 0:
            blamed = set(re.findall(r"^(.+?):\d+:\d+: error:", parsed.stdout, re.MULTILINE))
            apart = [file for file in files[1:] if str(file.resolve()) in blamed]
            apart = apart or files[len(files) // 2 :]
            return self.check(apart) & self.check([file for file in files if file not in apart])
        result = self._run(files)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
        return result.returncode == 0

    def _run(self, files: list[Path], *options: str) -> subprocess.CompletedProcess[str]:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=self.scratch) as joined:
            joined.writelines(f'#include "{file.resolve()}"  // NOLINT\n' for file in files)
            joined.flush()
            source = joined.name if len(files) > 1 else files[0]
            command = ["clang-tidy", "--quiet", "--config-file=.clang-tidy", *options, str(source)]
            return subprocess.run([*command, "--", *self.flags], capture_output=True, text=True)


def batches(files: list[Path]) -> list[list[Path]]:
    groups = defaultdict(list)
    for file in files:
        # Highway includes such a file again for each instruction set, so it must stand alone.
        alone = "HWY_TARGET_INCLUDE" in file.read_text(encoding="utf-8")
        groups[file if alone else file.parent].append(file)
    cut = [
        group[start : start + MAX_BATCH]
        for group in groups.values()
        for start in range(0, len(group), MAX_BATCH)
    ]
    return sorted(cut, key=len, reverse=True)


def main(scratch: str, flags: str, *files: str) -> None:
    tidy = Tidy(Path(scratch), flags.split())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(tidy.check, batches([Path(file) for file in files])))
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
