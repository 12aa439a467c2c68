"""The manual and the example, and the package as pip installs it from a Git URL."""

import os

import numpy as np
import pytest
from installed import COMMAND, ROOT, code_blocks, numbers, read_posterior, run

import knell


def bare_python(*arguments, folder):
    """It has neither bilby nor the wheel that the other tests use, nor libknell on its path."""
    return run(os.environ["KNELL_BARE_PYTHON"], "-B", *arguments, env={}, cwd=folder).stdout


def assert_same_draws(folder):
    ours, theirs = (read_posterior(folder / name) for name in ("ours.json", "theirs.json"))
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.usefixtures("run_bilby")
def test_the_manual_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in code_blocks("python.md", "python"):
        exec(block, names)
    assert names["posterior"]["chirp_mass"].mean() == pytest.approx(4e5, rel=0.02)
    assert names["sampler"].posterior()["x"].std() == pytest.approx(1, rel=0.05)
    assert abs(names["result"].log_bayes_factor) < 3


def test_the_example_finds_its_signal(tmp_path):
    output = bare_python(ROOT / "examples/fit_postmerger.py", folder=tmp_path)
    log_bayes_factor, peak_hz = numbers(output)
    assert 120 < log_bayes_factor < 250
    assert peak_hz == pytest.approx(2700, abs=10)


def test_the_package_from_git_has_the_commands_bytes(case, tmp_path):
    script = f"import knell; knell.Case({str(case)!r}).fit('ours.json')"
    bare_python("-c", script, folder=tmp_path)
    run(COMMAND, "fit", case, "--out", tmp_path / "theirs.json")
    assert_same_draws(tmp_path)


def test_the_version_is_the_commands():
    assert knell.__version__ in run(COMMAND, "--version").stdout.split()


def test_the_package_from_git_holds_the_trained_model(tmp_path):
    fit = "knell.Case('m/case.toml').fit('ours.json', method='flow-only')"
    bare_python("-c", f"import knell; knell.simulate.mbhb('m'); {fit}", folder=tmp_path)
    run(
        COMMAND, "fit", "m/case.toml", "--method", "flow-only", "--out", "theirs.json", cwd=tmp_path
    )
    assert_same_draws(tmp_path)
