"""The curves that a result keeps for its figures, against NumPy."""

import tomllib

import lal
import numpy as np
import pytest
from support import QUICK, append, fit, knell

RATE_HZ, SAMPLE_COUNT, SNR = 16384, 2048, 60


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curves")
    knell("simulate", "--out", folder, "--snr", SNR, "--oscillators", "peak,spiral")
    append(folder / "case.toml", QUICK)
    return folder


@pytest.fixture(scope="module")
def result(folder):
    return fit(folder, "--signal", folder / "signal.txt")


@pytest.fixture
def ours(result):
    return result["meta_data"]["knell"]


def modulus(ours, series):
    bins = np.array(ours["reconstruction"]["frequency"]) * SAMPLE_COUNT / RATE_HZ
    return abs(np.fft.rfft(series, SAMPLE_COUNT))[bins.astype(int)] / RATE_HZ


def amplitude(ours, h_plus, h_cross):
    return np.hypot(modulus(ours, h_plus), modulus(ours, h_cross)) / np.sqrt(2)


def power(curve, psd):
    return 4 * np.sum(np.square(curve) / psd) * RATE_HZ / SAMPLE_COUNT


def test_the_signal_is_the_files(folder, ours):
    _, h_plus, h_cross = np.loadtxt(folder / "signal.txt").T
    signal = ours["signal"]
    np.testing.assert_array_equal([signal["h_plus"], signal["h_cross"]], [h_plus, h_cross])
    np.testing.assert_allclose(signal["amplitude"], amplitude(ours, h_plus, h_cross), rtol=1e-9)
    assert signal["snr"] == pytest.approx(SNR)


def test_the_noise_curves_give_the_snr(ours):
    signal, curves = ours["signal"], ours["reconstruction"]
    seen = [(signal["detectors"][name], one) for name, one in curves["detectors"].items()]
    assert sum(power(true, one["psd"]) for true, one in seen) == pytest.approx(SNR**2)
    assert sum(power(one["median"], one["psd"]) for _, one in seen) == pytest.approx(SNR**2, 0.1)


def test_the_networks_noise_weighs_each_detector_by_its_antenna_patterns(ours):
    source, curves = ours["case"]["source"], ours["reconstruction"]
    angles = source["ra"], source["dec"], 0, lal.GreenwichMeanSiderealTime(source["geocent_time"])
    total = 0
    for name, one in curves["detectors"].items():
        patterns = lal.ComputeDetAMResponse(lal.cached_detector_by_prefix[name].response, *angles)
        total += np.sum(np.square(patterns)) / np.array(one["psd"])
    np.testing.assert_allclose(curves["network_psd"], 1 / total, rtol=1e-4)


def test_the_data_are_the_files(folder, ours):
    for name, one in ours["reconstruction"]["detectors"].items():
        strain = np.loadtxt(folder / f"{name}.txt")[:, 1]
        np.testing.assert_allclose(one["data"], modulus(ours, strain), rtol=1e-6)


def test_each_oscillators_band_holds_the_true_one(folder, ours):
    truth = tomllib.loads((folder / "truth.toml").read_text())["parameters"]
    bands, t = ours["reconstruction"]["oscillators"], np.array(ours["reconstruction"]["time"])
    assert set(bands) == {"peak", "spiral"}
    for name, band in bands.items():
        fields = "log10_amplitude", "log10_damping_time", "f", "alpha", "phase"
        log_a, log_tau, f, alpha, phase = (truth[f"{field}_{name}"] for field in fields)
        angle = 2 * np.pi * f * t * (1 + alpha * t) + phase
        h = 10**log_a * np.exp(-t / 10**log_tau + 1j * angle)
        error = abs(band["median"] - amplitude(ours, h.real, h.imag))
        assert (error < 1.5 * np.subtract(band["upper"], band["lower"])).all()
        assert error.max() < 0.3 * max(band["median"])


def test_the_trace_leads_from_the_prior_to_the_posterior(result, ours):
    trace = ours["diagnostics"]["trace"]
    assert trace["likelihood_calls"][-1] == result["num_likelihood_evaluations"]
    assert trace["effective_draws"][-1] == ours["effective_sample_size"]
    assert sorted(trace["inverse_temperature"]) == trace["inverse_temperature"]
    assert trace["inverse_temperature"][0] < 0.1
    assert trace["inverse_temperature"][-1] == 1
    last = [trace["log_likelihood"][level][-1] for level in ("lower", "median", "upper")]
    assert last == pytest.approx(ours["quantiles"]["log_likelihood"], abs=2)
