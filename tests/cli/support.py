"""Runs the command as a user does."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KNELL_BUILD", ROOT / "build"))
SHARED = Path(os.environ.get("KNELL_SHARED", ROOT.parent / "shared"))
KNELL = BUILD / "bindings/cli/knell"
QUICK = "\n[sampler]\nparticles = 128\neffective_draws = 300\n"
DAY = 86400.0
MBHB_NAMES = [
    *("chirp_mass", "mass_ratio", "chi_1", "chi_2", "coalescence_time", "phase"),
    *("luminosity_distance", "theta_jn", "ecliptic_latitude", "ecliptic_longitude", "psi"),
]


def run(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def knell(*arguments, **options):
    return run(KNELL, *arguments, **options)


def refusal(*arguments, **options):
    """The message for bad input, which leaves standard output empty."""
    done = knell(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def fit(folder, *arguments):
    knell("fit", folder / "case.toml", "--out", folder / "result.json", *arguments)
    return json.loads((folder / "result.json").read_text())


def draws_of(result):
    return {name: np.array(draws) for name, draws in result["posterior"]["content"].items()}


def loglike(folder, points):
    return np.array(knell("loglike", folder / "case.toml", points).stdout.splitlines(), float)


def check_reference_points(case):
    """A reference case's first 25 points are near its posterior, and the rest from its prior."""
    expected = np.genfromtxt(case / "points.txt", names=True)["log_likelihood_ratio"]
    tolerance = 0.02 + 1e-5 * abs(expected) * (np.arange(len(expected)) >= 25)
    assert (abs(loglike(case, case / "points.txt") - expected) <= tolerance).all()


def write_points(path, columns):
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, header=" ".join(columns), comments="")
    return path


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def without_timing(path):
    return re.sub(rb'"sampling_time": [^,]*,', b"", path.read_bytes())
