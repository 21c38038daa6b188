"""usage: compile_joined.py FOLDER 'COMPILER AND FLAGS' FILE.cpp...

Compiles the files, joined into batches, and leaves the objects in the folder.
"""

import sys
from pathlib import Path

from joining import run_joined, unique_stem


def main(folder: str, compiler: str, *files: str) -> None:
    def compile_one(source: Path) -> list[str]:
        return [*compiler.split(), "-c", str(source), "-o", f"{folder}/{unique_stem(source)}.o"]

    sys.exit(0 if run_joined(list(files), Path(folder), compile_one) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
