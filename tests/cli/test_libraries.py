"""The libraries as built."""

import os
import re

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


def test_version_and_usage():
    assert re.fullmatch(r"knell \d+\.\d+\.\d+\n", knell("--version").stdout)
    assert "--snr" in knell("simulate", "--help").stdout
    assert "simulate" in refusal()
    assert "fitt" in refusal("fitt")


def test_selftest_passes():
    first, *checks, verdict = knell("selftest", "--threads", "2").stdout.splitlines()
    assert re.fullmatch(r"knell [\d.]+, SIMD target (AVX2|AVX3|NEON)", first)
    assert all(re.fullmatch(r"[\w -]+ [0-9a-f]{16}  ok", line) for line in checks)
    assert verdict == f"All {len(checks)} checks give the recorded bytes."
    assert "1025" in refusal("selftest", "--threads", "1025")


def test_selftest_finds_a_library_that_changes_the_rounding(tmp_path):
    source = "#include <fenv.h>\n__attribute__((constructor)) void f() { fesetround(FE_UPWARD); }"
    run("cc", "-shared", "-fPIC", "-o", tmp_path / "up.so", "-xc", "-", "-lm", input=source)
    done = knell("selftest", status=1, env=os.environ | {"LD_PRELOAD": str(tmp_path / "up.so")})
    assert re.search(r"post-merger likelihood +\w{16}  DIFFERS from \w{16}", done.stdout)
    assert "post-merger likelihood" in done.stderr
