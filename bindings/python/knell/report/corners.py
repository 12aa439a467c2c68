"""Corner plots, of a few columns at a time."""

import difflib
from collections.abc import Iterator, Sequence

import corner
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import gaussian_filter, map_coordinates

from .files import Array, InputError
from .fit import OSCILLATORS, Fit
from .names import quantity, with_errors
from .style import BLUE, INK, RED, WIDTH_IN, Plate

MAX_COLUMNS = 12
_FEWEST_DRAWS = 20
_PROBABILITIES = (0.5, 0.9)
_MARGINAL_BINS, _JOINT_BINS, _SMOOTHING_BINS = 40, 120, 3
_PANEL_IN, _MARGIN_IN, _TITLE_IN = 1.1, 0.85, 0.5

_OSCILLATOR_FIELDS = ("f", "log10_amplitude", "log10_damping_time", "alpha", "phase")
_INSPIRAL = ("chirp_mass_source", "lambda_tilde")
_INTRINSIC = ("chirp_mass", "mass_ratio", "chi_1", "chi_2")
_EXTRINSIC = ("luminosity_distance", "theta_jn", "detector_time", "detector_longitude")


class _Column:
    """A column in the figure's units."""

    def __init__(self, fit: Fit, name: str) -> None:
        self.name = name
        self.interval = fit.interval(name)
        self.quantity = quantity(name, self.interval.median)
        self.values = fit.unwrapped(name, fit.draws[name]) / self.quantity.scale
        truth = fit.true_value(name)
        self.truth = None if truth is None else truth / self.quantity.scale
        low, high = np.quantile(self.values, [0.002, 0.998])  # Without a few strays.
        ends = [low, high] if low < high else [self.values.min(), self.values.max()]
        self.extent = _padded(ends)
        self.limits = _padded(ends if self.truth is None else [*ends, self.truth])


def _padded(values: Sequence[float]) -> tuple[float, float]:
    margin = 0.05 * (max(values) - min(values))
    return min(values) - margin, max(values) + margin


def _ticks(column: _Column) -> Array:
    """None is so near an edge that its label would meet the next panel's."""
    low, high = column.limits
    margin = 0.08 * (high - low)
    locator = MaxNLocator(4, steps=[1, 2, 4, 5, 10], min_n_ticks=2)
    ticks = np.asarray(locator.tick_values(low + margin, high - margin))
    return ticks[(low + margin <= ticks) & (ticks <= high - margin)]


def _contour_levels(x: _Column, y: _Column) -> list[float]:
    """corner's levels are shares of a smoothed histogram, which is wider than a thin posterior.

    These are the shares whose contours hold _PROBABILITIES of the draws themselves.
    """
    counts, *edges = np.histogram2d(x.values, y.values, _JOINT_BINS, [x.extent, y.extent])
    density = gaussian_filter(counts, _SMOOTHING_BINS)
    cells = [(c.values - e[0]) / (e[1] - e[0]) - 0.5 for c, e in zip((x, y), edges, strict=True)]
    at_draws = map_coordinates(density, cells, order=1)
    thresholds = np.quantile(at_draws, 1 - np.array(_PROBABILITIES))
    return [density[density >= threshold].sum() / density.sum() for threshold in thresholds]


def _draw_marginal(axes: Axes, column: _Column) -> None:
    counts, edges = np.histogram(column.values, _MARGINAL_BINS, column.extent)
    axes.stairs(counts, edges, fill=True, color=BLUE, alpha=0.2)
    axes.stairs(counts, edges, color=BLUE, gid="marginal")
    for end in column.interval.lower, column.interval.upper:
        axes.axvline(end / column.quantity.scale, color=INK, lw=0.7, ls="--", gid="interval")
    errors = with_errors(column.interval, column.quantity.scale)
    axes.set_title(f"{column.quantity.symbol}\n{errors}", fontsize=10)
    axes.set(ylim=(0, 1.1 * counts.max()), yticks=[])


def _draw_joint(axes: Axes, x: _Column, y: _Column) -> None:
    corner.hist2d(
        x.values,
        y.values,
        ax=axes,
        bins=_JOINT_BINS,
        range=[x.extent, y.extent],
        levels=_contour_levels(x, y),
        smooth=_SMOOTHING_BINS,
        quiet=True,
        plot_datapoints=False,
        plot_density=False,
        fill_contours=True,
        contour_kwargs={"colors": BLUE, "linewidths": 0.8},
        contourf_kwargs={"colors": [to_rgba(BLUE, alpha) for alpha in (0, 0.2, 0.55)]},
    )
    axes.set(yticks=_ticks(y), ylim=y.limits)
    if y.truth is not None:
        axes.axhline(y.truth, color=RED, lw=0.9, gid="truth")


def _corner(fit: Fit, names: Sequence[str]) -> Figure:
    """Its margins are fixed, since fitting them to so many panels would double its time."""
    columns = [_Column(fit, name) for name in names]
    count = len(columns)
    side_in = max(count * _PANEL_IN, min(count * 2.2, WIDTH_IN - _MARGIN_IN))
    width_in, height_in = side_in + _MARGIN_IN + 0.1, side_in + _MARGIN_IN + _TITLE_IN
    figure = Figure((width_in, height_in))
    grid = figure.add_gridspec(count, count, wspace=0.06, hspace=0.06)
    grid.update(left=_MARGIN_IN / width_in, right=1 - 0.1 / width_in)
    grid.update(bottom=_MARGIN_IN / height_in, top=1 - _TITLE_IN / height_in)
    offset = -(_MARGIN_IN - 0.27) / (side_in / count)

    for row, y in enumerate(columns):
        for index, x in enumerate(columns[: row + 1]):
            axes = figure.add_subplot(grid[row, index], label=f"{x.name},{y.name}")
            if x is y:
                _draw_marginal(axes, x)
            else:
                _draw_joint(axes, x, y)
            if x.truth is not None:
                axes.axvline(x.truth, color=RED, lw=0.9, gid="truth")
            axes.set(xticks=_ticks(x), xlim=x.limits)
            axes.tick_params(labelbottom=row == count - 1, labelleft=index == 0, labelsize=9)
            axes.tick_params(axis="x", labelrotation=45)
            if row == count - 1:
                axes.set_xlabel(x.quantity.label)
                axes.xaxis.set_label_coords(0.5, 0.9 * offset)
            if index == 0 and row > 0:
                axes.set_ylabel(y.quantity.label)
                axes.yaxis.set_label_coords(offset, 0.5)
    return figure


def _default_groups(fit: Fit) -> dict[str, tuple[str, Sequence[str]]]:
    """All 20 parameters in one plot would be slow to draw and too small to read."""
    if fit.model == "mbhb":
        return {
            "corner": ("Masses and spins", _INTRINSIC),
            "corner-extrinsic": ("Distance, inclination and arrival", _EXTRINSIC),
        }
    present = [name for name in OSCILLATORS if f"f_{name}" in fit.draws]
    own = [f"{field}_{name}" for name in present for field in _OSCILLATOR_FIELDS]
    others = [name for name in (*fit.free, *_INSPIRAL) if name not in own and fit.varies(name)]
    return {
        "corner": ("Frequencies", ["spectral_peak", *(f"f_{name}" for name in present)]),
        "corner-oscillator": ("The main oscillator", own[: len(_OSCILLATOR_FIELDS)]),
        "corner-other": ("Other parameters", [*others[:4], "spectral_peak"] if others else []),
    }


def check_columns(fit: Fit, names: Sequence[str]) -> None:
    if len(names) > MAX_COLUMNS or len(set(names)) < len(names):
        raise InputError(f"--parameters: expected up to {MAX_COLUMNS} different names")
    for name in names:
        if name not in fit.draws:
            nearest = difflib.get_close_matches(name, fit.draws, 1, 0)[0]
            raise InputError(f"--parameters: '{name}' is not in {fit.path}; is it '{nearest}'?")
        if fit.draw_count and not fit.varies(name):
            raise InputError(f"--parameters: '{name}' is fixed or not finite in {fit.path}")


def corner_plates(fit: Fit, chosen: Sequence[str] = ()) -> Iterator[Plate]:
    check_columns(fit, chosen)
    if fit.draw_count < _FEWEST_DRAWS:
        return
    groups = {"corner": ("Posterior", chosen)} if chosen else _default_groups(fit)
    for name, (title, wanted) in groups.items():
        if names := [column for column in wanted if fit.varies(column)]:
            caption = "Contours hold 50% and 90%. Titles and dashes give the central 90% interval."
            if fit.truth.keys() & names:
                caption += " Orange lines mark the true values."
            yield Plate(name, title, caption, _corner(fit, names))
