import json
import os
import pty
import resource
import signal
import subprocess
import time
import tomllib

import bilby
import h5py
import numpy as np
import pytest
from support import KNELL, edit, fit, knell, loglike, refusal, without_timing, write_points

EVERY_KIND_OF_PRIOR = """
[prior]
log10_amplitude_peak = { mean = -20.5, sigma = 1 }
log10_damping_time_peak = { mean = -2, sigma = 1, maximum = -1 }
f_peak = { kind = "log-uniform", minimum = 2000, maximum = 3500 }
alpha_peak = -1
[data]"""


def test_a_fit_with_default_settings_recovers_what_was_simulated(tmp_path):
    knell("simulate", "--out", tmp_path, "--snr", 40, "--oscillators", "peak,spiral")
    truth = tomllib.loads((tmp_path / "truth.toml").read_text())["parameters"]
    (tmp_path / "truth.toml").unlink()
    result = fit(tmp_path, "--signal", tmp_path / "signal.txt")
    posterior = result["posterior"]["content"]
    for name, value in truth.items():
        assert abs(np.mean(posterior[name]) - value) < 4 * np.std(posterior[name]), name
    assert np.std(posterior["f_peak"]) < 15
    assert result["meta_data"]["knell"]["fitting_factor"] > 0.99

    bands = result["meta_data"]["knell"]["reconstruction"]
    times, h_plus, h_cross = np.loadtxt(tmp_path / "signal.txt")[:300].T
    assert np.array_equal(bands["time"][:300], times)
    for band, true in (bands["h_plus"], h_plus), (bands["h_cross"], h_cross):
        assert np.mean((band["lower"][:300] < true) & (true < band["upper"][:300])) > 0.6
    loudest_hz = bands["frequency"][np.argmax(bands["amplitude"]["median"])]
    assert loudest_hz == pytest.approx(np.median(posterior["spectral_peak"]), abs=16)


def test_the_summary_is_on_standard_output_and_progress_on_standard_error(event):
    done = knell("fit", "case.toml", "--out", "r.json", "--signal", "signal.txt", cwd=event)
    result = json.loads((event / "r.json").read_text())
    [row] = [line.split() for line in done.stdout.splitlines() if "spectral_peak" in line]
    expected = np.quantile(result["posterior"]["content"]["spectral_peak"], [0.5, 0.05, 0.95])
    assert [float(row[k]) for k in (1, 2, 4)] == pytest.approx(expected, abs=0.51)
    assert f"{result['log_bayes_factor']:.2f}" in done.stdout
    assert f"{result['meta_data']['knell']['fitting_factor']:.4f}" in done.stdout
    assert 1 <= len(done.stderr.splitlines()) <= 5
    assert "[#" not in done.stderr


def test_a_terminal_gets_a_bar(event):
    ours, theirs = pty.openpty()
    command = [KNELL, "fit", "case.toml", "--out", "r.json"]
    subprocess.run(command, cwd=event, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.close(theirs)
    with os.fdopen(ours, "rb") as terminal:
        assert b"\r[##############################] 100%" in terminal.read1()


@pytest.mark.parametrize("extension", ["json", "hdf5", "h5"])
def test_bilby_opens_the_result_and_agrees_on_its_priors(event, extension):
    edit(event / "case.toml", "[data]", EVERY_KIND_OF_PRIOR)
    edit(event / "case.toml", "[source]", 'label = "Λ \\"one\\""\n[source]')
    path = event / f"result.{extension}"
    knell("fit", event / "case.toml", "--out", path, "--seed", 2**64 - 1)
    result = bilby.core.result.read_in_result(str(path))

    kinds = [type(prior).__name__ for prior in result.priors.values()]
    assert kinds == ["Gaussian", "TruncatedGaussian", "LogUniform", "DeltaFunction", "Uniform"]
    assert result.priors["phase_peak"].boundary == "periodic"
    assert result.fixed_parameter_keys == ["alpha_peak"]
    assert (result.posterior["alpha_peak"] == -1).all()
    assert (result.posterior.dtypes == np.float64).all()
    free = {name: result.posterior[name].to_numpy() for name in result.search_parameter_keys}
    assert len(free) == 4
    assert np.allclose(result.priors.ln_prob(free, axis=0), result.posterior["log_prior"])
    recomputed = loglike(event, write_points(event / "points.txt", free))
    assert np.array_equal(recomputed, result.posterior["log_likelihood"])

    assert result.label == 'Λ "one"'
    assert result.use_ratio is True
    assert result.sampling_time.total_seconds() > 0
    assert result.log_evidence - result.log_noise_evidence == pytest.approx(result.log_bayes_factor)
    ours = result.meta_data["knell"]
    assert (ours["format_version"], ours["seed"]) == (1, 2**64 - 1)
    assert ours["case"]["source"]["spectral_type"] == "II"


def test_the_three_formats_hold_the_same_draws(event):
    posterior = fit(event)["posterior"]["content"]
    for name in "r.dat", "r.h5":
        knell("fit", event / "case.toml", "--out", event / name)
    table = np.genfromtxt(event / "r.dat", names=True)
    assert list(table.dtype.names) == list(posterior)
    with h5py.File(event / "r.h5") as file:
        for name, draws in posterior.items():
            assert np.array_equal(table[name], draws)
            assert np.array_equal(file["posterior"][name], draws)


@pytest.mark.parametrize("method", ["exact", "flow"])
def test_threads_paths_and_glibcs_cpu_variants_do_not_change_the_bytes(event, method):
    edit(event / "case.toml", 'window = "none"', "")
    resolved = fit(event, "--threads", 1, "--method", method)["meta_data"]["knell"]["case"]
    assert (resolved["sampler"]["method"], resolved["data"]["window"]) == (method, "tukey")
    plain_glibc = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"}
    for threads, environment in (2, None), (7, None), (1, plain_glibc):
        arguments = "--out", "other.json", "--threads", threads, "--method", method
        knell("fit", "case.toml", *arguments, cwd=event, env=environment)
        assert without_timing(event / "other.json") == without_timing(event / "result.json")


def test_hdf5_bytes_differ_only_in_the_timing(event):
    images = []
    for threads in 1, 2:
        time.sleep(threads - 1)  # A time stamp counts seconds.
        path = event / f"{threads}.h5"
        knell("fit", event / "case.toml", "--out", path, "--threads", threads)
        with h5py.File(path) as file:
            images.append(path.read_bytes().replace(file["sampling_time"][()].tobytes(), b""))
    assert images[0] == images[1]


def test_the_seed_comes_from_the_option_or_else_the_case(event):
    first = fit(event)["posterior"]
    second = fit(event, "--seed", 2)["posterior"]
    edit(event / "case.toml", "[sampler]", "[sampler]\nseed = 2")
    assert fit(event)["posterior"] == second != first
    assert fit(event, "--seed", 1)["posterior"] == first


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_fit_resumes_to_the_same_bytes(event, stop):
    edit(event / "case.toml", "effective_draws = 300", "effective_draws = 10000")
    fit(event)
    arguments = ["fit", "case.toml", "--out", "resumed.json", "--checkpoint", "state"]
    interval = "0" if stop == signal.SIGKILL else "1000"
    command = [KNELL, *arguments, "--checkpoint-interval", interval]
    with subprocess.Popen(command, cwd=event, stderr=subprocess.PIPE) as process:
        while b"sampling" not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(stop)
        assert process.wait() == (-stop if stop == signal.SIGKILL else 1)
    assert not (event / "resumed.json").exists()
    assert "resuming" in knell(*arguments, cwd=event).stderr
    assert without_timing(event / "resumed.json") == without_timing(event / "result.json")


def test_a_checkpoint_of_something_else_is_refused_and_kept(event):
    arguments = "fit", "case.toml", "--out", "r.json", "--checkpoint"
    knell(*arguments, "state", cwd=event)
    saved = (event / "state").read_bytes()
    assert "another seed" in refusal(*arguments, "state", "--seed", 2, cwd=event)
    assert "H1.txt: not a knell checkpoint" in refusal(*arguments, "H1.txt", cwd=event)
    (event / "H1.txt").write_bytes((event / "L1.txt").read_bytes())
    assert "other data" in refusal(*arguments, "state", cwd=event)
    assert (event / "state").read_bytes() == saved


@pytest.mark.parametrize("calls", [1, 3000])
def test_a_fit_that_does_not_converge_fails_and_keeps_its_draws_aside(event, calls):
    (event / "r.json").write_text("earlier")
    edit(event / "case.toml", "[sampler]", f"[sampler]\nmax_likelihood_calls = {calls}")
    done = knell("fit", "case.toml", "-o", "r.json", "--signal", "signal.txt", cwd=event, status=1)
    assert "Raise max_likelihood_calls" in done.stderr
    assert "r.unconverged.json" in done.stderr
    assert (event / "r.json").read_text() == "earlier"
    aside = json.loads((event / "r.unconverged.json").read_text())
    assert aside["meta_data"]["knell"]["converged"] is False


@pytest.mark.parametrize("name", ["r.json", "r.h5", "r.dat"])
def test_a_full_disk_leaves_the_earlier_result_and_no_litter(event, name):
    def allow_only_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    (event / name).write_text("earlier")
    before = sorted(event.iterdir())
    done = knell(
        "fit", "case.toml", "-o", name, cwd=event, status=1, preexec_fn=allow_only_small_files
    )
    assert f"{name}: cannot write it" in done.stderr
    assert (event / name).read_text() == "earlier"
    assert sorted(event.iterdir()) == before


def test_a_result_is_written_through_a_link(event):
    (event / "kept.json").write_text("earlier")
    (event / "result.json").symlink_to("kept.json")
    assert fit(event) == json.loads((event / "kept.json").read_text())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--out r.csv", ".json, .hdf5, .h5 or .dat"),
        ("--out nowhere/r.json", "nowhere/r.json: cannot write"),
        ("--out r.json --checkpoint nowhere/state", "nowhere/state: cannot write"),
        ("--out r.json --signal absent.txt", "absent.txt"),
        ("--out r.json --signal H1.txt", "H1.txt"),
        ("--out r.json --seed -1", "whole number"),
        ("--out r.json --threads 100000", "threads is 100000"),
        ("--out r.json --method nested", "nested"),
        ("", "--out is required"),
    ],
)
def test_bad_arguments_are_refused_before_any_sampling(event, arguments, words):
    message = refusal("fit", "case.toml", *arguments.split(), cwd=event)
    assert words in message
    assert "annealing" not in message


def test_the_surveys_calls_are_counted(event):
    edit(event / "case.toml", '["peak"]', '["peak", "high"]')
    # For each of the 128 particles: a prior draw, 24 calls in surveys, and 9 in every step.
    assert (fit(event)["num_likelihood_evaluations"] - 128 * 25) % (128 * 9) == 0
