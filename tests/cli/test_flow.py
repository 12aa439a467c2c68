"""The black holes' flow: the built-in model, its limits, and `knell train`."""

import ctypes
import json
import os
import signal
import subprocess
import sys

import bilby
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from scipy.stats import ks_2samp, kstest
from support import (
    BUILD,
    KNELL,
    MBHB_NAMES,
    ROOT,
    append,
    draws_of,
    edit,
    fit,
    knell,
    loglike,
    refusal,
    run,
    without_timing,
)

WEIGHTS = ROOT / "lib/data/flow/taiji.safetensors"
TINY = "--batch-size", 128, "--embedding-width", 16, "--width", 16, "--blocks", 1
PRESET = 'preset = "paper"'


def simulate(folder, *options):
    knell("simulate", "--model", "mbhb", "--out", folder, *options)
    (folder / "truth.toml").unlink()
    return folder


def xxh3(path):
    hasher = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    hasher.restype = ctypes.c_uint64
    return f"{hasher(path.read_bytes(), ctypes.c_size_t(path.stat().st_size)):016x}"


def ours(result):
    return result["meta_data"]["knell"]


@pytest.mark.parametrize(
    "options",
    [
        # Chains from the modes must find the tip of a face-on cusp, and lobes round the pole.
        "--draw --seed 21 --confusion-years 2 --orbit-phase 1 --rotation-phase 2",
        "--draw --seed 39 --confusion-years 2",
        "--draw --seed 22 --domain time --channels XYZ --tdi-generation 2",
    ],
)
def test_flow_only_is_near_the_exact_posterior_and_flow_reaches_it(tmp_path, options):
    simulate(tmp_path, *options.split())
    exact = fit(tmp_path)
    corrected = fit(tmp_path, "--method", "flow")
    approximate = fit(tmp_path, "--method", "flow-only", "--draws", 2000)
    assert ours(corrected)["diagnostics"]["started_from_flow"] == 1
    assert corrected["log_bayes_factor"] == pytest.approx(exact["log_bayes_factor"], abs=0.05)
    expected = draws_of(exact)
    for name in MBHB_NAMES:
        assert ks_2samp(draws_of(corrected)[name], expected[name]).statistic < 0.04, name
    for name in "chirp_mass", "mass_ratio", "chi_1", "chi_2", "luminosity_distance":
        assert ks_2samp(draws_of(approximate)[name], expected[name]).statistic < 0.3, name
    best = draws_of(approximate)["log_likelihood"].max()
    assert best == pytest.approx(expected["log_likelihood"].max(), abs=3)


@pytest.mark.parametrize("seed", [2, 8])
def test_flow_only_has_the_exact_distance_at_the_far_end_of_its_prior(tmp_path, seed):
    far = "--set", "luminosity_distance=95000"
    simulate(tmp_path, "--draw", "--seed", seed, "--confusion-years", 1, *far)
    exact, approximate = (
        draws_of(fit(tmp_path, *options))["luminosity_distance"]
        for options in ((), ("--method", "flow-only", "--draws", 2000))
    )
    assert approximate.max() <= 1e5
    assert ks_2samp(approximate, exact).statistic < 0.08


def test_the_built_in_flow_is_calibrated_on_fresh_injections():
    output = run(BUILD / "tests/bench/flow_injections", 1, 80, 900001).stdout
    truths, medians, shares, unmoved = np.split(np.loadtxt(output.splitlines()), 4, axis=1)
    assert abs(medians[:, 0] / truths[:, 0] - 1).max() < 0.05
    for name, column in zip(MBHB_NAMES, shares.T, strict=True):
        assert kstest(column, "uniform").pvalue > 0.01 / len(MBHB_NAMES), name
    assert kstest(unmoved[:, MBHB_NAMES.index("ecliptic_latitude")], "uniform").pvalue < 0.01


def test_flow_only_is_labelled_approximate_and_repeats_to_the_byte(tmp_path):
    case = simulate(tmp_path) / "case.toml"
    command = "fit", case, "--method", "flow-only", "--draws", 3000, "--out"
    assert "approximate" in knell(*command, tmp_path / "a.json", "--threads", 1).stdout
    kept = "--weights", WEIGHTS, "--checkpoint", tmp_path / "checkpoint"
    knell(*command, tmp_path / "b.json", "--threads", 3, *kept)
    assert "resuming" in knell(*command, tmp_path / "c.json", *kept).stderr
    assert without_timing(tmp_path / "b.json") == without_timing(tmp_path / "c.json")
    named = without_timing(tmp_path / "a.json").replace(b"(built in)", bytes(WEIGHTS))
    assert named == without_timing(tmp_path / "b.json")

    knell(*command, tmp_path / "a.hdf5")
    for name in "a.json", "a.hdf5":
        result = bilby.core.result.read_in_result(str(tmp_path / name))
        assert len(set(result.posterior["chirp_mass"])) == 3000
        assert result.meta_data["knell"]["approximate"]
        assert not result.meta_data["knell"]["converged"]
    assert ours(json.loads((tmp_path / "a.json").read_text()))["advisories"] == []

    knell(*command, tmp_path / "a.dat")
    assert list(np.genfromtxt(tmp_path / "a.dat", names=True)["approximate"]) == [1] * 3000
    assert len(loglike(tmp_path, tmp_path / "a.dat")) == 3000


@pytest.mark.parametrize("options", ["--snr 0", "--set chirp_mass=1.2e6", "--snr 1e5"])
def test_flow_only_gives_no_draws_for_a_source_outside_its_prior(tmp_path, options):
    case = simulate(tmp_path, *options.split()) / "case.toml"
    done = knell("fit", case, "--method", "flow-only", "--out", tmp_path / "a.json", status=1)
    assert "the flow has no answer" in done.stderr
    assert not list(tmp_path.glob("a.*"))


def test_flow_notices_a_network_that_is_wrong_and_searches_blindly(tmp_path):
    simulate(tmp_path)
    tensors = load_file(WEIGHTS)
    tensors["centres"][3] += 300  # The chirp mass, by some hundred standard deviations.
    with safe_open(WEIGHTS, "numpy") as weights:
        save_file(tensors, tmp_path / "wrong.safetensors", weights.metadata())
    rescued = fit(tmp_path, "--method", "flow", "--weights", tmp_path / "wrong.safetensors")
    assert ours(rescued)["diagnostics"]["started_from_flow"] == 0
    exact = fit(tmp_path)
    assert rescued["posterior"] == exact["posterior"]
    assert ours(rescued)["weights"]["xxh3"] == xxh3(tmp_path / "wrong.safetensors")
    assert "weights" not in ours(exact)


def test_a_result_says_which_weights_it_came_from(tmp_path):
    simulate(tmp_path)
    options = "--method", "flow-only", "--draws", 100
    assert ours(fit(tmp_path, *options))["weights"] == {"path": "(built in)", "xxh3": xxh3(WEIGHTS)}
    (tmp_path / os.fsdecode(b"caf\xe9")).symlink_to(WEIGHTS)
    command = "fit", "case.toml", *options, "--weights", os.fsdecode(b"caf\xe9"), "--out", "r.h5"
    knell(*command, cwd=tmp_path)
    recorded = bilby.core.result.read_in_result(str(tmp_path / "r.h5")).meta_data["knell"]
    assert recorded["weights"] == {"path": "caf\ufffd", "xxh3": xxh3(WEIGHTS)}


@pytest.mark.parametrize(
    ("options", "old", "new", "words"),
    [
        ("--detector lisa", "", "", "its detector is taiji"),
        ("--duration 43200", "", "", "the duration is 43200"),
        ("--start-time 2530000", "", "", "the segment starts 62000 s before"),
        ("--maximum-frequency 0.01", "", "", "the band is"),
        ("", PRESET, "chi_1 = { minimum = 0, maximum = 1 }", "the prior of chi_1"),
        ("", PRESET, "chirp_mass = { minimum = 1e5, maximum = 2e6 }", "the prior of chirp_mass"),
        ("", PRESET, "psi = 1", "the prior of psi"),
        ("", PRESET, 'mass_ratio = { kind = "log-uniform", minimum = 0.1, maximum = 1 }', "kind"),
        ("", "[data]", '[data]\npsd_file = "psd.txt"', "the noise's PSD at"),
    ],
)
def test_a_case_that_the_flow_was_not_trained_for_is_refused(tmp_path, options, old, new, words):
    case = simulate(tmp_path, *options.split()) / "case.toml"
    (tmp_path / "psd.txt").write_text("1e-5 1e-40\n1 1e-40\n")
    edit(case, old, new)
    for method in "flow", "flow-only":
        assert words in refusal("fit", case, "--method", method, "--out", tmp_path / "a.json")


def test_training_repeats_to_the_byte_on_any_threads_and_after_a_stop(tmp_path):
    command = "train", "--rounds", 24, *TINY, "--out"
    done = knell(*command, tmp_path / "a.safetensors", "--threads", 1)
    assert "validation" in done.stderr

    again = [str(word) for word in (KNELL, *command, tmp_path / "b.safetensors")]
    with subprocess.Popen(again, stderr=subprocess.PIPE, text=True) as stopped:
        stopped.stderr.readline()
        stopped.send_signal(signal.SIGTERM)
        stopped.stderr.read()
    assert stopped.returncode == 1
    assert not (tmp_path / "b.safetensors").exists()
    assert "seed" in refusal(*again[1:], "--seed", 2)
    assert "resuming" in run(*again, "--threads", 3).stderr
    assert (tmp_path / "a.safetensors").read_bytes() == (tmp_path / "b.safetensors").read_bytes()
    assert len(list(tmp_path.iterdir())) == 2


def test_a_flow_trained_for_a_case_records_it_and_fits_it(tmp_path):
    options = "--detector lisa --duration 43200 --set chirp_mass=2e6 --snr 200"
    case = simulate(tmp_path, *options.split()) / "case.toml"
    edit(case, PRESET, "chirp_mass = { minimum = 1e6, maximum = 3e6 }")
    append(case, '\n[sampler]\nmethod = "flow-only"\nweights = "lisa.safetensors"\n')
    path = tmp_path / "lisa.safetensors"
    assert f"sampler.weights: {path}: cannot" in refusal("fit", case, "--out", tmp_path / "a.json")
    knell("train", case, "--rounds", 12, *TINY, "--path", "linear", "--out", path)
    with safe_open(path, "numpy") as weights:
        recorded = weights.metadata()
        assert list(weights.get_tensor("mbhb.priors")[0, 1:3]) == [1e6, 3e6]
    assert recorded["mbhb.detector"] == "lisa"
    assert recorded["mbhb.duration_s"] == "43200"
    assert recorded["path"] == "linear"

    result = fit(tmp_path, "--draws", 1000)
    masses = draws_of(result)["chirp_mass"]
    assert abs(masses.mean() - 2e6) < 4 * masses.std() < 4e5
    assert ours(result)["case"]["sampler"]["weights"] == "lisa.safetensors"
    assert ours(result)["weights"] == {"path": "lisa.safetensors", "xxh3": xxh3(path)}


def test_a_brief_training_brings_a_warning_and_a_flow_reads_its_own_band_alone(tmp_path):
    case = simulate(tmp_path) / "case.toml"
    edit(case, "[data]", "[data]\nminimum_frequency = 2e-3")
    path = tmp_path / "brief.safetensors"
    knell("train", case, "--rounds", 1, *TINY, "--out", path)
    options = "--method", "flow-only", "--weights", path, "--draws", 300
    narrow = fit(tmp_path, *options)
    assert any("far wider" in advice for advice in ours(narrow)["advisories"])
    edit(case, "minimum_frequency = 2e-3", "")
    widths = [draws_of(result)["chirp_mass"].std() for result in (narrow, fit(tmp_path, *options))]
    assert widths[1] == pytest.approx(widths[0], rel=0.2)


def test_training_refuses_noise_so_rough_that_the_flow_would_refuse_it(tmp_path):
    case = simulate(tmp_path) / "case.toml"
    edit(case, "[data]", '[data]\npsd_file = "psd.txt"')
    frequencies = np.geomspace(1e-5, 0.04, 2000)
    psd = np.full_like(frequencies, 1e-41)
    command = "train", case, "--rounds", 1, *TINY, "--out", tmp_path / "a.safetensors"
    np.savetxt(tmp_path / "psd.txt", np.column_stack([frequencies, psd]))
    knell(*command)
    psd[1700] *= 2
    np.savetxt(tmp_path / "psd.txt", np.column_stack([frequencies, psd]))
    assert "too rough for a flow: its PSD at 0.011" in refusal(*command)


def test_what_cannot_be_trained_or_used_is_refused_at_once(tmp_path, event):
    out = "--out", tmp_path / "a.safetensors"
    case = simulate(tmp_path / "tianqin", "--detector", "tianqin") / "case.toml"
    assert "turns too fast" in refusal("train", case, *out)
    case = simulate(tmp_path / "taiji") / "case.toml"
    fitting = "fit", case, "--out", tmp_path / "a.json", "--weights"
    assert "--method flow" in refusal(*fitting, WEIGHTS)
    assert "case.toml: not a safetensors file" in refusal(*fitting, case, "--method", "flow")
    edit(case, PRESET, "chi_1 = 0")
    assert "prior of chi_1" in refusal("train", case, *out)
    assert "black-hole case" in refusal("train", event / "case.toml", *out)
    assert ".safetensors" in refusal("train", "--out", tmp_path / "a.json")
    assert "MiB" in refusal("train", *out, "--width", 2048, "--blocks", 32, "--batch-size", 16384)
    assert "missing" in refusal("train", "--out", tmp_path / "missing/a.safetensors")
    fitting = "fit", event / "case.toml", "--out", tmp_path / "a.json"
    assert "black holes alone" in refusal(*fitting, "--method", "flow-only")


@pytest.mark.parametrize("name", ["table4", "light", "faint", "loud"])
def test_flow_agrees_with_the_reference(shared, tmp_path, name):
    case, path = shared / "mbhb/cases" / name, tmp_path / "a.json"
    knell("fit", case / "case.toml", "--method", "flow", "--out", path)
    assert ours(json.loads(path.read_text()))["diagnostics"]["started_from_flow"] == 1
    run(sys.executable, shared / "tools/check_case.py", case, path)
