"""Black holes, against LALSimulation and the reference data's NumPy response and posteriors."""

import dataclasses
import importlib.util
import json
import sys

import lal
import lalsimulation
import libknell
import numpy as np
import pytest
from support import DAY, MBHB_NAMES, check_reference_points, fit, knell, loglike, run, write_points

CASES = ["table4", "light", "faint", "loud"]
PAPER_GRID = np.arange(9, 2881) / DAY
PRIOR_BOX = np.array(
    [
        [1e5, 0.1, -1, -1, -864, 0, 6e3, 0, -np.pi / 2, 0, 0],
        [1e6, 1, 1, 1, 864, 2 * np.pi, 1e5, np.pi, np.pi / 2, 2 * np.pi, np.pi],
    ]
)


@pytest.fixture(scope="session")
def oracle(shared):
    spec = importlib.util.spec_from_file_location("oracle", shared / "tools/mbhb_oracle.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def prior_points(count):
    return np.random.default_rng(1).uniform(*PRIOR_BOX, (count, len(MBHB_NAMES)))


def absolute(point, reference_time):
    return point + reference_time * (np.array(MBHB_NAMES) == "coalescence_time")


def lal_strain(point, frequencies, reference_frequency):
    chirp_mass, ratio, chi_1, chi_2 = point[:4]
    mass_1 = chirp_mass * (1 + ratio) ** 0.2 / ratio**0.6 * lal.MSUN_SI
    sequence = lal.CreateREAL8Vector(len(frequencies))
    sequence.data = frequencies
    source = mass_1, ratio * mass_1, chi_1, chi_2, point[6] * 1e6 * lal.PC_SI
    return lalsimulation.SimIMRPhenomDFrequencySequence(
        sequence, 0, reference_frequency, *source, None, lalsimulation.NoNRT_V
    ).data.data


def test_the_waveform_is_lalsimulations_over_the_prior():
    weight = 1 / libknell.psd(libknell.observatory(), PAPER_GRID)[0]
    # The response: the TDI factor, and one power of frequency.
    weight *= (PAPER_GRID * np.sin(2 * np.pi * PAPER_GRID * 3e9 / lal.C_SI)) ** 2
    for point in prior_points(300):
        amplitude, phase, _, peak = libknell.waveform(point, PAPER_GRID)
        kept = amplitude > 0
        f, root_weight = PAPER_GRID[kept], np.sqrt(weight[kept])
        ours = (amplitude * np.exp(-1j * phase))[kept] * root_weight
        theirs = lal_strain(point, f, peak) * root_weight
        # LALSimulation has another origin of time. Both phases vanish at the peak frequency.
        beside_peak = lal_strain(point, peak * np.array([1 - 1e-6, 1 + 1e-6]), peak)
        slope = np.angle(beside_peak[1] / beside_peak[0]) / (2e-6 * peak)
        theirs *= np.exp(-1j * slope * (f - peak))
        norms = np.linalg.norm(ours), np.linalg.norm(theirs)
        assert 1 - np.vdot(ours, theirs).real / np.prod(norms) < 1e-10
        assert norms[0] == pytest.approx(norms[1], rel=1e-7)


@pytest.mark.parametrize("mission", ["taiji", "lisa", "tianqin"])
@pytest.mark.parametrize(("generation", "geometry"), [(1, "barycentre"), (2, "arrival")])
def test_the_response_and_noise_are_the_oracles(oracle, mission, generation, geometry):
    reference_time, origin = 200 * DAY, 199 * DAY
    detector = dataclasses.replace(getattr(oracle, mission.upper()), kappa=0.7, lam0=2.1)
    ours = libknell.observatory(
        mission=mission.encode(),
        orbit_phase_rad=detector.kappa,
        rotation_phase_rad=detector.lam0,
        tdi_generation=generation,
        geometry=libknell.GEOMETRIES[geometry],
        reference_time_s=reference_time,
    )
    noise = oracle.psd(PAPER_GRID, detector, generation)
    assert libknell.psd(ours, PAPER_GRID) == pytest.approx(noise[1:], rel=1e-9, abs=0)
    for point in prior_points(10):
        theta = absolute(point, reference_time)
        expected = oracle.tdi(
            PAPER_GRID, theta, detector, generation, origin, delayed=geometry == "arrival"
        )
        found = oracle.aet(*libknell.michelson(ours, point, origin, PAPER_GRID))
        # The oracle's t(f) is a finite difference, which the bins of the last day can bear.
        recent = oracle.carrier(PAPER_GRID, theta)[1] > -DAY
        whitened = recent / np.sqrt(noise[0])
        error = np.linalg.norm((found - expected) * whitened) / np.linalg.norm(expected * whitened)
        assert error < 1e-5


@pytest.mark.parametrize("name", CASES)
def test_loglike_is_the_oracles(shared, name):
    check_reference_points(shared / "mbhb/cases" / name)


@pytest.mark.parametrize("name", CASES)
def test_a_blind_fit_agrees_with_the_reference(shared, oracle, tmp_path, name):
    case, path = shared / "mbhb/cases" / name, tmp_path / "result.json"
    knell("fit", case / "case.toml", "--out", path)
    run(sys.executable, shared / "tools/check_case.py", case, path)
    result, reference = (json.loads(file.read_text()) for file in (path, case / "reference.json"))
    ours, draws = result["meta_data"]["knell"], result["posterior"]["content"]
    # The faint source's reference posterior is densest at the far edge of the distance prior.
    assert len(ours["advisories"]) == (name == "faint")
    assert all("upper edge of the prior of luminosity_distance" in a for a in ours["advisories"])
    assert ours["snr"] == pytest.approx(reference["snr"], abs=4)

    reference_time = ours["case"]["source"]["reference_time"]
    injected = np.array([reference["injection"][name] for name in MBHB_NAMES])
    injected_latitude = oracle.to_detector(absolute(injected, reference_time))[8]
    same_side = np.mean(np.array(draws["detector_latitude"]) * injected_latitude > 0)
    assert same_side == pytest.approx(reference["injected_mode_weight"], abs=0.04)

    first = absolute(np.array([draws[name][0] for name in MBHB_NAMES]), reference_time)
    found = [draws[f"detector_{name}"][0] for name in ("time", "latitude", "longitude", "psi")]
    expected = absolute(oracle.to_detector(first), -reference_time)[[4, 8, 9, 10]]
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("chirp_mass", [1e5, 1e6])
def test_a_slice_of_a_long_series_leaves_no_residual(oracle, tmp_path, chirp_mass):
    """The series lasts 32 days, and its signal fades in smoothly from 24 to 12 days out."""
    step, count, reference_time = 2.5, 32 * 34560, 30 * DAY
    theta = np.array([chirp_mass, *oracle.TABLE4[1:]])
    f = np.fft.rfftfreq(count, step)
    lead = oracle.newtonian_time(np.maximum(f, f[1]), chirp_mass)
    fade = np.sin(np.pi / 2 * np.clip(2 - lead / (12 * DAY), 0, 1)) ** 2
    spectrum = np.zeros((2, len(f)), complex)
    spectrum[:, fade > 0] = oracle.tdi(f[fade > 0], theta, delayed=True)[:2] * fade[fade > 0]
    series = np.vstack([np.arange(count) * step, np.fft.irfft(spectrum, count) / step])
    nearby = abs(series[0] - reference_time) < DAY
    np.savetxt(tmp_path / "data.txt", series[:, nearby].T, header="time A E")
    (tmp_path / "case.toml").write_text(
        f'model = "mbhb"\n[source]\nreference_time = {reference_time}\n'
        '[data]\ndetector = "taiji"\ntime_series = "data.txt"\n'
    )

    point = dict(zip(MBHB_NAMES, absolute(theta, -reference_time), strict=True))
    [at_truth] = loglike(tmp_path, write_points(tmp_path / "points.txt", point))
    data_power = -2 * fit(tmp_path)["log_noise_evidence"]
    assert data_power > 300**2
    assert data_power - 2 * at_truth < 1


def test_another_groups_data_give_their_published_masses_and_spins(shared, tmp_path):
    """Triangle-BBH's example, whose numerical orbit these two phases approximate."""
    (tmp_path / "case.toml").write_text(f"""
        model = "mbhb"
        [source]
        reference_time = {64 * DAY}
        [prior]
        chirp_mass = {{ minimum = 1e5, maximum = 1e7 }}
        [data]
        detector = "taiji"
        tdi_generation = 2
        spectrum = "{shared / "mbhb/third_party/triangle_bbh_data.txt"}"
        start_time = {60 * DAY}
        time_origin = 0
        orbit_phase = {np.radians(79.81)}
        rotation_phase = {np.radians(260.3)}
        """)
    draws = fit(tmp_path)["posterior"]["content"]
    published = {
        "chirp_mass": (1_000_279, 460),
        "mass_ratio": (0.4717, 0.0051),
        "chi_1": (-0.218, 0.040),
        "chi_2": (0.779, 0.082),
    }
    for name, (mean, sigma) in published.items():
        assert np.mean(draws[name]) == pytest.approx(mean, abs=0.3 * sigma), name
