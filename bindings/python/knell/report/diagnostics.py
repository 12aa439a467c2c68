"""How the sampler got from the prior to the posterior."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .files import Array
from .fit import Band, Fit, band_of
from .style import BLUE, GREY, Plate, new_figure


def _draw_log_likelihood(axes: Axes, calls: Array, band: Band) -> None:
    # The prior's draws can be millions below zero, which would flatten all the rest.
    top = band.upper.max()
    span = top - max(band.lower.min(), min(0, band.lower[-1]) - 0.1 * abs(top))
    offset = round(band.median[-1]) if top > 100 * span else 0
    lower, median, upper = (curve - offset for curve in band)
    axes.fill_between(calls, lower, upper, color=BLUE, alpha=0.25, lw=0)
    axes.plot(calls, median, color=BLUE, gid="log_likelihood")
    axes.set_ylabel(rf"$\ln\Lambda - {offset}$" if offset else r"$\ln\Lambda$")
    if span > 0:
        axes.set_ylim(top - offset - 1.05 * span, top - offset + 0.08 * span)


def _draw_effective_draws(axes: Axes, calls: Array, draws: Array, wanted: float) -> None:
    axes.plot(calls[draws > 0], draws[draws > 0], ".-", ms=3, color=BLUE, gid="effective_draws")
    axes.axhline(wanted, color=GREY, ls="--", lw=0.9, gid="wanted")
    axes.set(ylabel="effective draws", ylim=(0, 1.2 * max(wanted, draws.max())))
    place = (0.03, wanted), (0, 3), axes.get_yaxis_transform(), "offset points"
    axes.annotate("least wanted", *place, color=GREY, size=10)


def _progress(fit: Fit) -> Figure:
    trace = fit.ours["diagnostics/trace"]
    calls = trace.array("likelihood_calls")
    beta = trace.array("inverse_temperature", len(calls))
    anneals = bool((beta < 1).any())
    figure = new_figure(4.6 if anneals else 3.6)
    column = figure.subplots(3 if anneals else 2, sharex=True)
    if anneals:
        column[0].semilogy(calls, beta, color=BLUE, drawstyle="steps-post", gid="beta")
        column[0].set_ylabel(r"$\beta$")
    _draw_log_likelihood(column[-2], calls, band_of(trace["log_likelihood"], len(calls)))
    wanted = fit.ours.number("case/sampler/effective_draws")
    _draw_effective_draws(column[-1], calls, trace.array("effective_draws", len(calls)), wanted)
    column[-1].set_xlabel("likelihood calls")
    column[-1].ticklabel_format(axis="x", scilimits=(0, 4))
    figure.align_ylabels()
    return figure


def _log_likelihoods(fit: Fit) -> Figure:
    values = fit.draws["log_likelihood"]
    values = values[np.isfinite(values)] - values[np.isfinite(values)].max()
    figure = new_figure(2.6)
    axes = figure.subplots()
    counts, edges = np.histogram(values, 50, (np.quantile(values, 0.005), 0))
    axes.stairs(counts, edges, fill=True, color=BLUE, alpha=0.2)
    axes.stairs(counts, edges, color=BLUE, gid="log_likelihood")
    axes.set(xlabel=r"$\ln\Lambda - \ln\Lambda_\mathrm{max}$", ylabel="draws")
    return figure


def diagnostic_plates(fit: Fit) -> Iterator[Plate]:
    if "diagnostics/trace" in fit.ours:
        caption = (
            "Any annealing raises the inverse temperature β to 1. The particles' log-likelihood "
            "ratio (median and 90% range) should then be flat while effective draws are collected."
        )
        yield Plate("sampler", "The sampler's run", caption, _progress(fit))
    elif fit.varies("log_likelihood"):
        caption = (
            "The flow's draws come from no chain. Exact draws of a Gaussian posterior would lie "
            f"about {len(fit.free) / 2:g} below the peak; far lower ones mean too wide a spread."
        )
        yield Plate("sampler", "The draws' likelihood", caption, _log_likelihoods(fit))
