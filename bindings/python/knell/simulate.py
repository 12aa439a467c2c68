"""Simulated case folders, as `knell simulate` writes them. Each function returns a report."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, Unpack

from knell import _structs
from knell._calls import CData, Path, call, from_c_text, to_c_text
from knell._capi import ffi, lib
from knell.postmerger import Binary, Oscillator
from knell.space import Layout, Observatory, to_c_layout, to_c_observatory


class _Options(TypedDict, total=False):
    parameters: Mapping[str, float]
    snr: float
    psd_path: Path
    asd_path: Path
    add_noise: bool
    seed: int
    overwrite: bool


class PostmergerOptions(_Options, total=False):
    waveform_path: Path
    waveform_format: Literal["auto", "polarisations", "quadrupole", "core-text", "core-hdf5"]
    total_mass_msun: float
    oscillators: Sequence[Oscillator]
    distance_mpc: float
    detectors: Sequence[str]
    noise: Sequence[str]
    geocent_time_s: float
    ra_rad: float
    dec_rad: float
    psi_rad: float
    duration_s: float
    sample_rate_hz: float
    minimum_frequency_hz: float
    maximum_frequency_hz: float


class MbhbOptions(_Options, total=False):
    draw: bool
    """Takes the parameters that are not given from the prior."""
    foreground: Literal["population"] | Path
    """A drawn Galaxy or a catalogue, in place of Gaussian confusion noise."""
    population_size: int


def _as_field(value: Any) -> Any:
    if isinstance(value, Mapping):
        return ",".join(f"{name}={float(number)!r}" for name, number in value.items())
    return ",".join(value) if isinstance(value, list | tuple) else value


def _to_c_options(initialise: Callable[..., int], options: Mapping[str, Any]) -> CData:
    return _structs.new(initialise, {name: _as_field(value) for name, value in options.items()})


def _write(function: Callable[..., int], folder: Path, *structs: CData) -> str:
    report = ffi.new("char[]", lib.KNELL_MESSAGE_SIZE)
    call(function, *structs, to_c_text(folder), report, len(report))
    return from_c_text(report)


def postmerger(
    folder: Path, binary: Binary | None = None, **options: Unpack[PostmergerOptions]
) -> str:
    return _write(
        lib.knell_simulation_write,
        folder,
        _to_c_options(lib.knell_simulation_options_init, options),
        _structs.new(lib.knell_binary_init, binary or {}),
    )


def mbhb(
    folder: Path,
    observatory: Observatory | None = None,
    layout: Layout | None = None,
    *,
    time_series: bool = False,
    **options: Unpack[MbhbOptions],
) -> str:
    observatory = observatory or Observatory()
    if observatory.reference_time_s is None:
        observatory = dataclasses.replace(observatory, reference_time_s=math.nan)
    return _write(
        lib.knell_mbhb_simulation_write,
        folder,
        _to_c_options(lib.knell_mbhb_simulation_options_init, options),
        to_c_observatory(observatory),
        to_c_layout(layout or {}, is_spectrum=not time_series),
    )
