"""Calls of every function that the catalog lists, so that tests of all of them cover new ones."""

import itertools
from dataclasses import dataclass
from typing import Any

import psycopg
from support import Connection

# Each is valid in LATIN1 and in WIN1251.
NUMBER, KIND, TARGET, LABEL = "Area, m°", 'it\'s "then" %s', "<b>&§", "a\\b; --"
TABLE, STREAM = "t'; %I", "s\"'%1$s"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


SOURCE = f"public.{quoted(TABLE)}"
NEW_ROWS = f"""
    INSERT INTO {SOURCE}
    SELECT i, i % 2, i * 7 % 20, i % 3 = 0, (ARRAY['gas', '<"''&±'])[1 + i % 3 % 2],
           abs(i * 7 % 20 - 9) + i % 3, (ARRAY['no', 'yes'])[1 + i * 7 % 20 / 10]
    FROM generate_series(1, {{}}) i"""


def options(members: str) -> str:
    return f"jsonb_build_object('ignore', ARRAY['k', {literal(LABEL)}]{members})"


SKETCH_OPTIONS = options(f", 'task', 'regressor', 'target', {literal(TARGET)}, 'rules', 1")


def create_samples(db: Connection, rows: int = 120) -> None:
    """A table with odd names, its stream, a model of each kind and a sketch."""
    target, label = literal(TARGET), literal(LABEL)
    db.execute(f"""
        CREATE TABLE {SOURCE} (id int, k int, {quoted(NUMBER)} numeric, flag bool,
                               {quoted(KIND)} text, {quoted(TARGET)} float8, {quoted(LABEL)} text);
        SELECT granular.create_stream({literal(STREAM)}, {literal(SOURCE)}, per => '{{k}}',
                                      row_key => '{{id}}', options => '{{"alert_above": 1}}');
        {NEW_ROWS.format(rows)}""")
    db.execute(f"""
        CREATE TABLE public.samples AS SELECT
          granular.fit_regressor(r, {target},
                                 {options(", 'rules', 2, 'coverage', 0.5")}) AS regressor,
          granular.fit_classifier(r, {label}, '{{"rules": 2, "coverage": 0.5}}') AS classifier,
          granular.fit_regressor(r, {target}, {options(", 'rules', 2")}) AS type1,
          granular.fit_clusters(r, {options(", 'clusters', 2")}) AS clusters,
          granular.evolve(r, jsonb_build_object('label', {label}) ORDER BY id) AS evolving,
          granular.sketch_rows(r, {SKETCH_OPTIONS}) AS sketch
        FROM {SOURCE} r""")


def sample(column: str) -> str:
    return f"(SELECT {column} FROM public.samples)"


# What to try for an argument, by its name or else by its type.
ARGUMENTS = {
    "granular.model": [
        sample(kind) for kind in ["regressor", "classifier", "type1", "clusters", "evolving"]
    ],
    "granular.sketch": [sample("sketch")],
    "record": ["r"],
    "anyarray": [f"ARRAY(SELECT s FROM {SOURCE} s ORDER BY id LIMIT 20)"],
    '"any"': [f"r.{quoted(NUMBER)}"],
    "regclass": [literal(SOURCE)],
    "regnamespace": ["'public'"],
    "jsonb": ["'{}'"],
    "text": [literal(NUMBER)],
    "text[]": [f"ARRAY[{literal(NUMBER)}]"],
    "double precision": ["0.5"],
    "integer": ["5"],
    "bigint": ["0"],
    "target": [literal(TARGET), literal(LABEL)],
    "label": ["'yes'"],
    "label_column": [literal(LABEL)],
    "second_input": [literal(KIND)],
    "format": ["'sql'", "'fll'", "'fis'"],
    "stream": [literal(STREAM), "'second'"],
    "key": ["""'{"k": 1}'"""],
    "per": ["'{k}'"],
}
# Only the server can pass or take these.
UNREACHABLE = {"internal", "cstring", "trigger", "event_trigger"}


@dataclass(frozen=True)
class Function:
    name: str
    kind: str  # pg_proc.prokind
    names: tuple[str, ...]
    types: tuple[str, ...]

    @property
    def signature(self) -> str:
        return f"granular.{self.name}({', '.join(self.types)})"

    def choices(self) -> list[tuple[str, ...]]:
        """The lists of arguments to try."""
        if self.name == "sketch_rows":
            return [("r", SKETCH_OPTIONS)]
        named = itertools.zip_longest(self.names[: len(self.types)], self.types)
        return list(itertools.product(*(ARGUMENTS.get(n) or ARGUMENTS[t] for n, t in named)))

    def query(self, arguments: tuple[str, ...]) -> str:
        typed = [
            a if t in ("record", '"any"', "anyarray") else f"({a})::{t}"
            for a, t in zip(arguments, self.types, strict=True)
        ]
        call = f"granular.{self.name}({', '.join(typed)})"
        if self.kind == "w":
            call += " OVER (ORDER BY id)"
        rows = f"(SELECT * FROM {SOURCE} ORDER BY id LIMIT {1 if self.kind == 'f' else 30}) r"
        takes_rows = self.kind != "f" or {"record", '"any"'} & set(self.types)
        return f"SELECT {call}::pg_catalog.text" + (f" FROM {rows}" if takes_rows else "")


def functions(db: Connection) -> list[Function]:
    found = db.execute("""
        SELECT proname, prokind, coalesce(proargnames, '{}'), prorettype::regtype::text,
               ARRAY(SELECT type::regtype::text FROM unnest(proargtypes) type)
        FROM pg_proc WHERE pronamespace = 'granular'::regnamespace ORDER BY oid""")
    return [
        Function(name, kind, tuple(names), tuple(types))
        for name, kind, names, result, types in found
        if not UNREACHABLE & {result, *types}
    ]


@dataclass(frozen=True)
class Refusal:
    sqlstate: str


def outcome(db: Connection, query: str) -> list[tuple[Any, ...]] | Refusal:
    """Changes nothing. An internal error or a lost connection fails the test."""
    try:
        with db.transaction(force_rollback=True):
            cursor = db.execute(query)
            return cursor.fetchall() if cursor.description else []
    except psycopg.Error as error:
        if error.sqlstate is None or error.sqlstate.startswith("XX"):
            raise AssertionError(query) from error
        return Refusal(error.sqlstate)


def all_queries(db: Connection) -> list[str]:
    return [f.query(arguments) for f in functions(db) for arguments in f.choices()]
