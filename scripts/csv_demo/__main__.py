"""Learns rules for one column of a CSV file, on a throw-away PostgreSQL, and prints them with
their error on held-out rows. With no arguments, uses examples/seattle-weather.csv, and then
watches simulated sensors through a stream."""

import argparse
import sys
from pathlib import Path

import psycopg

from . import terminal
from .columns import type_columns
from .errors import InputError
from .numbers import DECIMAL_MARKS
from .sheet import Sheet, read_sheet
from .task import KINDS, choose_task
from .walkthrough import Walkthrough


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE.csv", help="a table with a header row")
    add("target", metavar="TARGET", help="the column to predict")
    add("--task", choices=KINDS, help="by default, the target's values decide")
    add("--ignore", action="append", default=[], metavar="COLUMN", help="may be repeated")
    add("--decimal", choices=DECIMAL_MARKS, help="needed only if the file leaves it in doubt")
    add("--encoding", default="UTF-8", help="the file's encoding (%(default)s)")
    add("--report", type=Path, metavar="FILE.html", help="also write a page about the model")
    add("--check", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def leave_out(sheet: Sheet, names: list[str]) -> None:
    for name in set(names):
        if name == sheet.target or sheet.columns.pop(name, None) is None:
            raise InputError(f'--ignore "{name}" names none of the input columns')


def run(arguments: argparse.Namespace) -> None:
    sheet = read_sheet(arguments.file, arguments.target, arguments.encoding)
    leave_out(sheet, arguments.ignore)
    columns = type_columns(sheet, DECIMAL_MARKS.get(arguments.decimal))
    target = next(column for column in columns if column.name == sheet.target)
    task = choose_task(target, arguments.task)
    if arguments.report and arguments.report.resolve() == arguments.file.resolve():
        raise InputError("--report would overwrite the table")
    if arguments.check:
        return
    for note in sheet.notes:
        terminal.paragraph(note)
    with psycopg.connect(client_encoding="UTF8") as connection:
        walkthrough = Walkthrough(connection, target, task)
        walkthrough.load(columns)
        walkthrough.learn()
        walkthrough.read()
        walkthrough.test()
        if arguments.report:
            walkthrough.report(arguments.report)
        connection.rollback()


def main() -> None:
    arguments = parse_arguments()
    try:
        run(arguments)
    except (InputError, psycopg.Error) as error:
        sys.exit(f"error: {arguments.file}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


main()
