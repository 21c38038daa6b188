"""Loads the table, learns, and reports, showing each statement as it runs."""

import random
from pathlib import Path
from typing import Any

import psycopg

from . import terminal
from .columns import Column
from .errors import InputError
from .task import Task

HELD_OUT_SHARE = 0.2

FIT = """\
CREATE TABLE models AS
SELECT granular.fit_{kind}(t.*, {target_text}) AS model FROM training t"""

REGRESSOR_ERROR = """\
SELECT sqrt(avg((h.{target} - granular.predict(m.model, h.*)) ^ 2)) AS rules,
       sqrt(avg((h.{target} - (SELECT avg({target}) FROM training)) ^ 2)) AS baseline
FROM held_out h, models m"""

CLASSIFIER_ERROR = """\
SELECT avg((h.{target}::text <> granular.classify(m.model, h.*))::int) AS rules,
       avg((h.{target} <> (SELECT mode() WITHIN GROUP (ORDER BY {target})
                           FROM training))::int) AS baseline
FROM held_out h, models m"""


class Walkthrough:
    def __init__(self, connection: psycopg.Connection[Any], target: Column, task: Task) -> None:
        self._connection = connection
        self._target = target
        self._task = task

    def load(self, columns: list[Column]) -> None:
        terminal.heading("1. Load the table")
        definitions = [f"{self._quote(column.name)} {column.sql_type}" for column in columns]
        self._show(f"CREATE TABLE training (\n{terminal.comma_list(definitions)})")
        self._show("CREATE TABLE held_out (LIKE training)")

        rows = list(zip(*(column.values for column in columns), strict=True))
        known = [at for at, value in enumerate(self._target.values) if value is not None]
        held_out = set(random.Random(0).sample(known, round(HELD_OUT_SHARE * len(known))))
        for table in ("training", "held_out"):
            with self._connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for at, row in enumerate(rows):
                    if (at in held_out) == (table == "held_out"):
                        copy.write_row(row)
        terminal.paragraph(
            f"Copied {len(rows) - len(held_out):,} rows into training and {len(held_out):,}, "
            "drawn at random, into held_out."
        )

    def learn(self) -> None:
        terminal.heading(f"2. Learn rules for {self._target.name}")
        terminal.paragraph(f"The target gets a {self._task.kind}, because {self._task.reason}.")
        print()
        target_text = self._value("SELECT quote_literal(%s::text)", self._target.name)
        self._show(FIT.format(kind=self._task.kind, target_text=target_text))
        summary = self._value("SELECT granular.summary(model) FROM models")
        skipped = summary["rows_skipped"]
        terminal.paragraph(
            f"Learned {summary['rules']} rule(s) from {summary['rows_used']:,} rows."
            + (f" Skipped {skipped:,} without a target." if skipped else "")
        )
        for name, reason in summary["ignored"].items():
            terminal.paragraph(f"Left out {name}: {reason}")
        for note in summary["notes"]:
            terminal.paragraph(f"Note: {note}")

    def read(self) -> None:
        terminal.heading("3. Read the rules, each with its share of the rows")
        query = "SELECT r.support, r.rule FROM models, granular.rules(model) r"
        for support, text in self._show(query):
            terminal.rule(support, text)

    def test(self) -> None:
        terminal.heading("4. Try them on the held-out rows")
        if self._task.kind == "regressor":
            query, measure, guess, form = REGRESSOR_ERROR, "RMSE", "the mean", ",.5g"
        else:
            query, measure, guess, form = CLASSIFIER_ERROR, "wrong", "the commonest label", ".1%"
        ((rules, baseline),) = self._show(query.format(target=self._quote(self._target.name)))
        terminal.figures(
            [
                ("Held-out error", measure),
                ("granular's rules", "none" if rules is None else format(rules, form)),
                (f"always guessing {guess}", format(baseline, form)),
            ]
        )

    def report(self, path: Path) -> None:
        terminal.heading("5. Write a report")
        ((page,),) = self._show("SELECT granular.report(model) FROM models")
        try:
            path.write_text(page, encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error
        terminal.paragraph(f"Open {path} in a browser.")

    def _show(self, sql: str) -> psycopg.Cursor[Any]:
        terminal.statement(sql)
        return self._connection.execute(sql.encode())

    def _value(self, sql: str, *parameters: object) -> Any:
        return self._connection.execute(sql.encode(), parameters).fetchall()[0][0]

    def _quote(self, name: str) -> str:
        return str(self._value("SELECT quote_ident(%s)", name))
