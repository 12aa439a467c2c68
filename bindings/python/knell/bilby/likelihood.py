"""knell's likelihoods, for any of bilby's samplers."""

from collections.abc import Mapping, Sequence
from typing import Any

import bilby
import numpy as np

from knell import ground, likelihood, postmerger
from knell.errors import InvalidInputError

# Gives no weight to the bins that an interferometer masks.
_MASKED_PSD_PER_HZ = 1e100
# Far above the rounding of the tabulated sites, and far below the effect of another site.
_PATTERN_TOLERANCE = 1e-3
_DELAY_TOLERANCE_S = 1e-6


class Likelihood(bilby.core.likelihood.Likelihood):  # type: ignore[misc]
    """A post-merger or black-hole likelihood of knell, which stays in `model`."""

    def __init__(self, model: likelihood.Likelihood) -> None:
        super().__init__()
        self.model = model
        # bilby reuses an old result unless these differ.
        self.meta_data = {"log_noise_evidence": model.log_noise_evidence}

    def log_likelihood_ratio(self, parameters: Mapping[str, float] | None = None) -> float:
        return float(self.model(self.parameters if parameters is None else parameters))

    def noise_log_likelihood(self) -> float:
        return self.model.log_noise_evidence

    def log_likelihood(self, parameters: Mapping[str, float] | None = None) -> float:
        return self.log_likelihood_ratio(parameters) + self.noise_log_likelihood()


class PostmergerLikelihood(Likelihood):
    """The post-merger likelihood of an InterferometerList's data, noise and frequency masks.

    `geocent_time` is the GPS time of the merger, and the angles are in radians.
    """

    def __init__(
        self,
        interferometers: Sequence[Any],
        *,
        geocent_time: float,
        ra: float,
        dec: float,
        psi: float = 0.0,
        oscillators: Sequence[postmerger.Oscillator] = postmerger.OSCILLATORS,
    ) -> None:
        first = _first_of_consistent(interferometers)
        for one in interferometers:
            _check_response(one, ra, dec, psi, geocent_time)
        unmasked = np.flatnonzero(np.any([one.frequency_mask for one in interferometers], axis=0))
        if len(unmasked) == 0:
            raise InvalidInputError("the interferometers' masks leave no frequency")
        frequency_hz = np.arange(len(first.frequency_array)) / first.duration
        network = ground.Network(
            [one.name for one in interferometers],
            noise={one.name: (frequency_hz[1:], _masked_psd(one)[1:]) for one in interferometers},
            geocent_time_s=geocent_time,
            ra_rad=ra,
            dec_rad=dec,
            psi_rad=psi,
            duration_s=first.duration,
            sample_rate_hz=first.sampling_frequency,
            minimum_frequency_hz=frequency_hz[unmasked[0]],
            maximum_frequency_hz=min(frequency_hz[unmasked[-1]], first.sampling_frequency / 2),
        )
        spectra = [one.frequency_domain_strain[network.bins] for one in interferometers]
        starts_s = [one.start_time for one in interferometers]
        super().__init__(
            postmerger.Likelihood(
                network, np.array(spectra, dtype=complex), oscillators, start_time_s=starts_s
            )
        )
        self.meta_data |= {"geocent_time": geocent_time, "ra": ra, "dec": dec, "psi": psi}


def _first_of_consistent(interferometers: Sequence[Any]) -> Any:
    grids = {(one.duration, one.sampling_frequency) for one in interferometers}
    if len(grids) != 1 or None in next(iter(grids)):
        raise InvalidInputError(
            f"the interferometers' durations and sampling frequencies are {grids}; "
            "expected at least one interferometer, and data on the same grid in all"
        )
    return interferometers[0]


def _masked_psd(interferometer: Any) -> Any:
    psd = interferometer.power_spectral_density_array
    return np.where(interferometer.frequency_mask & ~np.isposinf(psd), psd, _MASKED_PSD_PER_HZ)


def _check_response(interferometer: Any, ra: float, dec: float, psi: float, time: float) -> None:
    """knell knows a detector by its name, so one that was moved or recalibrated is refused."""
    name = interferometer.name
    if type(interferometer.calibration_model) is not bilby.gw.detector.Recalibrate:
        raise InvalidInputError(f"{name} has a calibration model, which knell does not apply")
    ours = ground.response(name, ra, dec, psi, time)
    f_plus, f_cross = (
        interferometer.antenna_response(ra, dec, time, psi, mode) for mode in ("plus", "cross")
    )
    delay_s = interferometer.time_delay_from_geocenter(ra, dec, time)
    if (
        max(abs(f_plus - ours.f_plus), abs(f_cross - ours.f_cross)) > _PATTERN_TOLERANCE
        or abs(delay_s - ours.delay_s) > _DELAY_TOLERANCE_S
    ):
        raise InvalidInputError(
            f"{name} is not placed as knell's {name} is: it has "
            f"{ground.Response(f_plus, f_cross, delay_s)}, and knell's has {ours}"
        )
