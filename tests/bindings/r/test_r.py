"""Builds, checks and installs the R package, and uses it from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from installed import ENVIRONMENT, ROOT, check_same_posterior, code_blocks, numbers, run

HERE = Path(__file__).parent
PACKAGE = ROOT / "bindings/r"


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    """The folder of `R CMD check`, which holds the package as it installed it."""
    folder = tmp_path_factory.mktemp("check")
    (folder / "Makevars").write_text("CFLAGS = -O2 -Wall -Wextra -pedantic -Werror\n")
    environment = ENVIRONMENT | {"R_MAKEVARS_USER": str(folder / "Makevars")}
    environment["_R_CHECK_COMPILATION_FLAGS_"] = "false"
    # With no repository to ask, the check stays off the network.
    (folder / "src/contrib").mkdir(parents=True)
    (folder / "src/contrib/PACKAGES").touch()
    (folder / "profile").write_text(f'options(repos = c(CRAN = "{folder.as_uri()}"))\n')
    environment["R_PROFILE_USER"] = str(folder / "profile")

    run("R", "CMD", "build", PACKAGE, cwd=folder, env=environment)
    (archive,) = folder.glob("knell_*.tar.gz")
    run("R", "CMD", "check", "--no-manual", archive, cwd=folder, env=environment)
    return folder / "knell.Rcheck"


@pytest.fixture(autouse=True)
def as_a_user(checked, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "R_LIBS", str(checked))
    monkeypatch.delitem(ENVIRONMENT, "LD_LIBRARY_PATH")


def test_the_check_is_clean(checked):
    log = (checked / "00check.log").read_text()
    assert log.endswith("Status: OK\n"), log


def test_each_choice_of_the_header_has_a_name():
    """The compiler checks the functions and the structs."""
    header = (ROOT / "capi/include/knell.h").read_text()
    enumerators = set(re.findall(r"\b(KNELL_\w+) = -?\d", header))
    used = set(re.findall(r"\w+", "".join(map(Path.read_text, PACKAGE.glob("src/*.c")))))
    # R has the oscillators' evidence from a case's result, which names these itself.
    used |= {name for name in enumerators if name.startswith(("KNELL_BASIS", "KNELL_HYPOTHESIS"))}
    assert enumerators - used == {
        "KNELL_CANCELLED",  # Only the callbacks, which R does not use, give it.
        "KNELL_INTERNAL_ERROR",  # Any other status.
        "KNELL_SPECTRAL_TYPE_DERIVE",  # The default.
    }


@pytest.mark.parametrize("script", sorted(path.name for path in HERE.glob("test_*.R")))
def test_script(script, tmp_path):
    sources = [f"source('{HERE / name}')" for name in ("support.R", script)]
    run("Rscript", "-e", sources[0], "-e", sources[1], cwd=tmp_path)


def test_the_example_finds_its_signal(tmp_path):
    output = run("Rscript", ROOT / "examples/fit_postmerger.R", cwd=tmp_path).stdout
    log_bayes_factor, peak_hz = numbers(output)
    assert log_bayes_factor > 100
    assert peak_hz == pytest.approx(2700, abs=10)


def test_the_manual_runs(tmp_path):
    (tmp_path / "manual.R").write_text("".join(code_blocks("r.md", "r")))
    run("Rscript", "manual.R", cwd=tmp_path)


def test_the_posterior_is_the_commands(case, tmp_path):
    check_same_posterior(Path(shutil.copy(HERE / "fit_case.R", tmp_path)), case)
