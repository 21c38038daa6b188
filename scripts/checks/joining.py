"""Works on many source files at a time, each batch joined into one translation unit.

A compiler or linter spends most of its time on the libraries' headers and templates, and in a
batch it does that once.
"""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

# A larger batch saves little more, and shares the processors less evenly.
MAX_BATCH = 32
PRIVATE_PART = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
# On a line that is not indented, the last word before any of these marks.
DECLARED = re.compile(
    r"^(?![\s/#}]|template|TEST|RC_)[^(={\n]*?(\w+)(?:\(| [={:]|\{)", re.MULTILINE
)
# clang-tidy marks the compiler's errors, to tell them from its own findings.
COMPILER_ERROR = re.compile(
    r"^(.+?):\d+:\d+: error: .*(?:[^\]\n]|\[clang-diagnostic-error\])$", re.MULTILINE
)

Command = Callable[[Path], list[str]]


@dataclass
class Batch:
    files: list[Path] = field(default_factory=list)
    private_names: set[str] = field(default_factory=set)

    def admits(self, names: set[str]) -> bool:
        return len(self.files) < MAX_BATCH and not names & self.private_names


def batches(files: list[Path]) -> list[list[Path]]:
    """One for each folder, and more for files whose private names seem to clash with others."""
    folders: dict[Path, Batch] = defaultdict(Batch)
    leftovers: dict[tuple[str, ...], list[Batch]] = defaultdict(list)
    for file in files:
        text = file.read_text(encoding="utf-8")
        names = set(DECLARED.findall("\n".join(PRIVATE_PART.findall(text)))) - {"namespace"}
        # Highway includes such a file again for each instruction set, so it must stand alone.
        own = folders[file if "HWY_TARGET_INCLUDE" in text else file.parent]
        others = leftovers[file.parts[:2]]
        batch = next((each for each in [own, *others] if each.admits(names)), None)
        if batch is None:
            others.append(batch := Batch())
        batch.files.append(file)
        batch.private_names |= names
    joined = [batch.files for batch in chain(folders.values(), *leftovers.values())]
    return sorted(joined, key=len, reverse=True)


def unique_stem(file: Path) -> str:
    return "-".join(file.with_suffix("").parts[-3:])


def run_batch(files: list[Path], folder: Path, command: Command) -> bool:
    source = folder / f"{unique_stem(files[0])}.cpp"
    source.write_text("".join(f'#include "{file.resolve()}"  // NOLINT\n' for file in files))
    result = subprocess.run(
        command(source if len(files) > 1 else files[0]), capture_output=True, text=True
    )
    if result.returncode == 0:
        return True
    blamed = set(COMPILER_ERROR.findall(result.stdout + result.stderr))
    if len(files) == 1 or not blamed:
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    # The error may come from the joining itself.
    apart = [file for file in files[1:] if str(file.resolve()) in blamed]
    apart = apart or files[len(files) // 2 :]
    rest = [file for file in files if file not in apart]
    return run_batch(apart, folder, command) & run_batch(rest, folder, command)


def run_joined(files: list[str], folder: Path, command: Command) -> bool:
    """Runs the command for each joined source, which is written to the folder."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = batches([Path(file) for file in files])
        results = list(pool.map(lambda batch: run_batch(batch, folder, command), jobs))
    return bool(results) and all(results)
