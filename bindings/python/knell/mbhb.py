"""Massive black-hole binaries, as a space detector sees them.

Points are in the barycentre's frame, unless a function says otherwise.
"""

import copy
from dataclasses import dataclass
from functools import partial
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs, likelihood
from knell._arrays import Array, ComplexArray, Points, as_points, channels, span, vector
from knell._calls import CData, call, get
from knell._capi import ffi, lib
from knell.errors import InvalidInputError
from knell.flow import Training, TrainingOptions, to_c_training
from knell.pool import Pool, pointer_to
from knell.priors import Prior, Priors, from_c_priors, to_c_priors
from knell.sampler import Run
from knell.space import Layout, Observatory, to_c_layout, to_c_observatory

PARAMETER_NAMES = (
    *("chirp_mass", "mass_ratio", "chi_1", "chi_2", "coalescence_time", "phase"),
    *("luminosity_distance", "theta_jn", "ecliptic_latitude", "ecliptic_longitude", "psi"),
)


@dataclass(frozen=True, eq=False)
class Waveform:
    """The face-on strain is amplitude exp(-i [phase_rad + 2 pi f t_c + 2 phase])."""

    amplitude_per_hz: Array
    phase_rad: Array
    time_s: Array
    """t(f) - t_c. It and phase_rad vanish at the peak frequency."""
    peak_frequency_hz: float


@dataclass(frozen=True)
class Sky:
    mode_weights: tuple[float, ...]
    """The share of the draws nearest to each sky image."""
    area_deg2: float
    """Of the smallest region that holds 90%."""


@dataclass(frozen=True)
class Info:
    start_time_s: float
    duration_s: float
    minimum_frequency_hz: float
    maximum_frequency_hz: float
    bin_count: int
    masked_bin_count: int
    log_noise_evidence: float
    expected_noise_power: float
    node_count: int
    """The frequencies that a point costs."""
    error: float
    """The fast ln L's worst at its anchors."""


@dataclass(frozen=True)
class Diagnostics:
    search_snr: float
    node_count: int
    fast_likelihood_error: float
    started_from_flow: bool
    """False with the method "flow" means that the blind search took over."""


def _span_of(points: Points) -> tuple[CData, int]:
    return span(as_points(points, PARAMETER_NAMES))


def priors(replacements: Priors | None = None) -> dict[str, Prior]:
    """The default priors, with any replaced. A normal one is cut to its parameter's range."""
    defaults = ffi.new("knell_prior[]", len(PARAMETER_NAMES))
    call(lib.knell_mbhb_get_priors, defaults, len(defaults))
    stated = {**from_c_priors(defaults, PARAMETER_NAMES), **(replacements or {})}
    admitted, dimension = to_c_priors(stated, PARAMETER_NAMES)
    call(lib.knell_mbhb_admit_priors, admitted, dimension)
    return from_c_priors(admitted, PARAMETER_NAMES)


def waveform(point: Points, frequency_hz: ArrayLike) -> Waveform:
    """IMRPhenomD."""
    frequencies = vector(frequency_hz, "frequency_hz")
    rows = np.empty((len(frequencies), 3))
    peak_hz = get(lib.knell_mbhb_get_waveform, *_span_of(point), *span(frequencies), *span(rows))
    return Waveform(rows[:, 0], rows[:, 1], rows[:, 2], peak_hz)


def response(
    observatory: Observatory, point: Points, frequency_hz: ArrayLike, time_origin_s: float = 0.0
) -> ComplexArray:
    """Three rows: X, Y and Z of the whole signal, per Hz."""
    frequencies = vector(frequency_hz, "frequency_hz")
    rows = np.empty((len(frequencies), 3), dtype=np.complex128)
    source = to_c_observatory(observatory), *_span_of(point), time_origin_s
    call(lib.knell_mbhb_get_response, *source, *span(frequencies), *span(rows))
    return rows.T


def _simulate(
    data: Array | ComplexArray,
    observatory: Observatory,
    point: Points | None,
    noise_seed: int | None,
    layout: Layout,
) -> None:
    if noise_seed is not None and not 0 <= noise_seed < 2**64:
        raise InvalidInputError(f"noise_seed is {noise_seed}; expected 0 to 2**64 - 1")
    call(
        lib.knell_mbhb_simulate,
        to_c_observatory(observatory),
        to_c_layout(layout, np.iscomplexobj(data), len(data)),
        *((ffi.NULL, 0) if point is None else _span_of(point)),
        ffi.NULL if noise_seed is None else [noise_seed],
        *span(data),
    )


def simulate_spectrum(
    observatory: Observatory,
    point: Points | None,
    bin_count: int,
    *,
    noise_seed: int | None = None,
    **layout: Unpack[Layout],
) -> ComplexArray:
    """A and E, with the point's signal if there is one, and noise if there is a seed."""
    data = np.empty((2, bin_count), dtype=np.complex128)
    _simulate(data, observatory, point, noise_seed, layout)
    return data


def simulate_series(
    observatory: Observatory,
    point: Points | None,
    sample_count: int,
    *,
    tdi: Literal["AE", "XYZ"] = "AE",
    noise_seed: int | None = None,
    **layout: Unpack[Layout],
) -> Array:
    """The same in time, with a row for each channel."""
    if tdi not in ("AE", "XYZ"):
        raise InvalidInputError(f"tdi is {tdi!r}; expected AE or XYZ")
    data = np.empty((len(tdi), sample_count))
    _simulate(data, observatory, point, noise_seed, layout)
    return data


def change_frame(
    observatory: Observatory, points: Points, to: Literal["barycentre", "detector"]
) -> Array:
    """The points in that frame, from the other."""
    changed = as_points(points, PARAMETER_NAMES).copy()
    frame = _structs.to_constant("frame", to)
    call(lib.knell_mbhb_change_frame, to_c_observatory(observatory), frame, *span(changed))
    return changed


def move_reference_time(
    observatory: Observatory, points: Points, reference_time_s: float
) -> tuple[Array, Array]:
    """The sources that would look the same at another reference time, and that map's Jacobian."""
    moved = as_points(points, PARAMETER_NAMES).copy()
    jacobian = np.empty(moved.shape[:-1])
    times = to_c_observatory(observatory), reference_time_s
    call(lib.knell_mbhb_move_reference_time, *times, *span(moved), *span(jacobian))
    return moved, jacobian[()]


def sky_images(point: Points) -> Array:
    """The eight points that a triangle at rest cannot tell apart, all in the detector's frame."""
    images = np.empty((lib.KNELL_SKY_MODE_COUNT, len(PARAMETER_NAMES)))
    call(lib.knell_mbhb_get_sky_images, *_span_of(point), *span(images))
    return images


def sky(observatory: Observatory, points: Points, reference: int = 0) -> Sky:
    """From equally weighted points. The modes are the images of the one at index `reference`."""
    found = get(lib.knell_mbhb_get_sky, to_c_observatory(observatory), *_span_of(points), reference)
    return _structs.to_record(Sky, found)


def diagnostics(run: Run) -> Diagnostics:
    """Of a black-hole fit's search and fast likelihood."""
    return _structs.to_record(Diagnostics, run._get(lib.knell_mbhb_get_diagnostics))


def trainer(
    observatory: Observatory,
    priors: Priors,
    layout: Layout | None = None,
    *,
    time_series: bool = False,
    pool: Pool | None = None,
    **options: Unpack[TrainingOptions],
) -> Training:
    """Trains a flow on simulations of the layout's segment and band."""
    return Training(
        lib.knell_mbhb_create_trainer,
        to_c_observatory(observatory),
        to_c_layout(layout or {}, is_spectrum=not time_series),
        *to_c_priors(priors, PARAMETER_NAMES),
        to_c_training(options),
        pointer_to(pool),
    )


class _Likelihood(likelihood.Likelihood):
    parameter_names = PARAMETER_NAMES
    _evaluate = lib.knell_mbhb_evaluate
    _create_sampler = lib.knell_mbhb_create_sampler
    _derived_names = (
        *("detector_time", "detector_latitude", "detector_longitude", "detector_psi"),
        "sky_mode",
    )

    def __init__(self, create: CData, *arguments: object) -> None:
        super().__init__(lib.knell_mbhb_free, create, *arguments)
        self.info = _structs.to_record(Info, get(lib.knell_mbhb_get_info, self._pointer))
        self.log_noise_evidence = self.info.log_noise_evidence

    def snr(self, points: Points, *, pool: Pool | None = None) -> Array:
        """sqrt((h|h)) of each point, from every bin."""
        return self._map(lib.knell_mbhb_get_snr, points, pool)


class Likelihood(_Likelihood):
    """The full likelihood of TDI data, in fractional frequency, with a row for each channel.

    Complex data are time step times DFT of A and E. Real data are a series of A and E, or of X, Y
    and Z.
    """

    def __init__(self, observatory: Observatory, data: ArrayLike, **layout: Unpack[Layout]) -> None:
        rows = channels(data, "data")
        struct = to_c_layout(layout, np.iscomplexobj(rows), len(rows))
        super().__init__(lib.knell_mbhb_create, to_c_observatory(observatory), struct, *span(rows))
        self._remake = partial(Likelihood, copy.deepcopy(observatory), rows, **layout)


class FastLikelihood(_Likelihood):
    """For other samplers. It is accurate only near its anchors, such as posterior draws."""

    def __init__(self, full: Likelihood, anchors: Points) -> None:
        points = as_points(anchors, PARAMETER_NAMES).copy()
        super().__init__(lib.knell_mbhb_create_fast, full._pointer, *span(points))
        self._remake = partial(FastLikelihood, full, points)
