import os
import tomllib

import h5py
import numpy as np
import pytest
from support import knell, loglike, refusal, write_points

SOLAR_MASS_S = 4.925490947641267e-6
SOLAR_MASS_MPC = 1476.6250380501247 / 3.085677581491367e22


def simulate(folder, *arguments, **options):
    knell("simulate", "--out", folder, *arguments, **options)
    return tomllib.loads((folder / "truth.toml").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def core_run(tmp_path):
    """A CoRe run of 2.7 solar masses that rings at 3 kHz, with a peak |rh/M| of 0.2."""
    folder = tmp_path / "run"
    folder.mkdir()
    time_s = np.arange(-1000, 3000) * 1e-5
    mode = 0.2 * np.exp(-abs(time_s) / 5e-3 - 2j * np.pi * 3000 * time_s)
    columns = [time_s / (2.7 * SOLAR_MASS_S), mode.real, mode.imag, *np.zeros((4, len(mode)))]
    with h5py.File(folder / "data.h5", "w") as file:
        file["rh_22/Rh_l2_m2_r00400.txt"] = np.column_stack(columns)
    (folder / "metadata.txt").write_text(
        "id_mass = 2.7\nid_mass_starA = 1.4\nid_mass_starB = 1.3\nid_Lambda = 600\n"
    )
    return folder


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "--detectors CE,NEMO K1 --ra 1 --dec 0.5 --psi 2 --geocent-time 1400000000.3",
        "--duration 0.3 --sample-rate 10000 --minimum-frequency 1000 --noise A+",
    ],
)
def test_without_noise_the_truth_has_half_the_squared_snr(tmp_path, arguments):
    truth = simulate(tmp_path, "--snr", 30, "--zero-noise", *arguments.split())
    points = write_points(tmp_path / "points.txt", truth["parameters"])
    assert loglike(tmp_path, points) == pytest.approx(450, abs=0.02)


def test_the_signal_is_the_stated_model(tmp_path):
    settings = "log10_amplitude_2m0=-21,log10_damping_time_2m0=-2,alpha_2m0=-3", "f_2m0=1600"
    simulate(tmp_path, "--oscillators", "2m0", "--set", *settings, "--set", "phase_2m0=0.5")
    t, h_plus, h_cross = np.loadtxt(tmp_path / "signal.txt", unpack=True)
    expected = 1e-21 * np.exp(-t / 0.01 + 1j * (2 * np.pi * 1600 * t * (1 - 3 * t) + 0.5))
    assert len(t) == 1024
    assert np.allclose(h_plus + 1j * h_cross, expected, rtol=0, atol=1e-30)


def test_a_truth_outside_the_cases_prior_is_pointed_out(tmp_path):
    assert "warning" not in knell("simulate", "--out", tmp_path / "a").stdout
    report = knell("simulate", "--out", tmp_path / "b", "--set", "f_spiral=4500").stdout
    assert "warning: f_spiral is 4500, outside its prior" in report


def test_a_core_run_gives_the_source_and_the_strain_at_a_distance(tmp_path, core_run):
    truth = simulate(tmp_path / "a", "--waveform", core_run / "data.h5", "--distance", 10)
    source = tomllib.loads((tmp_path / "a/case.toml").read_text())["source"]
    assert (source["mass_1"], source["mass_2"], source["lambda_tilde"]) == (1.4, 1.3, 600)
    _, h_plus, h_cross = np.loadtxt(tmp_path / "a/signal.txt")[0]
    face_on = 0.2 * 2.7 * SOLAR_MASS_MPC / 10 * np.sqrt(5 / (4 * np.pi))
    assert np.hypot(h_plus, h_cross) / face_on == pytest.approx(1, 1e-6)

    louder = simulate(
        tmp_path / "b", "--waveform", core_run, "--snr", 2 * truth["snr"], "--lambda-tilde", 500
    )
    assert louder["distance"] == pytest.approx(5)
    assert "lambda_tilde = 500.0" in (tmp_path / "b/case.toml").read_text()


def test_a_noise_file_is_copied_into_the_case(tmp_path):
    (tmp_path / "mine.txt").write_text("10 1e-23\n6000 1e-23\n")
    folder = tmp_path / "event"
    truth = simulate(folder, "--asd-file", tmp_path / "mine.txt", "--zero-noise", "--snr", 10)
    (tmp_path / "mine.txt").unlink()
    points = write_points(tmp_path / "points.txt", truth["parameters"])
    assert loglike(folder, points) == pytest.approx(50, abs=0.02)


def test_the_seed_alone_decides_the_bytes(tmp_path):
    plain_glibc = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"}
    simulate(tmp_path / "a", "--seed", 5, "--snr", 9)
    simulate(tmp_path / "b", "--seed", 5, "--snr", 9, env=plain_glibc)
    simulate(tmp_path / "c", "--seed", 6, "--snr", 9)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(tmp_path / "a")["H1.txt"] != contents(tmp_path / "c")["H1.txt"]


def test_a_folder_in_use_is_overwritten_only_on_request(event):
    (event / "notes.txt").write_text("mine")
    before = contents(event)
    assert "--force" in refusal("simulate", "--out", event)
    assert "snr is -1" in refusal("simulate", "--out", event, "--force", "--snr", -1)
    assert contents(event) == before
    assert simulate(event, "--force", "--snr", 7)["snr"] == pytest.approx(7)
    assert contents(event).keys() == before.keys()
    assert (event / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--snr nan", "expected a number"),
        ("--snr 1e300", "too loud"),
        ("--distance 40", "no distance"),
        ("--detectors H1,X1", "unknown detector 'X1'"),
        ("--noise aLIGO,AdV", "2 noise curves for 3 detectors"),
        ("--noise ETD", "did you mean 'ET-D'?"),
        ("--set fpeak=1", "did you mean 'f_peak'?"),
        ("--set f_peak=high", "NAME=NUMBER"),
        ("--set f_peak=9000", "Nyquist"),
        ("--duration 512", "expected 64 to 131072"),
        ("--chirp-mass 9", "chirp_mass 9"),
        ("--chirp-mass 30", "chirp_mass is 30"),
        ("--waveform absent.h5 --snr 1", "absent.h5"),
        ("--waveform run", "an SNR or a distance"),
        ("--waveform run --snr 1 --distance 1", "not both"),
        ("--waveform run --snr 1 --format hdf", "unknown format"),
    ],
)
def test_bad_options_make_no_folder(tmp_path, core_run, arguments, words):
    assert words in refusal("simulate", "--out", "event", *arguments.split(), cwd=core_run.parent)
    assert not (tmp_path / "event").exists()
