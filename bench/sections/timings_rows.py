"""processor time of every function on one core, as the rows grow"""

import re

from ..calls import all_calls, report_matrix
from ..generated import Shape
from ..session import Session
from .timings_queries import STREAM_QUERIES

# These give many rows for each row, or an array of all of them.
NOT_BULKY = "(?!explain|contributions|evolve_from).*"


def run(session: Session) -> None:
    largest = Shape(100_000 if session.quick else 1_000_000)
    report_matrix(session, [(Shape(200), ".*"), (Shape(20_000), ".*"), (largest, NOT_BULKY)])
    queries = [*(call.query for call in all_calls(largest)), *STREAM_QUERIES.values()]
    timed = set(re.findall(r"granular\.(\w+)\(", " ".join(queries)))
    functions = session.database.value("""SELECT array_agg(DISTINCT proname) FROM pg_proc
        WHERE pronamespace = 'granular'::regnamespace AND proname !~ '^_'""")
    untimed = ", ".join(sorted(set(functions) - timed))
    session.report.goal(f"functions that no section times: {untimed or 'none'}", not untimed)
