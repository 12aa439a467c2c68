"""Installs the Julia package, and uses it from outside the checkout."""

import os
import shutil
from pathlib import Path

import pytest
from installed import ENVIRONMENT, ROOT, check_same_posterior, code_blocks, numbers, run

HERE = Path(__file__).parent
CACHE = os.environ.get("KNELL_CACHE", ROOT / "build/downloads")
SEARCH_PATH = f"{os.environ['PATH']}:{CACHE}/julia/bin"

pytestmark = pytest.mark.skipif(
    not shutil.which("julia", path=SEARCH_PATH),
    reason="there is no Julia; put julia or micromamba on PATH",
)


@pytest.fixture(scope="session", autouse=True)
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("julia")
    shutil.copytree(ROOT / "bindings/julia", folder / "Knell")
    # The depot's empty entry stands for Julia's own, which has the standard library compiled.
    ENVIRONMENT.update(PATH=SEARCH_PATH, JULIA_DEPOT_PATH=f"{folder}/depot:")
    ENVIRONMENT.update(JULIA_PROJECT=str(folder / "project"), JULIA_PKG_OFFLINE="true")
    del ENVIRONMENT["LD_LIBRARY_PATH"]
    # Pkg would download a registry if it had none, though the package needs nothing from one.
    registry = folder / "depot/registries/Empty"
    registry.mkdir(parents=True)
    (registry / "Registry.toml").write_text(
        'name = "Empty"\nuuid = "00000000-0000-4000-8000-000000000000"\n[packages]\n'
    )
    run("julia", "-e", 'import Pkg; Pkg.develop(path = "Knell"); using Knell', cwd=folder)


def test_the_package(tmp_path):
    run("julia", "--threads=4", HERE / "runtests.jl", cwd=tmp_path)


def test_the_example_finds_its_signal(tmp_path, monkeypatch):
    monkeypatch.delitem(ENVIRONMENT, "KNELL_PREFIX")  # It is then found by pkg-config.
    output = run("julia", ROOT / "examples/fit_postmerger.jl", cwd=tmp_path).stdout
    log_bayes_factor, peak_hz = numbers(output)
    assert log_bayes_factor > 100
    assert peak_hz == pytest.approx(2700, abs=10)


def test_a_missing_library_is_explained(tmp_path, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "KNELL_PREFIX", str(tmp_path))
    assert "set KNELL_PREFIX" in run("julia", "-e", "using Knell", status=1).stderr


def test_the_manual_runs(tmp_path):
    (tmp_path / "manual.jl").write_text("".join(code_blocks("julia.md", "julia")))
    run("julia", "manual.jl", cwd=tmp_path)


def test_the_posterior_is_the_commands(case, tmp_path):
    check_same_posterior(Path(shutil.copy(HERE / "fit_case.jl", tmp_path)), case)
