"""Space detectors, and the layout of their data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs
from knell._arrays import Array, curve, span, vector
from knell._calls import CData, call
from knell._capi import lib


@dataclass(frozen=True, kw_only=True, eq=False)
class Observatory:
    """A triangle of spacecraft and its noise. Times count from the epoch of its orbit.

    None leaves the choice to knell.
    """

    mission: Literal["taiji", "lisa", "lisa-sangria", "tianqin"] = "taiji"
    reference_time_s: float | None = None
    """What a coalescence time counts from."""
    orbit_phase_rad: float | None = None
    rotation_phase_rad: float | None = None
    tdi_generation: Literal[1, 2] | None = None
    geometry: Literal["barycentre", "arrival"] | None = None
    confusion_years: float | None = None
    """Adds the Galactic binaries that so long a mission leaves."""
    noise: tuple[ArrayLike, ArrayLike] | None = None
    """Frequencies in Hz, and the one-sided PSD of A and E, in place of the instrument's."""

    def psd(self, frequency_hz: ArrayLike) -> Array:
        """Two rows: the one-sided PSD of A or E, and that of T."""
        frequencies = vector(frequency_hz, "frequency_hz")
        rows = np.empty((len(frequencies), 2))
        call(lib.knell_observatory_get_psd, to_c_observatory(self), *span(frequencies), *span(rows))
        return rows.T


def to_c_observatory(observatory: Observatory) -> CData:
    fields = dict(vars(observatory))
    if (noise := fields.pop("noise")) is not None:
        frequency_hz, psd_per_hz = curve(noise[0], noise[1], "noise")
        fields["noise_frequency_hz"], fields["noise_length"] = span(frequency_hz)
        fields["noise_psd_per_hz"] = span(psd_per_hz)[0]
    return _structs.new(lib.knell_observatory_init, fields)


class Layout(TypedDict, total=False):
    """What an array of TDI data holds, and which part is analysed."""

    first_bin: int
    """A spectrum starts at the frequency first_bin / duration_s."""
    step_s: float
    """Between a series' samples."""
    start_time_s: float
    """Of the segment. By default, 0.9 of it precedes the reference time."""
    duration_s: float
    time_origin_s: float
    """Of a series' first sample, or a spectrum's transform. By default, the segment's start."""
    minimum_frequency_hz: float
    maximum_frequency_hz: float


def to_c_layout(layout: Mapping[str, Any], is_spectrum: bool, channel_count: int = 2) -> CData:
    shape = {"domain": "frequency" if is_spectrum else "time", "channel_count": channel_count}
    for name in shape.keys() & layout.keys():
        raise TypeError(f"{name} is not an option: it follows from the data")
    return _structs.new(lib.knell_tdi_layout_init, {**layout, **shape})
