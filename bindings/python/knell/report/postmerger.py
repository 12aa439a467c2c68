"""A remnant's spectrum and waveform, as in Figs. 5 to 11 and 13 of arXiv:2501.11518."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from scipy.interpolate import CubicSpline

from .files import Array
from .fit import OSCILLATORS, Band, Fit, band_of
from .names import SUBSCRIPTS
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

_COLOURS = dict(zip(OSCILLATORS, (RED, GREEN, PURPLE, ORANGE), strict=True))
_INJECTED: dict[str, Any] = {"color": INK, "lw": 0.7, "label": "injected", "gid": "injected"}
_SPECTRUM_LABEL = r"$2\sqrt{f}\,|\tilde h(f)|$  [Hz$^{-1/2}$]"
_POINTS_PER_SAMPLE = 4
_SHOWN_ENERGY = 0.98
_SHOWN_TIMES_S = (0.004, 0.025)


class _Spectra:
    """Curves over the band, in the units of an amplitude spectral density."""

    def __init__(self, fit: Fit) -> None:
        self.curves, self.signal = fit.ours["reconstruction"], fit.ours["signal"]
        self.frequency_hz = self.curves.array("frequency")
        self.khz, self.size = self.frequency_hz / 1000, len(self.frequency_hz)
        # Its square over the noise's, integrated over ln f, is then the squared SNR.
        self.weight: Array = 2 * np.sqrt(self.frequency_hz)

    def curve(self, path: str) -> Array:
        return self.weight * self.curves.array(path, self.size)

    def band(self, path: str) -> Band:
        return Band(*(self.weight * curve for curve in band_of(self.curves[path], self.size)))

    def injected(self, path: str) -> Array:
        return self.weight * self.signal.array(path, self.size)

    def noise(self, path: str) -> Array:
        return np.sqrt(self.curves.array(path, self.size))


def _draw_band(axes: Axes, x: Array, band: Band, colour: str, name: str, label: str) -> None:
    axes.fill_between(x, band.lower, band.upper, color=colour, alpha=0.25, lw=0, gid=f"{name} band")
    axes.plot(x, band.median, color=colour, label=label, gid=name)


def _frame(axes: Axes, khz: Array, bottom: float, top: float) -> None:
    axes.set(yscale="log", xlim=(khz[0], khz[-1]), ylim=(bottom, top))
    axes.minorticks_on()


def _draw_total(axes: Axes, spectra: _Spectra, fit: Fit) -> None:
    total, noise = spectra.band("amplitude"), spectra.noise("network_psd")
    highest = total.upper
    axes.plot(spectra.khz, noise, color=GREY, ls="--", label="network noise", gid="noise")
    _draw_band(axes, spectra.khz, total, BLUE, "total", "median and 90% band")
    if "amplitude" in spectra.signal:
        injected = spectra.injected("amplitude")
        highest = np.maximum(highest, injected)
        axes.plot(spectra.khz, injected, **_INJECTED)
        text = rf"$\mathcal{{F}} = {fit.ours.number('fitting_factor'):.3f}$"
        axes.text(0.03, 0.95, text, transform=axes.transAxes, va="top")
    top = max(highest.max(), np.median(noise))
    _frame(axes, spectra.khz, min(top / 50, noise.min() / 1.3), 3 * top)
    legend_above(axes, 3)


def _draw_relation(axes: Axes, fit: Fit, name: str) -> None:
    predicted = fit.ours.number(f"case/source/predicted_f_{name}") / 1000
    residual = fit.ours.number(f"case/source/largest_residual_f_{name}") / 1000
    if not np.isfinite(predicted + residual):
        return
    colour, gid = _COLOURS[name], f"{name} relation"
    axes.axvline(predicted, color=colour, lw=0.8, ls=":", gid=gid)
    # The ranges overlap, so each has a bar of its own at the top.
    top = 0.985 - 0.04 * OSCILLATORS.index(name)
    ends = predicted - residual, predicted + residual
    axes.axvspan(*ends, top - 0.028, top, color=colour, alpha=0.6, lw=0, gid=f"{gid} band")
    axes.axvspan(*ends, color=colour, alpha=0.06, lw=0, zorder=0)


def _draw_oscillators(axes: Axes, spectra: _Spectra, fit: Fit) -> None:
    axes.plot(spectra.khz, spectra.curve("amplitude/median"), color=BLUE, lw=0.8, label="sum")
    for name in OSCILLATORS:
        _draw_relation(axes, fit, name)
        path = f"oscillators/{name}" if "oscillators" in spectra.curves else "amplitude"
        if f"f_{name}" in fit.draws and path in spectra.curves:
            label = f"$f_{{{SUBSCRIPTS[name]}}}$"
            _draw_band(axes, spectra.khz, spectra.band(path), _COLOURS[name], name, label)
    handles, _ = axes.get_legend_handles_labels()
    handles.append(Patch(color=GREY, alpha=0.6, lw=0, label="relations"))
    legend_above(axes, len(handles), handles=handles, handlelength=1.1, columnspacing=0.8)


def _spectrum(fit: Fit) -> Figure:
    spectra, figure = _Spectra(fit), new_figure(5.6)
    total, parts = figure.subplots(2, sharex=True, sharey=True)
    _draw_total(total, spectra, fit)
    _draw_oscillators(parts, spectra, fit)
    parts.set_xlabel("frequency [kHz]")
    for axes in total, parts:
        axes.set_ylabel(_SPECTRUM_LABEL)
    return figure


def _detectors(fit: Fit) -> Figure:
    spectra = _Spectra(fit)
    names = list(spectra.curves["detectors"])
    figure = new_figure(1.1 + 1.5 * len(names))
    column = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    # Noise alone then scatters about its amplitude spectral density.
    spectra.weight = np.sqrt(2 / np.array(fit.ours.number("case/data/duration")))
    for axes, name in zip(column, names, strict=True):
        data, noise = (
            spectra.curve(f"detectors/{name}/data"),
            spectra.noise(f"detectors/{name}/psd"),
        )
        axes.plot(spectra.khz, data, color="#C4C4C4", lw=0.6, label="data", gid="data")
        axes.plot(spectra.khz, noise, color=GREY, ls="--", label="noise", gid="noise")
        median = spectra.curve(f"detectors/{name}/median")
        axes.plot(spectra.khz, median, color=BLUE, label="median waveform", gid="median")
        if f"detectors/{name}" in spectra.signal:
            axes.plot(spectra.khz, spectra.injected(f"detectors/{name}"), **_INJECTED)
        top = 2 * max(np.quantile(data, 0.99), median.max())
        bottom = max(min(median.max() / 20, noise.min() / 3, top / 150), noise.min() / 100)
        _frame(axes, spectra.khz, bottom, top)
        axes.text(0.03, 0.93, literal(name), transform=axes.transAxes, va="top")
    legend_above(column[0], 4)
    column[-1].set_xlabel("frequency [kHz]")
    figure.supylabel("amplitude spectral density [Hz$^{-1/2}$]", fontsize="medium")
    return figure


def _shown_samples(time_s: Array, strain: Array) -> int:
    """Up to where the signal has faded, while single cycles can still be seen."""
    energy = np.cumsum(np.square(strain / (abs(strain).max() or 1)))
    faded_s = time_s[np.searchsorted(energy, _SHOWN_ENERGY * energy[-1])]
    return int(np.searchsorted(time_s, np.clip(faded_s, *_SHOWN_TIMES_S), "right"))


def _strain_curves(fit: Fit, name: str, time_s: Array) -> Array:
    """Rows of the band, and then any injected signal, which starts at time 0."""
    rows = list(band_of(fit.ours["reconstruction"][name], len(time_s)))
    if name in fit.ours["signal"]:
        early = np.zeros(np.count_nonzero(time_s < 0))
        rows.append(np.append(early, fit.ours["signal"].array(name, len(time_s)))[: len(time_s)])
    return np.array(rows)


def _draw_strain(axes: Axes, time_ms: Array, curves: Array) -> None:
    # A cycle has about five samples, which straight lines would make ragged.
    fine_ms = np.linspace(time_ms[0], time_ms[-1], _POINTS_PER_SAMPLE * (len(time_ms) - 1) + 1)
    lower, median, upper, *injected = CubicSpline(time_ms, curves, axis=1)(fine_ms)
    _draw_band(axes, fine_ms, Band(lower, median, upper), BLUE, "total", "median and 90% band")
    for curve in injected:
        axes.plot(fine_ms, curve, **_INJECTED)
    axes.set_xmargin(0)
    axes.minorticks_on()


def _waveform(fit: Fit) -> Figure:
    time_s = fit.ours.array("reconstruction/time")
    plus, cross = (_strain_curves(fit, name, time_s) for name in ("h_plus", "h_cross"))
    count = _shown_samples(time_s, plus[1])
    exponent = int(np.floor(np.log10(max(abs(plus).max(), 1e-30))))
    panels = {"h_+": plus, r"h_\times": cross, r"\Delta h_+": plus - plus[1]}

    figure = new_figure(5.6)
    column = figure.subplots(len(panels), sharex=True, height_ratios=(3, 3, 2))
    for axes, (symbol, curves) in zip(column, panels.items(), strict=True):
        _draw_strain(axes, 1000 * time_s[:count], curves[:, :count] / 10.0**exponent)
        axes.set_ylabel(f"${symbol}$  [$10^{{{exponent}}}$]")
    legend_above(column[0], 2)
    origin = "the merger's stated time" if "merger_time" in fit.draws else "the merger"
    column[-1].set_xlabel(f"time after {origin} [ms]")
    figure.align_ylabels()
    return figure


def postmerger_plates(fit: Fit) -> Iterator[Plate]:
    if "reconstruction" not in fit.ours:
        return
    yield Plate(
        "spectrum",
        "Spectrum",
        "Above: the whole signal, against the network's noise for this position in the sky. Below: "
        "each oscillator with its 90% band. Dotted lines are the frequencies that the inspiral "
        "predicts, and bars the relations' largest residuals."
        + (" They leave out the inspiral's own spread." if "spectral_types" in fit.ours else ""),
        _spectrum(fit),
    )
    yield Plate(
        "waveform",
        "Waveform",
        "Pointwise quantiles of the strain. The last panel has the first less its median.",
        _waveform(fit),
    )
    yield Plate(
        "detectors",
        "In each detector",
        "Spectra are multiplied by √(2/duration), so that noise alone scatters about its curve.",
        _detectors(fit),
    )
