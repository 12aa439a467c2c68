"""A campaign's spreads, as in Fig. 12 of arXiv:2501.11518, and its P-P plot."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .campaign import Campaign, snr_of, waveform_of
from .files import Array, Tree
from .names import quantity
from .style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    Plate,
    legend_above,
    literal,
    new_figure,
)

_SNR_STYLES = ((BLUE, "o"), (RED, "s"), (GREEN, "D"), (PURPLE, "^"), (ORANGE, "v"), (INK, "P"))
_MAX_WAVEFORMS = 60
_POINTS = ("lower", "first_quartile", "median", "third_quartile", "upper")
_SPREAD_CAPTION = "Marks are medians. Thick bars hold 50% of the fits, and thin ones 90%."


class _Measure(NamedTuple):
    name: str
    title: str
    path: str
    label: str
    factor: float = 1
    linear_up_to: float | None = None
    """Far past this, the axis turns logarithmic."""


_MEASURES = (
    _Measure(
        "fitting-factors", "Fitting factors", "fitting_factor", r"fitting factor $\mathcal{F}$"
    ),
    _Measure(
        "peak-errors",
        "Errors of the spectral peak",
        "quantities/spectral_peak/relative_error",
        "error of the spectral peak [%]",
        factor=100,
        linear_up_to=1,
    ),
    _Measure("bayes-factors", "Bayes factors", "log_bayes_factor", r"$\ln B$", linear_up_to=10),
)


def _points(groups: Sequence[Tree], measure: _Measure) -> Array:
    """A row for each of _POINTS, with NaN for a group that has no such spread."""
    table = [[group[measure.path].number(key) for group in groups] for key in _POINTS]
    return measure.factor * np.array(table, np.float64)


def _draw_spreads(
    axes: Axes, places: Array, points: Array, index: int, label: str, *, upright: bool
) -> None:
    colour, marker = _SNR_STYLES[index]
    lower, first_quartile, median, third_quartile, upper = points
    bars = axes.vlines if upright else axes.hlines
    bars(places, lower, upper, colors=colour, lw=0.8, gid="90%")
    bars(places, first_quartile, third_quartile, colors=colour, lw=2.8, gid="50%")
    # On a logarithmic axis, matplotlib would not make room for the bars.
    for end in lower, upper:
        axes.update_datalim(np.column_stack((places, end) if upright else (end, places)))
    x, y = (places, median) if upright else (median, places)
    axes.plot(x, y, marker, color=colour, mfc="white", ms=4.5, label=label, gid="median")


def _choose_scale(axes: Axes, points: Array, measure: _Measure, *, upright: bool) -> None:
    """At a low SNR, a fit may take noise for the peak, and would dwarf all the other errors."""
    if measure.linear_up_to is None:
        return
    (axes.axhline if upright else axes.axvline)(0, color=GREY, lw=0.7, zorder=0)
    if (abs(points) > 5 * measure.linear_up_to).any():
        (axes.set_yscale if upright else axes.set_xscale)("symlog", linthresh=measure.linear_up_to)
        (axes.yaxis if upright else axes.xaxis).set_major_formatter(_signed)


def _signed(value: float, _: float) -> str:
    return f"${value:g}$"


def _by_waveform(campaign: Campaign, measure: _Measure) -> Figure:
    snr_count = len(campaign.by_snr)
    names = [literal(waveform_of(group)) for group in campaign.groups[::snr_count]]
    rows = np.arange(len(names), dtype=float)
    figure = new_figure(1.1 + len(names) * (0.16 + 0.05 * snr_count))
    axes = figure.subplots()
    _choose_scale(axes, _points(campaign.groups, measure), measure, upright=False)
    for index, whole in enumerate(campaign.by_snr):
        points = _points(campaign.groups[index::snr_count], measure)
        if np.isfinite(points).any():
            places = rows + 0.8 * ((index + 0.5) / snr_count - 0.5)
            _draw_spreads(axes, places, points, index, f"SNR {snr_of(whole)}", upright=False)
    for row in rows[1::2]:
        axes.axhspan(row - 0.5, row + 0.5, color="#F2F2F2", lw=0, zorder=-1)
    axes.set_yticks(rows, names)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=measure.label)
    axes.tick_params(axis="y", length=0)
    legend_above(axes, columns=3)
    return figure


def _by_snr(campaign: Campaign, measure: _Measure) -> Figure:
    figure = new_figure(3.4)
    axes = figure.subplots()
    snrs = np.array([group.number("injected_snr/median") for group in campaign.by_snr])
    points = _points(campaign.by_snr, measure)
    _choose_scale(axes, points, measure, upright=True)
    _draw_spreads(axes, snrs, points, 0, "", upright=True)
    axes.set(xlabel="injected SNR", ylabel=measure.label)
    return figure


def _pp(pp: Tree) -> Figure:
    levels, names = pp.array("levels"), list(pp["parameters"])
    figure = new_figure(4.7 + 0.21 * -(-len(names) // 3))
    axes = figure.subplots()
    for band in pp.trees("bands"):
        lower, upper = (band.array(end, len(levels)) for end in ("lower", "upper"))
        axes.fill_between(levels, lower, upper, color=INK, alpha=0.08, lw=0, gid="band")
    for index, name in enumerate(names):
        test = pp["parameters"][name]
        axes.plot(
            levels,
            test.array("fraction", len(levels)),
            color=colormaps["tab10"](index % 10),
            ls=("-", "--", ":")[index // 10 % 3],
            lw=1,
            label=f" {quantity(name).symbol}: {test.number('p_value'):.2g}",
            gid=name,
        )
    text = f"$N$ = {pp.number('count'):.0f}\ncombined $p$ = {pp.number('combined_p_value'):.2g}"
    axes.text(0.04, 0.96, text, transform=axes.transAxes, va="top")
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="posterior probability below the true value")
    axes.set_ylabel("cumulative fraction of the fits")
    axes.tick_params(axis="x", pad=5)
    figure.legend(loc="outside lower center", ncols=3, handletextpad=0.2)
    return figure


def campaign_plates(campaign: Campaign) -> Iterator[Plate]:
    if "pp/parameters" in campaign.top:
        caption = (
            "Calibrated posteriors follow the diagonal. Grey bands hold 68%, 95% and 99.7% at each "
            "level. The legend has each Kolmogorov-Smirnov p-value."
        )
        yield Plate("pp", "P-P plot", caption, _pp(campaign.top["pp"]))
    snr_count = len(campaign.by_snr)
    has_rows = snr_count <= len(_SNR_STYLES) and len(campaign.groups) <= _MAX_WAVEFORMS * snr_count
    has_labels = any("waveform" in group for group in campaign.groups)
    draw = _by_waveform if has_rows and has_labels else _by_snr
    for measure in _MEASURES:
        is_telling = draw is _by_waveform or snr_count > 1
        if is_telling and any(measure.path in group for group in campaign.groups):
            yield Plate(measure.name, measure.title, _SPREAD_CAPTION, draw(campaign, measure))
