"""A fit's result, as docs/results.md describes it."""

import contextlib
import json
import math
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .files import Array, InputError, Tree, check_format, read_bytes, read_tree

FORMAT_VERSION = 1
TRUTH_FORMAT_VERSION = 1
LEVELS = ("lower", "median", "upper")
OSCILLATORS = ("peak", "spiral", "2m0", "high")

_DERIVED_PERIODS = {"detector_longitude": 2 * math.pi, "detector_psi": math.pi}
_PERIODIC_PRIOR = re.compile(r"minimum=([-+.e\d]+), maximum=([-+.e\d]+), boundary='periodic'")


class Interval(NamedTuple):
    """The 5%, 50% and 95% points."""

    lower: float
    median: float
    upper: float


class Band(NamedTuple):
    """The same, along a curve."""

    lower: Array
    median: Array
    upper: Array


def band_of(curves: Tree, size: int) -> Band:
    return Band(*(curves.array(level, size) for level in LEVELS))


class Fit:
    """A JSON or HDF5 result, and perhaps the truth.toml of the simulation that it fits."""

    def __init__(self, path: str | Path, truth: str | Path | None = None) -> None:
        self.path = Path(path)
        self.top = read_tree(self.path)
        self.ours = self.top["meta_data/knell"]
        if "format_version" not in self.ours:
            raise InputError(f"{self.path}: is not a result of knell: it has no meta_data.knell")
        check_format(self.ours, FORMAT_VERSION)
        self.model = self.ours.text("case/model")
        self.verdict = self.ours.text("diagnostics/verdict")
        self.fixed = self.top.texts("fixed_parameter_keys")
        self.free = self.top.texts("search_parameter_keys")
        self.draws = self._read_draws()
        self._periods = _DERIVED_PERIODS | self._read_periods()
        self.truth = {} if truth is None else self._read_truth(Path(truth))

    def _read_draws(self) -> dict[str, Array]:
        table = self.top["posterior/content" if "posterior/content" in self.top else "posterior"]
        count = len(table.array("log_likelihood"))
        # HDF5 sorts the columns by name, so the parameters' own order is put back.
        names = dict.fromkeys([*self.free, *self.fixed, *sorted(table)])
        return {name: table.array(name, count) for name in names}

    def _read_periods(self) -> dict[str, float]:
        priors = self.top["priors"]
        periods = {}
        with contextlib.suppress(ValueError):  # Without its period, an angle is drawn as it is.
            if not list(priors):
                priors = Tree(json.loads(self.top.text("priors")), self.path)
            for name in priors:
                with contextlib.suppress(InputError):
                    if bounds := _PERIODIC_PRIOR.search(priors.text(name)):
                        periods[name] = float(bounds[2]) - float(bounds[1])
        return periods

    def _read_truth(self, path: Path) -> dict[str, float]:
        try:
            content = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
        except (UnicodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"{path}: is not TOML: {error}") from None
        top = Tree(content, path)
        if "format_version" in top:  # One that was written by hand need not have it.
            check_format(top, TRUTH_FORMAT_VERSION)
        values = top["parameters"]
        truth = {name: values.number(name) for name in values if name in self.draws}
        if not truth or not all(map(math.isfinite, truth.values())):
            raise InputError(f"{path}: expected numbers under [parameters], named as the result's")
        return truth

    @property
    def draw_count(self) -> int:
        return len(self.draws["log_likelihood"])

    @property
    def caveat(self) -> str:
        """What every figure must say, or nothing."""
        return {"converged": "", "approximate": "APPROXIMATE"}.get(self.verdict, "NOT CONVERGED")

    def interval(self, name: str) -> Interval:
        return Interval(*self.ours["quantiles"].array(name, len(LEVELS)))

    def varies(self, name: str) -> bool:
        values = self.draws.get(name, np.empty(0))
        return len(values) > 1 and bool(np.isfinite(values).all() and np.ptp(values) > 0)

    def unwrapped(self, name: str, values: Array) -> Array:
        """Moves an angle by whole periods to lie about its median, as its interval does."""
        if not (period := self._periods.get(name)):
            return values
        return values - period * np.round((values - self.interval(name).median) / period)

    def true_value(self, name: str) -> float | None:
        if name not in self.truth:
            return None
        return float(self.unwrapped(name, np.array([self.truth[name]]))[0])
