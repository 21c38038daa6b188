"""processor time on one core, by the number and the type of the columns"""

from ..calls import report_matrix
from ..generated import Shape
from ..session import Session

ONE_OF_A_KIND = "(?!.*(gt2|fit_classifier, |plausible)|evolve_from|contributions).*"
SCANS = "sketch_rows|fit_regressor|predict|evaluate, regressor"


def run(session: Session) -> None:
    rows = 2_000 if session.quick else 20_000
    kinds = [(2, "float8"), (200, "float8"), (10, "numeric"), (10, "text"), (10, "toasted")]
    report_matrix(session, [(Shape(rows, *kind), ONE_OF_A_KIND) for kind in kinds])
    # Past the sample's size, where the scan is what counts.
    long = [Shape(50 * rows, *kind) for kind in kinds if kind[1] in ("numeric", "text")]
    shapes = [Shape(50 * rows, 2), Shape(10 * rows, 200), *long]
    report_matrix(session, [(shape, SCANS) for shape in shapes])
