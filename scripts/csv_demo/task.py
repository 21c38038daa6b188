"""Decides whether a target calls for a regressor or a classifier."""

from dataclasses import dataclass

from .columns import Column
from .errors import InputError

KINDS = ("regressor", "classifier")
MAX_NUMERIC_LABELS = 10
MIN_ROWS = 5


@dataclass(frozen=True)
class Task:
    kind: str
    reason: str


def choose_task(target: Column, asked: str | None) -> Task:
    known = [value for value in target.values if value is not None]
    distinct = len(set(known))
    if len(known) < MIN_ROWS:
        raise InputError(
            f'"{target.name}" has a value in {len(known)} row(s); the demo needs {MIN_ROWS} or '
            "more, to hold some out"
        )
    if asked == "regressor" and not target.is_number:
        raise InputError(f'a regressor needs numbers, and "{target.name}" is {target.sql_type}')
    if asked:
        return Task(asked, "--task says so")
    if not target.is_number:
        if distinct > max(MAX_NUMERIC_LABELS, len(known) / 2):
            raise InputError(
                f'"{target.name}" is neither numbers nor labels that repeat: it has {distinct} '
                f'values in {len(known)} rows, such as "{known[0]}"'
            )
        return Task("classifier", f"it has {distinct} labels")
    if target.sql_type == "bigint" and distinct <= min(MAX_NUMERIC_LABELS, len(known) / 2):
        return Task("classifier", f"it has only {distinct} whole values (see --task)")
    return Task("regressor", f"it is a number with {distinct} different values")
