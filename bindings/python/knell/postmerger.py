"""The remnant of a neutron-star merger, as one to four damped oscillators."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs, likelihood
from knell._arrays import (
    Array,
    ComplexArray,
    Points,
    as_points,
    channels,
    complex_vector,
    span,
    vector,
)
from knell._calls import call, get
from knell._capi import ffi, lib
from knell.errors import InvalidInputError
from knell.ground import Network
from knell.pool import Pool, pointer_to
from knell.priors import Prior, from_c_priors

Oscillator = Literal["peak", "spiral", "2m0", "high"]
SpectralType = Literal["I", "Ib", "II", "III"]

OSCILLATORS: tuple[Oscillator, ...] = ("peak", "spiral", "2m0", "high")
_QUANTITIES = ("log10_amplitude", "log10_damping_time", "f", "alpha", "phase")
_LEVEL_COUNT = 3


class Binary(TypedDict, total=False):
    """What the inspiral tells.

    Give the chirp mass or both masses, and lambda_tilde or (with the masses) both deformabilities.
    """

    chirp_mass_msun: float
    lambda_tilde: float
    mass_1_msun: float
    mass_2_msun: float
    lambda_1: float
    lambda_2: float
    radius_km: float
    spectral_type: SpectralType


@dataclass(frozen=True)
class Prediction:
    """The empirical relations' frequencies, and reasons for care."""

    chirp_mass_msun: float
    lambda_tilde: float
    radius_km: float
    spectral_type: SpectralType
    f_peak_hz: float
    f_spiral_hz: float
    f_2m0_hz: float
    chirp_mass_outside_calibration: bool
    lambda_tilde_outside_calibration: bool
    prompt_collapse_likely: bool


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Each has three rows: the 5%, 50% and 95% quantiles."""

    waveforms: ComplexArray
    """h+ + i hx over the half segment from the merger on."""
    amplitude_per_hz: Array
    """sqrt((|h+(f)|^2 + |hx(f)|^2) / 2) over the band."""


def _constants_of(oscillators: Sequence[Oscillator]) -> list[int]:
    if isinstance(oscillators, str) or not 0 < len(set(oscillators)) == len(oscillators):
        raise InvalidInputError(
            f"oscillators is {oscillators!r}; expected a list of distinct names"
        )
    return [_structs.to_constant("oscillator", name) for name in oscillators]


def parameter_names(oscillators: Sequence[Oscillator] = OSCILLATORS) -> tuple[str, ...]:
    _constants_of(oscillators)
    return tuple(f"{quantity}_{name}" for name in oscillators for quantity in _QUANTITIES)


def predict(**binary: Unpack[Binary]) -> Prediction:
    struct = _structs.new(lib.knell_binary_init, binary)
    return _structs.to_record(Prediction, get(lib.knell_binary_predict, struct))


def priors(
    oscillators: Sequence[Oscillator] = OSCILLATORS,
    *,
    preset: Literal["default", "paper"] = "default",
    truncate_sigma: float | None = None,
    **binary: Unpack[Binary],
) -> dict[str, Prior]:
    """`truncate_sigma` is where the frequencies' Gaussians are cut, if not as the preset has it."""
    names = parameter_names(oscillators)
    found = ffi.new("knell_prior[]", len(names))
    call(
        lib.knell_postmerger_get_priors,
        _structs.new(lib.knell_binary_init, binary),
        _structs.to_constant("preset", preset),
        math.nan if truncate_sigma is None else truncate_sigma,
        _constants_of(oscillators),
        len(oscillators),
        found,
        len(names),
    )
    return from_c_priors(found, names)


def waveform(point: ArrayLike, sample_rate_hz: float, sample_count: int) -> ComplexArray:
    """h+ + i hx from the merger on. The point has five values for each oscillator."""
    samples = np.empty(sample_count, dtype=np.complex128)
    values = vector(point, "point")
    call(lib.knell_postmerger_get_waveform, *span(values), sample_rate_hz, *span(samples))
    return samples


def resample(
    time_s: ArrayLike, strain: ArrayLike, sample_rate_hz: float, sample_count: int
) -> ComplexArray:
    """Turns a simulation's h+ + i hx at increasing times into a waveform, from its merger on."""
    samples = np.empty(sample_count, dtype=np.complex128)
    simulation = *span(vector(time_s, "time_s")), *span(complex_vector(strain, "strain"))
    call(lib.knell_postmerger_resample, *simulation, sample_rate_hz, *span(samples))
    return samples


def _with_data(
    network: Network, strain: Array | ComplexArray, epoch_s: int, start_times_s: Array
) -> Network:
    count = len(network.detectors)
    if len(strain) != count or len(start_times_s) not in (1, count):
        raise InvalidInputError(
            f"strain has {len(strain)} rows and start_time_s {len(start_times_s)} values; "
            f"expected one for each of {', '.join(network.detectors)}"
        )
    if not np.isfinite(start_times_s).all():
        raise InvalidInputError(f"start_time_s is {start_times_s}; expected finite times")
    copy = network._remake()
    is_spectrum = np.iscomplexobj(strain)
    set_data = lib.knell_network_set_spectrum if is_spectrum else lib.knell_network_set_strain
    for index, start_s in enumerate(np.broadcast_to(start_times_s, count)):
        whole_s = math.floor(start_s)
        start = epoch_s + whole_s, start_s - whole_s
        call(set_data, copy._pointer, index, *start, *span(strain[index]))
    return copy


class Likelihood(likelihood.Likelihood):
    """The likelihood of a network's data. `strain` has a row for each detector.

    A real row is a series that holds the segment. A complex one is time step times DFT over the
    band. The first sample is at the GPS time `epoch_s + start_time_s`, which may differ between
    detectors. By default, it is half a segment before the merger.

    Data that hold an inspiral are gated up to the merger, unless `gate` is "on" or "off".
    `is_gated` says whether they were.
    """

    _evaluate = lib.knell_postmerger_evaluate
    _create_sampler = lib.knell_postmerger_create_sampler
    _derived_names = ("spectral_peak",)

    def __init__(
        self,
        network: Network,
        strain: ArrayLike,
        oscillators: Sequence[Oscillator] = OSCILLATORS,
        *,
        start_time_s: ArrayLike | None = None,
        epoch_s: int = 0,
        gate: Literal["auto", "on", "off"] = "auto",
    ) -> None:
        self.network = network
        self.parameter_names = parameter_names(oscillators)
        if start_time_s is None:
            epoch_s = math.floor(network.geocent_time_s)
            start_time_s = network.geocent_time_s - epoch_s - network.duration_s / 2
        rows, starts_s = channels(strain, "strain"), vector(start_time_s, "start_time_s").copy()
        filled = _with_data(network, rows, epoch_s, starts_s)
        call(lib.knell_network_set_gate, filled._pointer, _structs.to_constant("gate", gate), 0.0)
        super().__init__(lib.knell_postmerger_free, lib.knell_postmerger_create, filled._pointer)
        self.log_noise_evidence = get(lib.knell_postmerger_get_noise_evidence, self._pointer)
        self.is_gated = bool(get(lib.knell_postmerger_get_gate, self._pointer).is_applied)
        self._remake = partial(
            Likelihood,
            network,
            rows,
            tuple(oscillators),
            start_time_s=starts_s,
            epoch_s=epoch_s,
            gate=gate,
        )

    def spectral_peak_hz(self, points: Points, *, pool: Pool | None = None) -> Array:
        """Where each point's spectrum is largest in the band."""
        return self._map(lib.knell_postmerger_get_spectral_peaks, points, pool)

    def reconstruct(self, points: Points, *, pool: Pool | None = None) -> Reconstruction:
        """From equally weighted points, such as a posterior."""
        waveforms = np.empty((_LEVEL_COUNT, self.network.sample_count // 2), dtype=np.complex128)
        amplitude_per_hz = np.empty((_LEVEL_COUNT, len(self.network.frequency_hz)))
        call(
            lib.knell_postmerger_reconstruct,
            self._pointer,
            *span(as_points(points, self.parameter_names)),
            len(self.parameter_names),
            *span(waveforms),
            *span(amplitude_per_hz),
            pointer_to(pool),
        )
        return Reconstruction(waveforms, amplitude_per_hz)
