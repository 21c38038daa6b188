"""A connection that uses one core, and a schema that goes when it closes."""

from typing import Any, Self

import pandas as pd
import psycopg
from psycopg import sql

from .process import Process

SQL_TYPES = {"f": "float8", "i": "int8", "b": "bool"}


class Database:
    def __init__(self, name: str | None = None) -> None:
        self._connection = psycopg.connect(dbname=name, autocommit=True, prepare_threshold=None)
        self.backend = Process(self._connection.info.backend_pid)
        # Not temporary tables: parallel workers cannot read those.
        self.schema = f"bench_{self.backend.pid}"
        self.run(f"CREATE SCHEMA {self.schema}")
        self.set(search_path=self.schema, jit="off", max_parallel_workers_per_gather=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._connection.closed:
            self.run(f"DROP SCHEMA {self.schema} CASCADE")
        self._connection.close()

    def run(self, query: str, *parameters: object) -> psycopg.Cursor[Any]:
        return self._connection.execute(query.encode(), parameters or None)

    def value(self, query: str, *parameters: object) -> Any:
        return self.run(query, *parameters).fetchall()[0][0]

    def set(self, **settings: object) -> None:
        for name, value in settings.items():
            self.run("SELECT set_config(%s, %s, false)", name, str(value))

    def load(self, table: str, frame: pd.DataFrame) -> None:
        """Replaces the table. It ends up vacuumed, so that the first scan costs no more."""
        types = [SQL_TYPES.get(dtype.kind, "text") for dtype in frame.dtypes]
        columns = ", ".join(
            f"{sql.Identifier(name).as_string(self._connection)} {sql_type}"
            for name, sql_type in zip(frame.columns, types, strict=True)
        )
        self.run(f"DROP TABLE IF EXISTS {table}; CREATE UNLOGGED TABLE {table} ({columns})")
        if frame.isna().any(axis=None):
            frame = frame.astype(object).where(frame.notna(), None)
        with self._connection.cursor().copy(f"COPY {table} FROM STDIN BINARY".encode()) as copy:
            copy.set_types(types)
            for row in frame.itertuples(index=False, name=None):
                copy.write_row(row)
        self.run(f"VACUUM (FREEZE, ANALYZE) {table}")
