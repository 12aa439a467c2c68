"""Ground detectors: their response, noise and networks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NotRequired, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs
from knell._arrays import Array, ComplexArray, complex_vector, copy_of, curve, span, vector
from knell._calls import Handle, call, from_c_text, get, to_c_text
from knell._capi import ffi, lib
from knell.errors import InvalidInputError

Noise = str | tuple[ArrayLike, ArrayLike]
"""A built-in curve's name, or frequencies in Hz and the one-sided PSD there."""


@dataclass(frozen=True)
class Response:
    """h(f) = (f_plus h+(f) + f_cross hx(f)) exp(-2 pi i f delay_s), as in LAL and bilby."""

    f_plus: float
    f_cross: float
    delay_s: float


def response(
    detector: str, ra_rad: float, dec_rad: float, psi_rad: float, gps_time_s: float
) -> Response:
    """`detector` is H1, L1, V1, K1, ET1, ET2, ET3, CE or NEMO."""
    name = to_c_text(detector)
    found = get(lib.knell_detector_get_response, name, ra_rad, dec_rad, psi_rad, gps_time_s)
    return _structs.to_record(Response, found)


def default_noise(detector: str) -> str:
    """The name of the curve that a detector has unless it is given another."""
    return from_c_text(get(lib.knell_detector_get_noise, to_c_text(detector)))


def noise_curve(name: str) -> tuple[Array, Array]:
    """The frequencies in Hz and one-sided PSD of a built-in curve, such as "aLIGO" or "ET-D"."""
    frequency_hz, psd_per_hz = ffi.new("double**"), ffi.new("double**")
    length = get(lib.knell_noise_get_curve, to_c_text(name), frequency_hz, psd_per_hz)
    return copy_of(frequency_hz[0], length), copy_of(psd_per_hz[0], length)


def estimate_noise(
    strain: ArrayLike, sample_rate_hz: float, merger_s: float, duration_s: float = 0.125
) -> tuple[Array, Array]:
    """Frequencies and the one-sided PSD of the strain around a merger, for a network's `noise`.

    The merger is `merger_s` after the first sample. Its segment of `duration_s` is left out, as
    are gaps of NaN or zeros. Give the likelihood the long strain too, so that it takes out lines.
    """
    frequency_hz, psd_per_hz = np.empty((2, lib.KNELL_NOISE_MAX_ROWS))
    data = *span(vector(strain, "strain")), sample_rate_hz, merger_s, duration_s
    count = ffi.new("int64_t*")
    call(lib.knell_noise_estimate, *data, span(frequency_hz)[0], *span(psd_per_hz), count, ffi.NULL)
    return frequency_hz[: count[0]], psd_per_hz[: count[0]]


def _noise_table(noise: Noise, detector: str) -> tuple[Array, Array]:
    if isinstance(noise, str):
        return noise_curve(noise)
    frequency_hz, psd_per_hz = curve(*noise, f"the noise of {detector}")
    return frequency_hz.copy(), psd_per_hz.copy()


class NetworkOptions(TypedDict):
    geocent_time_s: float
    """The GPS time of the merger, which is the segment's centre."""
    ra_rad: float
    dec_rad: float
    psi_rad: NotRequired[float]
    duration_s: NotRequired[float]
    sample_rate_hz: NotRequired[float]
    minimum_frequency_hz: NotRequired[float]
    maximum_frequency_hz: NotRequired[float]
    window: NotRequired[Literal["tukey", "none"]]
    """"none" is for strain that is periodic over the segment, as `inject` makes it."""
    roll_off_s: NotRequired[float]


@dataclass(frozen=True, eq=False)
class Injection:
    strain: Array
    """A row for each detector, over the segment."""
    waveform: ComplexArray
    """As it was injected, after scaling."""
    snr: float
    scale: float


class Network(Handle):
    """Detectors that watch one place in the sky for one segment. It never changes.

    A "waveform" is the complex h+ + i hx at each sample from the merger on.
    """

    def __init__(
        self,
        detectors: Sequence[str],
        *,
        noise: Mapping[str, Noise] | None = None,
        **options: Unpack[NetworkOptions],
    ) -> None:
        struct = _structs.new(lib.knell_network_options_init, options)
        super().__init__(lib.knell_network_free, lib.knell_network_create, struct)
        self.detectors = (detectors,) if isinstance(detectors, str) else tuple(detectors)
        tables = {name: _noise_table(stated, name) for name, stated in (noise or {}).items()}
        for name in tables:
            self._index_of(name)
        for name in self.detectors:
            frequency_hz, psd_per_hz = tables.get(name, (np.empty(0), np.empty(0)))
            table = span(frequency_hz)[0], *span(psd_per_hz)
            call(lib.knell_network_add_detector, self._pointer, to_c_text(name), *table)
        self._remake = partial(Network, self.detectors, noise=tables, **options)

        band = get(lib.knell_network_get_band, self._pointer)
        self.geocent_time_s: float = struct.geocent_time_s
        self.duration_s: float = struct.duration_s
        self.sample_rate_hz: float = struct.sample_rate_hz
        self.sample_count: int = band.sample_count
        self.bins = slice(band.first_bin, band.first_bin + band.bin_count)
        """The band, as a part of what numpy.fft.rfft gives for the segment."""

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def _index_of(self, detector: str) -> int:
        if detector not in self.detectors:
            known = ", ".join(self.detectors)
            raise InvalidInputError(f"the network has no {detector!r}; it has {known}")
        return self.detectors.index(detector)

    @property
    def frequency_hz(self) -> Array:
        """Of each bin of the band."""
        return np.arange(self.bins.start, self.bins.stop, dtype=np.float64) / self.duration_s

    def inner_product(self, detector: str, a: ArrayLike, b: ArrayLike) -> float:
        """(a|b) = 4 Re sum a b* / S df, of two spectra over the band."""
        first, second = _pair(a, b)
        arguments = self._index_of(detector), span(first)[0], *span(second)
        return float(get(lib.knell_network_get_inner_product, self._pointer, *arguments))

    def snr(self, waveform: ArrayLike) -> float:
        samples = complex_vector(waveform, "waveform")
        return float(get(lib.knell_network_get_snr, self._pointer, *span(samples)))

    def fitting_factor(self, a: ArrayLike, b: ArrayLike) -> float:
        """The overlap of two waveforms, not maximised over time or phase."""
        first, second = _pair(a, b)
        arguments = span(first)[0], *span(second)
        return float(get(lib.knell_network_get_fitting_factor, self._pointer, *arguments))

    def inject(
        self,
        waveform: ArrayLike,
        *,
        snr: float | None = None,
        scale: float = 1.0,
        add_noise: bool = True,
        seed: int = 1,
    ) -> Injection:
        """Simulates the strain from a waveform of half a segment. `snr` overrides `scale`."""
        settings = {"snr": snr, "scale": scale, "add_noise": add_noise, "seed": seed}
        injection = _structs.new(lib.knell_injection_init, settings)
        scaled = complex_vector(waveform, "waveform").copy()
        strain = np.empty((len(self.detectors), self.sample_count))
        call(lib.knell_network_inject, self._pointer, injection, *span(scaled), *span(strain))
        return Injection(strain, scaled, injection.snr, injection.scale)


def _pair(a: ArrayLike, b: ArrayLike) -> tuple[ComplexArray, ComplexArray]:
    first, second = complex_vector(a, "a"), complex_vector(b, "b")
    if len(first) != len(second):
        raise InvalidInputError(f"a has {len(first)} elements and b {len(second)}")
    return first, second
