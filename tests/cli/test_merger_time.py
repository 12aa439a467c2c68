"""A merger whose time is not known exactly."""

import numpy as np
import pytest
from support import QUICK, draws_of, edit, fit, knell, loglike, refusal, write_points

RATE = 16384


def with_prior(folder, prior):
    edit(folder / "case.toml", "[data]", f"[prior]\n{prior}\n[data]")


def delay(folder, samples):
    """Makes the merger later, in a segment that is periodic."""
    for path in folder.glob("[HLV]1.txt"):
        table = np.loadtxt(path)
        table[:, 1] = np.roll(table[:, 1], samples)
        np.savetxt(path, table, fmt=["%.9f", "%.17g"])


@pytest.mark.parametrize("samples", [-100, 131])
def test_a_merger_milliseconds_away_is_found(event, samples):
    exact = fit(event)
    delay(event, samples)
    edit(event / "case.toml", "ra =", "geocent_time_error = 0.01\nra =")
    result = fit(event)
    times = draws_of(result)["merger_time"]
    assert abs(np.median(times) - samples / RATE) < 3 * times.std() < 1e-3
    assert "TruncatedGaussian(mu=0, sigma=0.01" in result["priors"]["merger_time"]
    # The price is the prior's volume, of which the posterior has about a hundredth.
    assert 2 < exact["log_bayes_factor"] - result["log_bayes_factor"] < 7

    points = write_points(event / "draws.txt", result["posterior"]["content"])
    assert (loglike(event, points) == draws_of(result)["log_likelihood"]).all()

    curves = result["meta_data"]["knell"]["reconstruction"]
    assert curves["time"][0] <= min(times.min(), 0) < curves["time"][1]
    median = np.array(curves["h_plus"]["median"]) + 1j * np.array(curves["h_cross"]["median"])
    time, plus, cross = np.loadtxt(event / "signal.txt", unpack=True)
    signal = np.interp(curves["time"], time + samples / RATE, plus + 1j * cross, left=0)
    assert np.vdot(signal, median).real > 0.97 * np.linalg.norm(signal) * np.linalg.norm(median)


def test_the_evidence_is_the_mean_of_those_at_fixed_times(tmp_path):
    knell("simulate", "--out", tmp_path, "--snr", 8, "--oscillators", "peak", "--duration", 0.03125)
    case = tmp_path / "case.toml"
    text = case.read_text() + QUICK

    def fit_with(prior):
        case.write_text(text)
        with_prior(tmp_path, f"merger_time = {prior}")
        return fit(tmp_path)

    times = -3e-4 + 6e-4 * (np.arange(20) + 0.5) / 20
    evidences = np.exp([fit_with(time)["log_bayes_factor"] for time in times])
    result = fit_with("{minimum = -3e-4, maximum = 3e-4}")
    assert result["log_bayes_factor"] == pytest.approx(np.log(evidences.mean()), abs=0.1)
    mean = np.average(times, weights=evidences)
    assert draws_of(result)["merger_time"].mean() == pytest.approx(mean, abs=1.5e-5)


def test_a_signal_is_compared_on_the_cases_clock(event):
    with_prior(event, "merger_time = {minimum = -0.01, maximum = 0.01}")
    notes = fit(event, "--signal", event / "signal.txt")["meta_data"]["knell"]
    assert notes["reconstruction"]["time"][0] < 0
    assert notes["fitting_factor"] > 0.98
    assert notes["advisories"] == []


def test_a_merger_beyond_its_prior_is_reported(event):
    with_prior(event, "merger_time = {minimum = 0.001, maximum = 0.02}")
    assert "pressed against the end of its prior at 1 ms" in str(fit(event)["meta_data"])


@pytest.mark.parametrize(
    ("source", "prior", "words"),
    [
        ("", "merger_time = {minimum = -0.01, maximum = 0.03}", "prior.merger_time: the merger"),
        ("", "merger_time = {mean = 0, sigma = 0.005}", "covers -25 to 25 ms"),
        ("geocent_time_error = 2", "", "source.geocent_time_error: the merger time's prior"),
        ("geocent_time_error = -0.001", "", "expected a standard deviation in seconds"),
        ("geocent_time_error = 0.001", "merger_time = 0", "give only one"),
        ("", "geocent_time = {minimum = 1e9, maximum = 2e9}", "expected merger_time, in seconds"),
    ],
)
def test_an_impossible_prior_is_refused(event, source, prior, words):
    case = event / "case.toml"
    # This taper starts 42.5 ms after geocent_time, and the merger takes 19 ms to reach H1.
    edit(case, 'window = "none"', "roll_off = 0.02")
    edit(case, "ra =", f"{source}\nra =")
    with_prior(event, prior)
    assert words in refusal("fit", case, "--out", event / "result.json")
