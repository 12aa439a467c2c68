"""Where a black-hole binary is: the whole sky, and a close view of the heaviest modes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .files import Array
from .fit import Fit
from .style import RED, SKY, Plate, new_figure

_REGIONS = ((1.0, "#CCCCCC"), (0.9, SKY), (0.5, "#08457E"))
_LEAST_LABELLED_WEIGHT = 0.005
_NAME_SIZE_RAD = (1.5, 0.35)
_MAX_CLOSE_VIEWS = 2
_WIDEST_CLOSE_VIEW_DEG = 40
_TRUTH: dict[str, Any] = {
    "marker": "+",
    "color": RED,
    "ms": 9,
    "mew": 1.1,
    "ls": "",
    "gid": "truth",
}


def _wrapped(angle_rad: Array) -> Array:
    return (angle_rad + np.pi) % (2 * np.pi) - np.pi


def _on_map(longitude_rad: Array) -> Array:
    """As on the sky, east is to the left: from 360° through 180° in the middle to 0°."""
    return _wrapped(np.pi - longitude_rad)


class _Sky:
    def __init__(self, fit: Fit) -> None:
        self.probability = fit.ours.array("sky_map/probability")
        self.longitude, self.latitude, self.area_deg2 = (
            fit.ours.array(f"sky_map/{name}", len(self.probability))
            for name in ("longitude", "latitude", "area_deg2")
        )
        true = [fit.truth.get(f"ecliptic_{name}", np.nan) for name in ("longitude", "latitude")]
        self.true_longitude, self.true_latitude = np.array(true)[:, None]

    def draw(self, axes: Axes, x: Array, y: Array, size: float) -> None:
        inner_levels = [level for level, _ in _REGIONS[1:]] + [0]
        for (level, colour), inner in zip(_REGIONS, inner_levels, strict=True):
            shown = (inner < self.probability) & (self.probability <= level)
            dots: dict[str, Any] = {
                "marker": "o",
                "ms": size,
                "mew": 0,
                "ls": "",
                "rasterized": True,
            }
            axes.plot(x[shown], y[shown], color=colour, gid=f"{level:.0%}", **dots)


class _Mode:
    def __init__(self, fit: Fit, index: int, weight: float) -> None:
        self.name = f"mode {index}: {weight:.1%}"
        chosen = fit.draws["sky_mode"] == index
        longitude = fit.draws["ecliptic_longitude"][chosen]
        self.centre_rad = np.angle(np.exp(1j * longitude).sum()) % (2 * np.pi)
        self.longitude_deg = self.near(longitude)
        self.latitude_deg = np.degrees(fit.draws["ecliptic_latitude"][chosen])

    def near(self, longitude_rad: Array) -> Array:
        """In degrees, with no jump at 0 inside the mode."""
        return np.asarray(np.degrees(self.centre_rad + _wrapped(longitude_rad - self.centre_rad)))

    @property
    def is_small(self) -> bool:
        width = np.ptp(self.longitude_deg) * np.cos(np.radians(np.median(self.latitude_deg)))
        return bool(max(width, np.ptp(self.latitude_deg)) < _WIDEST_CLOSE_VIEW_DEG)


def _limits(values: Array) -> tuple[float, float]:
    low, high = np.quantile(values, [0.002, 0.998])
    margin = 0.1 * (high - low) or 0.01
    return low - margin, high + margin


def _draw_whole_sky(axes: Axes, sky: _Sky) -> None:
    sky.draw(axes, _on_map(sky.longitude), sky.latitude, 2.5)
    axes.plot(_on_map(sky.true_longitude), sky.true_latitude, **_TRUTH)
    meridians = np.arange(60, 360, 60)
    axes.set_xticks(_on_map(np.radians(meridians)), [f"{angle}°" for angle in meridians])
    parallels = np.arange(-60, 90, 30)
    axes.set_yticks(np.radians(parallels), [f"${angle}$°" for angle in parallels])
    axes.tick_params(labelsize=9, labelcolor="#555555")
    axes.grid(color="#DDDDDD", lw=0.6)
    axes.set_axisbelow(True)
    axes.text(1, 0, "ecliptic", transform=axes.transAxes, ha="right", color="#555555", size=10)


def _name_modes(axes: Axes, modes: list[_Mode]) -> None:
    """Those that are compact, and not so near a heavier one that their names would overlap."""
    named: list[tuple[float, float]] = []
    for mode in modes:
        latitude_deg = np.median(mode.latitude_deg)
        place = float(_on_map(mode.centre_rad)), np.radians(latitude_deg)
        is_crowded = any((abs(np.subtract(place, other)) < _NAME_SIZE_RAD).all() for other in named)
        if is_crowded or not mode.is_small:
            continue
        named.append(place)
        # Clear of the map's rim, and of the longitudes above the equator.
        is_above = latitude_deg < -30 or 10 < latitude_deg < 45
        offset = 0, 8 if is_above else -14
        axes.annotate(mode.name, place, offset, textcoords="offset points", ha="center", size=9)


def _draw_close_view(axes: Axes, sky: _Sky, mode: _Mode) -> None:
    sky.draw(axes, mode.near(sky.longitude), np.degrees(sky.latitude), 2.2)
    axes.plot(mode.near(sky.true_longitude), np.degrees(sky.true_latitude), **_TRUTH)
    axes.set(xlim=_limits(mode.longitude_deg)[::-1], ylim=_limits(mode.latitude_deg))
    axes.set(title=mode.name, xlabel="ecliptic longitude [deg]")
    axes.locator_params(nbins=4)


def _legend(sky: _Sky, fit: Fit) -> list[Line2D]:
    half_deg2 = np.interp(0.5, sky.probability, sky.area_deg2)
    areas = [fit.ours.number("sky_area_90_deg2"), half_deg2]
    labels = [
        f"{level:.0%}: {float(f'{area:.3g}'):g} deg$^2$"
        for (level, _), area in zip(_REGIONS[1:], areas, strict=True)
    ]
    handles = [
        Line2D([], [], marker="o", ls="", color=colour, label=label)
        for (_, colour), label in zip(_REGIONS, ["other draws", *labels], strict=True)
    ][::-1]
    if np.isfinite(sky.true_latitude).all():
        handles.append(Line2D([], [], label="true", **_TRUTH))
    return handles


def _sky_map(fit: Fit) -> Figure:
    sky, weights = _Sky(fit), fit.ours.array("sky_mode_weights")
    heavy = [k for k in np.argsort(-weights, kind="stable") if weights[k] >= _LEAST_LABELLED_WEIGHT]
    modes = [_Mode(fit, int(k), weights[k]) for k in heavy]
    close = [mode for mode in modes[:_MAX_CLOSE_VIEWS] if mode.is_small]

    figure = new_figure(5.6 if close else 3.1)
    grid = figure.add_gridspec(2 if close else 1, max(1, len(close)), hspace=0.06, wspace=0.05)
    whole = figure.add_subplot(grid[0, :], projection="mollweide")
    _draw_whole_sky(whole, sky)
    _name_modes(whole, modes)
    for index, mode in enumerate(close):
        axes = figure.add_subplot(grid[1, index])
        _draw_close_view(axes, sky, mode)
        axes.set_ylabel("" if index else "ecliptic latitude [deg]")
    figure.legend(handles=_legend(sky, fit), loc="outside lower center", ncols=4, handlelength=0.8)
    return figure


def sky_plates(fit: Fit) -> Iterator[Plate]:
    if "sky_map" in fit.ours and len(fit.ours.array("sky_map/probability")):
        caption = (
            "Draws in ecliptic coordinates, coloured by the smallest credible region that holds "
            "them. Compact modes are named, with their share of the probability."
        )
        yield Plate("sky", "Sky", caption, _sky_map(fit))
