"""BBHx's likelihoods of a black-hole reference case in Taiji, for mbhb_peer.py.

The orbit and noise come from the reference data's oracle, which must be on the module path.
"""

# mypy: disable-error-code="import-not-found, import-untyped, misc"

import json
import tomllib
from pathlib import Path
from typing import Any

import mbhb_oracle as oracle
import numpy as np
import numpy.typing as npt
from bbhx.likelihood import HeterodynedLikelihood, Likelihood
from bbhx.utils.constants import MTSUN_SI, PC_SI
from bbhx.waveformbuild import BBHWaveformFD
from lisatools.detector import Orbits
from lisatools.sensitivity import SensitivityMatrix

Array = npt.NDArray[np.float64]

TAIJI_ARM_M = 3e9
ORBIT_DAYS = 40
MODEL_END_MF = 0.2
# BBHx always sums over A, E and T. This much noise takes T, which the cases lack, out of the sum.
T_PSD_PER_HZ = 1e100


class TaijiOrbits(Orbits):
    """Taiji's orbit, in place of a file's, and laid out as BBHx 1.2.3's response reads it.

    That adds the centre's delay to the spacecraft's, so they are given relative to the centre. For
    the arm that faces spacecraft 1, 2 or 3, it reads the direction of link 12, 23 or 31.
    """

    filename = ""
    size_base = ORBIT_DAYS
    t_base = oracle.DAY * np.arange(ORBIT_DAYS)
    x_base = np.moveaxis(oracle.offsets(t_base, oracle.TAIJI), -1, 0) * oracle.C
    v_base = np.gradient(x_base, t_base, axis=0)
    arms = (x_base[:, [2, 0, 1]] - x_base[:, [1, 2, 0]]) / TAIJI_ARM_M
    n_base = np.concatenate([arms, -arms[:, ::-1]], axis=1)
    ltt_base = np.full((ORBIT_DAYS, 6), oracle.TAIJI.L)

    def _setup(self) -> None:
        """There is no file to read."""


class TaijiNoise(SensitivityMatrix):
    """The PSDs of A, E and T, in the form that the heterodyned likelihood asks for."""

    def __init__(self, frequencies: Array) -> None:
        self.update_frequency_arr(frequencies)

    def update_frequency_arr(self, frequencies: Array) -> None:
        self.psd = oracle.psd(frequencies)
        self.psd[2] = T_PSD_PER_HZ

    def __getitem__(self, channel: int) -> Any:
        return self.psd[channel]


class Case:
    """A case's data in the bins that the injected signal fills, which spares BBHx the others.

    Points are rows, in knell's order and units. Each likelihood gives (d|h) - (h|h)/2.
    """

    def __init__(self, folder: Path) -> None:
        case = tomllib.loads((folder / "case.toml").read_text())
        injection = json.loads((folder / "reference.json").read_text())["injection"]
        self.truth = np.array(list(injection.values()))
        self.reference_time_s = case["source"]["reference_time"]
        start_time_s = case["data"]["start_time"]

        frequencies, *parts = np.loadtxt(folder / "data.txt").T
        times_s = self.reference_time_s + self.truth[4] + oracle.carrier(frequencies, self.truth)[1]
        mf = frequencies * sum(oracle.masses(*self.truth[:2])) * MTSUN_SI
        kept = (times_s >= start_time_s) & (mf <= MODEL_END_MF)
        self.frequencies = frequencies[kept]
        a, e = parts[0] + 1j * parts[1], parts[2] + 1j * parts[3]
        self.data = np.array([a[kept], e[kept], np.zeros(kept.sum())])

        # The spline's nodes span these bins alone, with a margin for the posterior's other masses.
        span = {"mf_min": 0.98 * mf[kept][0], "mf_max": 1.02 * MODEL_END_MF}
        self.waveform = BBHWaveformFD(
            amp_phase_kwargs={"run_phenomd": True, "initial_t_val": start_time_s, **span},
            response_kwargs={"orbits": TaijiOrbits("", TAIJI_ARM_M, force_backend="cpu")},
            force_backend="cpu",
        )

    def arguments(self, points: Array) -> Array:
        chirp_mass, ratio, chi_1, chi_2, time_s, phase, distance_mpc, *angles = points.T
        theta_jn, latitude, longitude, psi = angles
        source = *oracle.masses(chirp_mass, ratio), chi_1, chi_2, distance_mpc * 1e6 * PC_SI
        unused_reference_frequency = 0 * phase
        view = theta_jn, longitude, latitude, psi, self.reference_time_s + time_s
        return np.array([*source, phase, unused_reference_frequency, *view])

    def full(self, nodes: int) -> Any:
        """Sums over every bin. The waveform is a spline through `nodes` frequencies."""
        psd = TaijiNoise(self.frequencies).psd
        full = Likelihood(self.waveform, self.frequencies, self.data, psd, force_backend="cpu")
        return lambda points: full.get_ll(self.arguments(points), length=nodes) + full.d_d / 2

    def heterodyned(self, nodes: int) -> Any:
        fast = HeterodynedLikelihood(
            self.waveform,
            self.frequencies,
            self.data,
            self.arguments(self.truth),
            nodes,
            template_gen_kwargs={},
            reference_gen_kwargs={},
            sens_mat=TaijiNoise(self.frequencies),
            force_backend="cpu",
        )
        return lambda points: fast.get_ll(self.arguments(points)) + fast.reference_d_d / 2
