"""Cases that are well formed, but whose data do not suit the model or the noise curves."""

import numpy as np
import pytest
from support import QUICK, append, edit, fit, knell, refusal

PEAK = "--oscillators", "peak"
SLOW_DATA = "--sample-rate", 8192, "--maximum-frequency", 4000


def simulate(folder, *arguments):
    knell("simulate", "--out", folder, "--detectors", "H1", *arguments)
    append(folder / "case.toml", QUICK)
    return folder / "case.toml"


def advisories(folder):
    return fit(folder)["meta_data"]["knell"]["advisories"]


def fit_refusal(case):
    message = refusal("fit", case, "--out", case.parent / "result.json")
    assert not (case.parent / "result.json").exists()
    return message


def test_an_oscillator_has_no_alias_above_the_nyquist_frequency(tmp_path):
    # At 8192 Hz, one detector cannot tell 3600 Hz from 4592 Hz, which the preset would allow.
    loud = "f_high=3600,log10_amplitude_high=-20.3"
    simulate(tmp_path, *SLOW_DATA, "--oscillators", "high", "--set", loud, "--snr", 25)
    result = fit(tmp_path)
    assert np.abs(np.array(result["posterior"]["content"]["f_high"]) - 3600).max() < 300
    assert "maximum=4096" in result["priors"]["f_high"]


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        ("{minimum = 2000, maximum = 5000}", "prior.f_peak reaches 5000 Hz"),
        ("{mean = 3000, sigma = 500}", "prior.f_peak reaches 5500 Hz"),
    ],
)
def test_a_stated_prior_above_the_nyquist_frequency_is_refused(tmp_path, prior, words):
    case = simulate(tmp_path, *SLOW_DATA, *PEAK)
    edit(case, "[data]", f"[prior]\nf_peak = {prior}\n[data]")
    assert words in fit_refusal(case)


def test_an_oscillator_wholly_above_the_nyquist_frequency_is_refused(tmp_path):
    case = simulate(tmp_path, "--sample-rate", 4096, "--maximum-frequency", 2000, *PEAK,
                    "--set", "f_peak=1900")  # fmt: skip
    assert "f_peak is expected above the data's Nyquist frequency of 2048" in fit_refusal(case)


def with_noise_above_its_curve(folder, factor):
    (folder / "true.txt").write_text(f"10 {factor}e-46\n6000 {factor}e-46\n")
    (folder / "stated.txt").write_text("10 1e-46\n6000 1e-46\n")
    case = simulate(folder / "event", *PEAK, "--snr", 15, "--psd-file", folder / "true.txt")
    [line] = [line for line in case.read_text().splitlines() if "psd_file" in line]
    edit(case, line, 'psd_file = "../stated.txt"')
    return case


def test_noise_far_above_its_curve_does_not_pass_for_a_signal(tmp_path):
    message = fit_refusal(with_noise_above_its_curve(tmp_path, 9))
    assert float(message.split("the data have ")[1].split()[0]) == pytest.approx(9, rel=0.15)
    assert "psd_file" in message


def test_noise_somewhat_above_its_curve_is_reported(tmp_path):
    [advisory] = advisories(with_noise_above_its_curve(tmp_path, 1.5).parent)
    assert "the curves are too low" in advisory


def test_a_loud_signal_that_the_model_misses_in_part_is_fitted(tmp_path):
    case = simulate(tmp_path, "--oscillators", "peak,spiral", "--snr", 150)
    edit(case, '["peak", "spiral"]', '["peak"]')
    [advisory] = advisories(tmp_path)
    assert "the model misses part of the signal" in advisory


def test_a_segment_that_ends_before_the_merger_arrives_is_refused(tmp_path):
    case = simulate(tmp_path, *PEAK, "--duration", 0.03125)
    edit(case, 'window = "none"', "")
    assert "the merger reaches H1 at +18.8 ms" in fit_refusal(case)


@pytest.mark.parametrize(("duration", "count"), [(0.125, 1), (0.5, 0)])
def test_a_signal_that_outlasts_the_segment_is_reported(tmp_path, duration, count):
    lasting = "log10_damping_time_peak=-1.5"
    case = simulate(tmp_path, *PEAK, "--set", lasting, "--snr", 40, "--duration", 0.5)
    edit(case, 'window = "none"', "")
    edit(case, "duration = 0.5", f"duration = {duration}")
    assert ["raise data.duration" in line for line in advisories(tmp_path)] == [True] * count


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        ("f_peak = {minimum = 2.5, maximum = 3}", "prior.f_peak reaches only 3; expected Hz"),
        ("log10_amplitude_peak = {minimum = 1e-24, maximum = 1e-19}", "the logarithm of a strain"),
    ],
)
def test_a_prior_in_the_wrong_units_is_refused(event, prior, words):
    edit(event / "case.toml", "[data]", f"[prior]\n{prior}\n[data]")
    assert words in fit_refusal(event / "case.toml")


@pytest.mark.parametrize("oscillators", ["peak", "peak,high"])
def test_a_peak_beyond_its_prior_is_reported(tmp_path, oscillators):
    # Alone, f_peak is pressed against its bound of 3142 Hz. Otherwise `high` takes its place.
    simulate(tmp_path, "--oscillators", oscillators, "--set", "f_peak=3250", "--snr", 20)
    assert "spectral_peak is outside the prior of f_peak" in advisories(tmp_path)[-1]


def test_one_strain_file_cannot_serve_two_detectors(tmp_path):
    case = simulate(tmp_path, *PEAK, "--snr", 10)
    edit(case, "[[detector]]", '[[detector]]\nname = "L1"\nstrain = "./H1.txt"\n\n[[detector]]')
    assert "another detector's strain" in fit_refusal(case)


def test_a_duration_between_samples_gets_the_nearest_that_works(tmp_path):
    assert "0.0999755859375 s" in refusal("simulate", "--out", tmp_path, "--duration", 0.1)
