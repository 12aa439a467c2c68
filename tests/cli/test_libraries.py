"""The libraries as built and installed, and the C examples."""

import math
import os
import re

import pytest
from support import BUILD, ROOT, knell, refusal, run

LIBRARIES = [BUILD / "capi/libknell.so", BUILD / "capi/io/libknell-io.so"]


def symbols(library, *options):
    """Names without their versions, and not the version's own absolute symbol."""
    rows = [line.split() for line in run("nm", "-D", *options, library).stdout.splitlines()]
    return {row[-1].split("@")[0] for row in rows if row[-2] != "A"}


def test_each_library_exports_its_part_of_the_header_and_nothing_else():
    parts = (ROOT / "capi/include/knell.h").read_text().split("are in libknell-io")
    for library, part in zip(LIBRARIES, parts, strict=True):
        declared = re.findall(r"^(?:knell_status|void) (knell_\w+)\(", part, re.MULTILINE)
        assert symbols(library, "--defined-only") == set(declared)


def test_no_library_calls_an_inexact_function_of_libm():
    inexact = re.compile(r"c?(exp(2|10|m1)?|log(2|10|1p)?|a?(sin|cos|tan)h?|sincos|atan2|pow)[fl]?")
    for library in LIBRARIES:
        used = symbols(library, "--undefined-only")
        assert "memcpy" in used
        assert {name for name in used if inexact.fullmatch(name)} == set()
        assert used.isdisjoint({"hypot", "cabs", "carg", "erf", "erfc", "lgamma", "cbrt"})


def test_libknell_has_a_soname_and_links_nothing_heavy():
    dynamic = run("readelf", "--dynamic", LIBRARIES[0]).stdout
    assert re.search(r"SONAME.*\[libknell\.so\.\d+\]", dynamic)
    needed = set(re.findall(r"NEEDED.*\[lib([^.]+)\.", dynamic))
    assert "c" in needed
    assert needed <= {"c", "m", "stdc++", "gcc_s", "hwy", "absl_throw_delegate"}


def test_the_c_example_fits_its_injection():
    output = run(BUILD / "examples/fit_postmerger").stdout
    log_bayes_factor, peak_hz = map(float, re.findall(r"= (\S+)", output))
    assert log_bayes_factor == pytest.approx(20**2 / 2, abs=80)
    assert peak_hz == pytest.approx(2700, abs=10)


def test_the_black_hole_example_finds_its_chirp_mass():
    output = run(BUILD / "examples/fit_mbhb").stdout
    assert float(output.split()[-1]) == pytest.approx(4e5, rel=1e-3)


def test_an_installed_knell_runs_and_builds_the_other_example(tmp_path):
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path)
    [command] = tmp_path.rglob("bin/knell")
    assert run(command, "--version").stdout == knell("--version").stdout

    [package] = tmp_path.rglob("knell.pc")
    prefix = f"--define-variable=prefix={command.parents[1]}"
    flags = run("pkg-config", prefix, "--cflags", "--libs", package).stdout.split()
    run("cc", "-std=c99", ROOT / "examples/sample_gaussian.c", *flags, "-o", tmp_path / "example")
    environment = os.environ | {"LD_LIBRARY_PATH": str(package.parents[1])}
    output = run(tmp_path / "example", env=environment).stdout
    assert float(output.split()[3]) == pytest.approx(math.log(1 / 100), abs=0.05)


def test_version_and_usage():
    assert re.fullmatch(r"knell \d+\.\d+\.\d+\n", knell("--version").stdout)
    assert "--snr" in knell("simulate", "--help").stdout
    assert "simulate" in refusal()
    assert "fitt" in refusal("fitt")
