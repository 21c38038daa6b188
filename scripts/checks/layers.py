"""Checks that each source folder includes only from itself and from the layers before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CORE = [
    "base",
    "kernels",
    "optimize",
    "table",
    "fuzzy",
    "cluster",
    "evolve",
    "model",
    "learn",
    "present",
    "draw",
    "export",
]
LAYERS = [*(f"core/{name}/" for name in CORE), "pg/"]
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
# PostgreSQL's other server headers do not compile without one of these.
POSTGRES_HEADER = re.compile(r"postgresql/.*|(postgres(_fe|_ext)?|c|fmgr|pg_config|libpq-fe)\.h")


def layer_of(path: str) -> int | None:
    return next((at for at, layer in enumerate(LAYERS) if path.startswith(layer)), None)


def fault_in(layer: int, bracket: str, header: str) -> str | None:
    included = layer_of(header)
    in_core = LAYERS[layer].startswith("core/")
    if ".." in header.split("/"):
        return f"name {header} from src/, without .."
    if included is not None:
        return (
            f"{LAYERS[layer]} may not include from {LAYERS[included]}" if included > layer else None
        )
    if in_core and POSTGRES_HEADER.fullmatch(header):
        return f"the core may not include PostgreSQL's {header}"
    if in_core and bracket == '"' and not header.startswith("hwy/"):
        return f"{header} is in no layer: name it from src/, or in <> if it is a library's"
    return None


def faults(source_root: Path) -> Iterator[str]:
    for path in sorted([*source_root.rglob("*.h"), *source_root.rglob("*.cpp")]):
        layer = layer_of(path.relative_to(source_root).as_posix())
        if layer is None:
            yield f"{path}: is in none of the layers {', '.join(LAYERS)}"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if (match := INCLUDE.match(line)) and (fault := fault_in(layer, match[1], match[2])):
                yield f"{path}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
