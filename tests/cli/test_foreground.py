"""A simulated black hole among Galactic binaries."""

import tomllib

import numpy as np
import pytest
from support import knell, refusal

SIMULATE = "simulate", "--model", "mbhb"
HEADER = (
    "Amplitude,Frequency,FrequencyDerivative,EclipticLatitude,EclipticLongitude,Inclination,"
    "Polarization,InitialPhase\n"
)
FAINT = "1e-23,0.001,0,0.1,4.6,0.5,1,2\n"
LOUD = "1e-21,0.004,0,0.1,4.6,0.5,1,2\n"


def simulate(folder, *arguments):
    """The report, the data and the case's [data] table."""
    report = knell(*SIMULATE, "--out", folder, *arguments).stdout
    case = tomllib.loads((folder / "case.toml").read_text())
    return report, np.loadtxt(folder / "data.txt"), case["data"]


@pytest.fixture
def catalogue(tmp_path):
    path = tmp_path / "catalogue.csv"
    path.write_text(HEADER + FAINT + LOUD)
    return path


@pytest.mark.parametrize("domain", ["frequency", "time"])
def test_a_foreground_replaces_the_gaussian_confusion_noise(tmp_path, catalogue, domain):
    common = "--domain", domain
    foreground = "--foreground", catalogue
    _, plain, _ = simulate(tmp_path / "plain", *common)
    report, both, case = simulate(tmp_path / "both", *common, *foreground)
    _, alone, _ = simulate(tmp_path / "alone", *common, *foreground, "--snr", 0, "--zero-noise")

    assert "foreground of 1 Galactic binaries; 1 more are resolved" in report
    assert case["confusion_years"] == 1
    size = abs(alone[:, 1:]).max()
    assert abs((both - plain - alone)[:, 1:]).max() < 1e-6 * size
    if domain == "frequency":
        loudest = (alone[:, 1:] ** 2).sum(axis=1).argmax()
        assert alone[loudest, 0] == pytest.approx(1e-3, abs=1 / 86400)


def test_a_population_follows_the_seed_and_the_years(tmp_path):
    options = "--foreground", "population", "--population-size", 1000, "--snr", 0, "--zero-noise"
    _, first, case = simulate(tmp_path / "first", *options, "--confusion-years", 4)
    _, second, _ = simulate(tmp_path / "second", *options, "--confusion-years", 4, "--seed", 2)
    assert case["confusion_years"] == 4
    truth = tomllib.loads((tmp_path / "second/truth.toml").read_text())
    assert (truth["population_seed"], truth["population_size"]) == ("2", 1000)
    assert first[:, 1:].any()
    assert (first != second).any()


def test_a_mission_with_no_confusion_fit_is_warned_of(tmp_path, catalogue):
    report, _, case = simulate(tmp_path / "case", "--detector=tianqin", "--foreground", catalogue)
    assert "no confusion fit" in report
    assert "confusion_years" not in case


def test_a_bad_foreground_leaves_no_case(tmp_path, catalogue):
    catalogue.write_text(HEADER + FAINT + LOUD.replace("4.6", "264"))
    command = *SIMULATE, "--out", tmp_path / "case"
    assert "catalogue.csv:3: EclipticLongitude" in refusal(*command, "--foreground", catalogue)
    assert "needs the foreground" in refusal(*command, "--population-size", 5)
    assert not (tmp_path / "case").exists()
