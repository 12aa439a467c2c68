"""The evidence for subsets and counts of oscillators."""

import json
import math
import signal
import subprocess

import h5py
import pytest
from support import KNELL, QUICK, append, edit, fit, knell, refusal, without_timing

NAMES = ["peak", "spiral", "2m0", "high"]


def inject(folder, injected, fitted, snr):
    options = ("--snr", snr, "--oscillators", ",".join(injected), "--duration", 0.03125)
    knell("simulate", "--out", folder, *options, "--zero-noise")
    edit(folder / "case.toml", json.dumps(injected), json.dumps(fitted))
    append(folder / "case.toml", QUICK)
    return folder


def evidence(result):
    return result["meta_data"]["knell"]["evidence"]


@pytest.fixture
def pair(tmp_path):
    """The peak alone is in the data, and the spiral is sought too."""
    return inject(tmp_path, ["peak"], ["peak", "spiral"], 12)


@pytest.mark.parametrize("count", [0, 1, 2, 4])
def test_the_injected_oscillators_are_the_detectable_ones(tmp_path, count):
    inject(tmp_path, NAMES[: count or 1], NAMES, 80 if count > 0 else 0)
    edit(tmp_path / "case.toml", "particles = 128", "particles = 256")
    found = evidence(fit(tmp_path))
    for column in "probability", "detectable_probability":
        assert sum(row[column] for row in found["counts"]) == pytest.approx(1)
        assert sum(row[column] for row in found["subsets"].values()) == pytest.approx(1)
    assert found["counts"][count]["detectable_probability"] > 0.85
    for name in NAMES[:count]:
        assert found["oscillators"][name]["probability"] > 0.98
    for name in NAMES[count:]:
        assert found["oscillators"][name]["probability"] < 0.5


def test_subsets_agree_with_cases_of_their_own(pair):
    plain, extended = fit(pair), fit(pair, "--fit-subsets")
    for key in "posterior", "log_bayes_factor":
        assert extended[key] == plain[key]
    assert extended["meta_data"]["knell"]["case"]["sampler"]["fit_subsets"] is True
    free, fitted = evidence(plain)["subsets"], evidence(extended)["subsets"]
    assert [row["basis"] for row in free.values()] == ["exact", "draws", "limit", "fit"]
    assert free["peak+spiral"]["log_bayes_factor"] == plain["log_bayes_factor"]
    assert free["spiral"]["log_bayes_factor"] is None

    edit(pair / "case.toml", '["peak", "spiral"]', '["spiral"]')
    spiral = fit(pair)["log_bayes_factor"]
    assert fitted["spiral"]["log_bayes_factor"] == pytest.approx(spiral, abs=1e-12)
    assert spiral < free["spiral"]["log_bayes_factor_limit"]
    edit(pair / "case.toml", '["spiral"]', '["peak"]')
    peak = fit(pair)
    error = math.hypot(free["peak"]["log_bayes_factor_error"], peak["log_evidence_err"])
    assert abs(free["peak"]["log_bayes_factor"] - peak["log_bayes_factor"]) < 4 * error < 0.5


def test_a_prior_with_no_faint_amplitudes_gives_no_guess(pair):
    with (pair / "case.toml").open("a") as case:
        case.write("[prior.log10_amplitude_peak]\nminimum = -21.4\nmaximum = -19.5\n")
        case.write("[prior.log10_damping_time_peak]\nminimum = -2.4\nmaximum = -2\n")
    printed = knell("fit", pair / "case.toml", "--out", pair / "result.hdf5").stdout
    assert "--fit-subsets" in printed
    with h5py.File(pair / "result.hdf5") as file:
        stored = file["meta_data/knell/evidence"]
        assert math.isnan(stored["oscillators/spiral/probability"][()])
        assert stored["subsets/spiral/log_bayes_factor_limit"][()] == math.inf
    assert evidence(fit(pair, "--fit-subsets"))["oscillators"]["peak"]["probability"] > 0.99


def test_further_fits_stop_and_resume_to_the_same_bytes_on_any_threads(pair):
    fit(pair, "--fit-subsets", "--threads", 1)
    expected = without_timing(pair / "result.json")
    edit(pair / "case.toml", "[sampler]", "[sampler]\nfit_subsets = true")
    saving = ["--checkpoint", pair / "state", "--threads", "3"]
    command = [KNELL, "fit", pair / "case.toml", "--out", pair / "result.json", *saving]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "sampling" in line)
        process.send_signal(signal.SIGTERM)
        process.stderr.read()
    # The second run starts from the end of the first.
    for _ in range(2):
        fit(pair, *saving)
        assert without_timing(pair / "result.json") == expected
    edit(pair / "case.toml", "fit_subsets = true", "")
    assert "sampler settings" in refusal(*command[1:])


def test_the_option_is_checked(event, tmp_path):
    arguments = ("fit", event / "case.toml", "--out", event / "result.json")
    edit(event / "case.toml", "[sampler]", "[sampler]\nfit_subsets = 1")
    assert "sampler.fit_subsets is 1; expected true or false" in refusal(*arguments)
    knell("simulate", "--model", "mbhb", "--out", event, "--force")
    assert "only a post-merger fit" in refusal(*arguments, "--fit-subsets")
