"""one-row queries through pgbench, beside the same query without the call; best of three"""

import re
import subprocess

from ..calls import READERS, SCALARS, SETS, create_stores, ensure_model, is_chosen
from ..database import Database
from ..generated import SEED, Shape, create_table
from ..session import Session

SHAPE = Shape(20_000)
ROUNDS = 3
STREAM_QUERIES = {
    "stream_model": "SELECT granular.stream_model('timed') IS NULL",
    "stream_models": "SELECT count(*) FROM granular.stream_models('timed')",
    "stream_events": "SELECT count(*) FROM granular.stream_events('timed')",
    "flush_stream": "SELECT granular.flush_stream('timed')",
    "reset_stream": "SELECT granular.reset_stream('timed')",
    "create_stream, drop_stream": "SELECT granular.create_stream('brief', 't', '{x1, x2}'),"
    " granular.drop_stream('brief')",
}


def rate(database: Database, query: str, transactions: int, protocol: str = "prepared") -> float:
    report = subprocess.run(
        [
            *("pgbench", "--no-vacuum", "--file=-", f"--protocol={protocol}"),
            f"--transactions={transactions}",
            f"options='-c search_path={database.schema} -c jit=off -c synchronous_commit=off'",
        ],
        input=f"\\set id random(1, {SHAPE.rows})\n{query};\n",
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    return float(re.findall(r"tps = ([\d.]+)", report)[0])


def one_row(model: str, selected: str) -> str:
    return f"SELECT {selected} FROM t, {model} WHERE id = :id"


def measure_asking(session: Session, transactions: int) -> None:
    database = session.database
    lines: list[list[object]] = []
    for name, model, call in [*SCALARS, *SETS]:
        if not is_chosen(name):
            continue
        ensure_model(database, SHAPE, model)
        queries = [one_row(model, "x1"), one_row(model, f"granular.{call}")]
        for protocol in ["prepared", "simple"] if name == "predict" else ["prepared"]:
            count = transactions * (4 if name == "predict" else 1)
            rounds = [[rate(database, q, count, protocol) for q in queries] for _ in range(ROUNDS)]
            plain, asked = (max(rates) for rates in zip(*rounds, strict=True))
            lines.append([f"{name}, {protocol}", asked, plain, asked / plain])
            if name == "predict":
                session.report.at_least(
                    f"predict, {protocol}: share of the rate", asked / plain, 0.7
                )
    print()
    session.report.table(["queries a second", "with the call", "without", "share"], lines)


def measure_others(session: Session, transactions: int) -> None:
    database = session.database
    database.run(
        "SELECT granular.create_stream('timed', 't', %s, backfill_by => 'id')", SHAPE.inputs
    )
    queries = {}
    for name, model, call in READERS:
        if is_chosen(name):
            ensure_model(database, SHAPE, model)
            queries[name] = f"SELECT granular.{call} FROM {model}"
    queries |= {name: query for name, query in STREAM_QUERIES.items() if is_chosen(name)}
    rates = [[name, rate(database, query, transactions)] for name, query in queries.items()]
    session.report.table(["prepared", "queries a second"], rates)


def run(session: Session) -> None:
    print(f"GRANULAR_SEED={SEED}\n")
    create_table(session.database, "t", SHAPE)
    create_stores(session.database, SHAPE)
    session.database.run("ALTER TABLE t SET LOGGED, ADD PRIMARY KEY (id)")
    measure_asking(session, 1000 if session.quick else 5000)
    measure_others(session, 20 if session.quick else 200)
