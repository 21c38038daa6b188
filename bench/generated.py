"""Tables that are made in SQL from a new seed on each run, so that nothing is tuned to them."""

import os
import random
import time
from dataclasses import dataclass

from .database import Database

SEED = int(os.environ.get("GRANULAR_SEED", time.time_ns() % 1_000_000))
BLOBS = 4
LEVELS = 8
DOCUMENT_BYTES = 4096


@dataclass(frozen=True)
class Shape:
    """`id`, the inputs x1, x2, ..., the number `y` and the text `label`, which has three values.

    The kind is `float8`, `numeric`, `text` (every second input is a category), or `toasted`
    (float8, beside a document that no model uses).
    """

    rows: int
    columns: int = 10
    kind: str = "float8"

    def __str__(self) -> str:
        kind = "" if self.kind == "float8" else f" {self.kind}"
        return f"{self.rows:,} x {self.columns}{kind}"

    @property
    def inputs(self) -> list[str]:
        return [f"x{number}" for number in range(1, self.columns + 1)]

    @property
    def categories(self) -> list[str]:
        return self.inputs[1::2] if self.kind == "text" else []

    @property
    def plain_sum(self) -> str:
        """The least that a query can do with each column that a regressor reads."""
        terms = (f"octet_length({x})" if x in self.categories else x for x in self.inputs)
        return f"sum({' + '.join(terms)} + y)"


def _signal(inputs: list[str], chance: random.Random) -> str:
    """A wave, a bend, a step and a product, each of inputs drawn from the first six."""
    a, b, c, d, e = (chance.choice(inputs[:6]) for _ in range(5))
    size, pace = chance.uniform(1, 3), chance.uniform(1, 2)
    return f"{size} * sin({pace} * {a}) + abs({b} - 2) + 2 * ({c} > 2)::int + {d} * {e} / 4"


def create_table(
    database: Database, name: str, shape: Shape, part: int = 0, extras: bool = True
) -> None:
    """Each `part` has other rows of the same problem. The extras are `id` and `label`."""
    chance = random.Random(SEED)
    drawn = [
        f"('{{{','.join(str(3 * chance.random()) for _ in range(BLOBS))}}}'::float8[])[blob]"
        f" + random() + random() AS {x}"
        for x in shape.inputs
    ]
    signal = _signal(shape.inputs, chance)

    def typed(column: str) -> str:
        if column in shape.categories:
            return f"'level ' || floor({column} * {LEVELS / 5}) AS {column}"
        return f"{column}::numeric(12, 3)" if shape.kind == "numeric" else column

    columns = list(map(typed, [*shape.inputs, "y"]))
    if extras:
        label = "(ARRAY['red', 'green', 'blue'])[1 + floor(abs(y) / 3)::int % 3] AS label"
        columns = ["id", *columns, label]
    if shape.kind == "toasted":
        columns.append(f"convert_to(rpad('', {DOCUMENT_BYTES}, md5(id::text)), 'UTF8') AS document")
    rows = f"""SELECT {", ".join(columns)} FROM (
        SELECT *, {signal} + random() AS y FROM (
            SELECT id, {", ".join(drawn)} FROM (
                SELECT id, 1 + floor({BLOBS} * random())::int AS blob
                FROM (SELECT generate_series(1, {shape.rows}) AS id) ids) blobs) inputs) targets"""
    database.run(f"DROP TABLE IF EXISTS {name}; CREATE UNLOGGED TABLE {name} AS {rows} LIMIT 0")
    if shape.kind == "toasted":
        database.run(f"ALTER TABLE {name} ALTER document SET STORAGE external")
    database.run("SELECT setseed(%s)", random.Random(f"{SEED} {part}").random())
    database.run(f"INSERT INTO {name} {rows}")
    database.run(f"VACUUM (FREEZE, ANALYZE) {name}")
