"""A table of every column type, and the odd rows that the exports are asked about."""

import json

from support import Connection, value

# Each takes the row's number i, and random numbers u and v.
COLUMNS = {
    "f8": "100 * u",
    "f4": "(v / 3)::float4",
    "whole": "i * 7 % 23",
    "amount": "round((40 * random())::numeric, 3)",
    "cash": "round((90 * random())::numeric, 2)::money",
    "size": "(1 + 5 * random())::positive",
    "day": "date '2021-03-01' + i * 13 % 400",
    "stamp": "timestamp '2024-05-06 07:08:09' + random() * interval '3 s'",
    "moment": "timestamptz '2024-03-30 00:00+00' + random() * interval '3 days'",
    "clock": "time '00:00' + random() * interval '24 h'",
    "zoned": "timetz '00:00+05' + random() * interval '24 h'",
    "span": "i % 14 * interval '1 mon' + random() * interval '9 days'",
    "vector": "ARRAY[random(), nullif(i % 9, 0), random()]",
    "flag": "i % 3 = 0",
    "mood": "(enum_range(NULL::mood))[1 + i % 7 % 3]",
    "town": r"(ARRAY['York', 'york', 'it''s', E'a\\b', E'two\nlines', '', NULL, 'NaN'])[1 + i % 8]",
    "padded": "(ARRAY['a', 'bb'])[1 + i % 11 % 2]::char(5)",
    "grade": "(ARRAY[1.50, 2.0, 3, 'NaN'])[1 + i % 13 % 4]",
    "ratio": "(ARRAY[0.1::float8 + 0.2, 0.7, '-0', 0, 'Infinity'])[1 + i % 5]",
    "holiday": "date '2020-02-01' + i % 17 % 3",
    "shift": "timestamptz '2020-06-01 22:30+00' + i % 19 % 3 * interval '1 h'",
    "term": "(ARRAY[interval '1 day', '24 h', '-1 mon 2 days'])[1 + i % 29 % 3]",
}
CATEGORICAL = ["grade", "ratio", "holiday", "shift", "term"]

FLOATS = ["NaN", "Infinity", "-Infinity", "0", "-7", "1e6", "-1e30"]
ODD_VALUES = {
    "f8": [*FLOATS, "103", "130", "-1e150", "1.7976931348623157e308", "5e-324", "1e-200"],
    "f4": [*FLOATS, "1e-45"],
    "whole": ["-2147483648", "2147483647"],
    "amount": [*FLOATS, "1e400", "-1e-400"],
    "cash": ["-92233720368547758.08"],
    "size": ["1e300"],
    "day": ["infinity", "-infinity", "4000-01-01 BC", "5000000-01-01"],
    "stamp": ["infinity", "1900-01-01"],
    "moment": ["-infinity", "2024-03-31 01:30+00"],
    "clock": ["24:00", "00:00"],
    "zoned": ["24:00+00", "23:00-11", "01:00+12"],
    "span": ["-14 mon 3 days -5 h", "100000 years"],
    "vector": ["{}", "{NULL,NULL,NULL}", "[-4:-2]={0.1,7,0.9}", "{{0.1},{2},{NaN}}", "{1e300,0,0}"],
    "mood": ["new"],
    "town": ["YORK", "York "],
    "padded": ["c"],
    "grade": ["1.5000", "4", "Infinity"],
    "ratio": ["0.5", "NaN"],
    "holiday": ["2020-01-02", "infinity"],
    "shift": ["2020-06-01 22:30+01"],
    "term": ["2 days"],
}


def create_types(db: Connection) -> None:
    db.execute("CREATE TYPE mood AS ENUM ('sad', 'so-so', 'glad', 'new')")
    db.execute("CREATE DOMAIN positive AS float8 CHECK (VALUE > 0)")


def create_tables(db: Connection) -> None:
    """`known` has the targets y, pair and trio; `asked` has its first rows and the odd ones."""
    create_types(db)
    db.execute("SELECT setseed(0.25)")
    columns = ", ".join(f"{expression} AS {name}" for name, expression in COLUMNS.items())
    db.execute(f"""
        CREATE TABLE known AS
        SELECT *, y > 45 AS pair, (ARRAY['low', 'it''s "mid"', E'\\\\high'])
                                  [width_bucket(y, ARRAY[0, 35, 55]::float8[])] AS trio
        FROM (SELECT *, 5 + abs(f8 - 50) + 60 * f4 + 5 * flag::int + 3 * vector[1] + size
                        + coalesce(length(town), 9) + random() AS y
              FROM (SELECT i AS id, {columns} FROM (SELECT i, random() u, random() v
                                                    FROM generate_series(1, 400) i) r) s) t;
        UPDATE known SET amount = NULL WHERE id % 10 = 0;
        CREATE TABLE asked AS SELECT * FROM known WHERE id <= 60;
        INSERT INTO asked (id) VALUES (-1);
    """)
    number = 1000
    for name in COLUMNS:
        for odd in [None, *ODD_VALUES.get(name, [])]:
            # Once beside ordinary values, and once alone.
            for others in ("(SELECT to_jsonb(k) FROM known k WHERE id = 7)", "'{}'::jsonb"):
                number += 1
                db.execute(
                    f"INSERT INTO asked SELECT * FROM jsonb_populate_record(NULL::asked, {others}"
                    " || %s::jsonb)",
                    [json.dumps({"id": number, name: odd})],
                )


def fit(db: Connection, function: str, target: str | None, table="known", **options) -> None:
    """Leaves the model in the table `m`."""
    arguments = f"'{target}', " if target else ""
    order = " ORDER BY id" if function == "evolve" else ""
    db.execute("DROP TABLE IF EXISTS m")
    db.execute(
        f"CREATE TABLE m AS SELECT granular.{function}(t.*, {arguments}%s::jsonb{order}) AS model"
        f" FROM {table} t",
        [json.dumps(options)],
    )


def keep(db: Connection, model: dict) -> None:
    db.execute("DROP TABLE IF EXISTS m")
    db.execute(
        "CREATE TABLE m AS SELECT %s::granular.model AS model", [json.dumps({"format": 1, **model})]
    )


def export(db: Connection, *arguments: str) -> str:
    places = ", ".join("%s" for _ in arguments)
    return value(db, f"SELECT granular.export(model, {places}) FROM m", arguments)


def column(db: Connection, expression: str, source: str) -> list:
    return [row[0] for row in db.execute(f"SELECT {expression} FROM {source} ORDER BY id")]
