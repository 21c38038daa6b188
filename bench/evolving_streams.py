"""Seeded streams. Each is the rows and their true groups, where -1 marks noise."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Stream = tuple[NDArray[Any], NDArray[Any]]
ROWS = 6000


def _apart(draw: Callable[[], NDArray[Any]], count: int, gap: float) -> NDArray[Any]:
    """Points, or paths of points, that never come within `gap` of each other."""
    found: list[NDArray[Any]] = []
    while len(found) < count:
        new = draw()
        if all(np.linalg.norm(new - old, axis=-1).min() > gap for old in found):
            found.append(new)
    return np.array(found)


def rbf(random: np.random.Generator) -> Stream:
    """Six blobs that each travel 12 standard deviations. Two start late and two stop early."""
    times = np.linspace(0, 1, ROWS)

    def path() -> NDArray[Any]:
        step = 12 * np.exp(2j * np.pi * random.random())
        return np.asarray(random.uniform(0, 40, 2) + np.outer(times, [step.real, step.imag]))

    starts, stops = np.array([0, 0, 0, 0, 0.3, 0.6]), np.array([1, 1, 0.45, 0.75, 1, 1])
    is_live = (starts <= times[:, None]) & (times[:, None] <= stops)
    groups = np.argmax(is_live * random.random((ROWS, 6)), axis=1)
    centres = _apart(path, 6, 7)[groups, np.arange(ROWS)]
    return centres + random.standard_normal((ROWS, 2)), groups


def noisy(random: np.random.Generator) -> Stream:
    """Five blobs, and 5% of uniform noise."""
    centres = _apart(lambda: random.uniform(0, 30, 2), 5, 7)
    groups = np.where(random.random(ROWS) < 0.05, -1, random.integers(5, size=ROWS))
    noise = random.uniform(centres.min(axis=0) - 8, centres.max(axis=0) + 8, (ROWS, 2))
    blobs = centres[groups] + random.standard_normal((ROWS, 2))
    return np.where(groups[:, None] < 0, noise, blobs), groups


def moons(random: np.random.Generator) -> Stream:
    groups = random.integers(2, size=ROWS)
    arc = np.exp(1j * np.pi * random.random(ROWS))
    points = np.where(groups == 0, arc, 1 + 0.5j - arc)
    return np.c_[points.real, points.imag] + random.normal(0, 0.07, (ROWS, 2)), groups


def raw20(random: np.random.Generator, columns: int = 20, blobs: int = 6) -> Stream:
    """Blobs in columns with large offsets, and units from 0.001 to a million."""
    groups = random.integers(blobs, size=ROWS)
    centres = random.normal(0, 2, (blobs, columns)) + random.uniform(-100, 100, columns)
    widths = random.uniform(0.6, 1.4, (blobs, columns))
    units = 10 ** random.uniform(-3, 6, columns)
    return random.normal(centres[groups], widths[groups]) * units, groups


def dirty(random: np.random.Generator) -> Stream:
    """Eight raw columns, a constant and a rare flag. One row in 100, and the second, is wild."""
    x, groups = raw20(random, columns=8, blobs=4)
    wild = np.flatnonzero((random.random(ROWS) < 0.01) | (np.arange(ROWS) == 1))
    columns = random.integers(8, size=len(wild))
    sizes = random.choice([-1, 1], len(wild)) * 10 ** random.uniform(1, 6, len(wild))
    x[wild, columns] += x.std(axis=0)[columns] * sizes
    groups[wild] = -1
    return np.c_[x, np.full(ROWS, 42), random.random(ROWS) < 0.01], groups


GENERATED: list[Callable[[np.random.Generator], Stream]] = [rbf, noisy, moons, raw20, dirty]


def overlapping(random: np.random.Generator) -> Stream:
    """Two blobs 4 standard deviations apart. The best possible boundary scores 0.91."""
    groups = random.integers(2, size=ROWS)
    step = 4 * np.exp(2j * np.pi * random.random())
    return np.outer(groups, [step.real, step.imag]) + random.standard_normal((ROWS, 2)), groups


def twin_gaussians(random: np.random.Generator) -> Stream:
    """Two blobs at (4, 4) and (6, 6) for 200 rows, which then turn 90 degrees in 200 more."""
    groups = random.integers(2, size=400)
    degrees = 45 + 180 * groups + 90 * np.maximum(np.arange(-199, 201), 0) / 200
    centres = 5 + np.sqrt(2) * np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
    return random.normal(centres, 0.8), groups


def healthy(random: np.random.Generator, law: str, rows: int, columns: int) -> NDArray[Any]:
    """A stream in which nothing happens. Its states lie at multiples of 40."""
    noise = random.standard_normal((rows, columns))
    laws: dict[str, Callable[[], NDArray[Any]]] = {
        "normal": lambda: noise,
        "uniform": lambda: random.uniform(-np.sqrt(3), np.sqrt(3), noise.shape),
        "exponential": lambda: random.exponential(size=noise.shape),
        "correlated": lambda: 0.95 * random.standard_normal((rows, 1)) + 0.31 * noise,
        "three states": lambda: noise + 40 * random.integers(3, size=(rows, 1)),
        "a state of 3%": lambda: noise + 40 * (random.random((rows, 1)) < 0.03),
        "one spiky column": lambda: np.hstack([np.exp(noise[:, :1]), noise[:, 1:]]),
        "log-normal": lambda: np.asarray(np.exp(noise)),
        "Student's t, 3 degrees": lambda: random.standard_t(3, noise.shape),
    }
    return laws[law]()
