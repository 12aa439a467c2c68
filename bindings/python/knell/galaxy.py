"""The Galactic foreground: the summed signal of white-dwarf binaries too faint to resolve."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from knell import _structs
from knell._arrays import Array, ComplexArray, Points, as_points, channels, span
from knell._calls import Handle, Path, call, get, to_c_text
from knell._capi import lib
from knell.pool import Pool, pointer_to
from knell.space import Layout, Observatory, to_c_layout, to_c_observatory

PARAMETER_NAMES = (
    *("Amplitude", "Frequency", "FrequencyDerivative", "EclipticLatitude", "EclipticLongitude"),
    *("Inclination", "Polarization", "InitialPhase"),
)
SIZE: int = lib.KNELL_GALAXY_SIZE
"""At which a drawn population is the Galaxy above 0.1 mHz."""


def draw(count: int, *, seed: int = 1, first: int = 0, pool: Pool | None = None) -> Array:
    """Members `first`, `first + 1`, ... of the double white dwarfs that a seed stands for."""
    binaries = np.empty((count, len(PARAMETER_NAMES)))
    call(lib.knell_galaxy_draw, seed, first, *span(binaries), pointer_to(pool))
    return binaries


def snr(observatory: Observatory, binaries: Points, mission_years: float = 1.0) -> Array:
    """Of each binary, in A and E, over a mission that starts at time 0."""
    rows = as_points(binaries, PARAMETER_NAMES)
    values = np.empty(rows.shape[:-1])
    mission = to_c_observatory(observatory), mission_years
    call(lib.knell_galaxy_get_snr, *mission, *span(rows), *span(values))
    return values[()]


class ForegroundOptions(TypedDict, total=False):
    start_time_s: float
    duration_s: float
    mission_years: float
    snr_threshold: float
    """Louder binaries are left out."""


@dataclass(frozen=True)
class Info:
    binary_count: int
    resolved_count: int
    """Those that were left out."""
    highest_frequency_hz: float


class Foreground(Handle):
    """Sums the batches of `binaries`, a catalogue file, and the first members of a population."""

    def __init__(
        self,
        observatory: Observatory,
        binaries: Iterable[Points] = (),
        *,
        catalogue: Path | None = None,
        population_size: int = 0,
        seed: int = 1,
        pool: Pool | None = None,
        **options: Unpack[ForegroundOptions],
    ) -> None:
        self._observatory = to_c_observatory(observatory)
        stated = _structs.new(lib.knell_foreground_options_init, options)
        create = lib.knell_foreground_create
        super().__init__(lib.knell_foreground_free, create, self._observatory, stated)
        threads = pointer_to(pool)
        for batch in binaries:
            rows = as_points(batch, PARAMETER_NAMES)
            call(lib.knell_foreground_add_binaries, self._pointer, *span(rows), threads)
        if catalogue is not None:
            call(lib.knell_foreground_add_file, self._pointer, to_c_text(catalogue), threads)
        if population_size != 0:
            call(lib.knell_foreground_add_population, self._pointer, seed, population_size, threads)
        call(lib.knell_foreground_finish, self._pointer, threads)
        self.info = _structs.to_record(Info, get(lib.knell_foreground_get_info, self._pointer))

    def added_to(self, data: ArrayLike, **layout: Unpack[Layout]) -> Array | ComplexArray:
        """A copy of TDI data, as mbhb.Likelihood takes them, with the foreground."""
        rows = channels(data, "data")
        struct = to_c_layout(layout, np.iscomplexobj(rows), len(rows))
        call(lib.knell_foreground_inject, self._pointer, self._observatory, struct, *span(rows))
        return rows
