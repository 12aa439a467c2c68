"""The C examples and the code of docs/c-api.md, against the installed library."""

import math
from pathlib import Path

import pytest
from installed import ROOT, build, code_blocks, numbers, pkg_config, run

HERE = Path(__file__).parent
FLAGS = pkg_config("--cflags", "--libs", "knell")


def run_example(folder, name):
    return numbers(run(build(folder, [ROOT / "examples" / name], FLAGS)).stdout)


def test_the_postmerger_example_fits_its_injection(tmp_path):
    log_bayes_factor, peak_hz = run_example(tmp_path, "fit_postmerger.c")
    assert log_bayes_factor == pytest.approx(20**2 / 2, abs=80)
    assert peak_hz == pytest.approx(2700, abs=10)


def test_the_black_hole_example_finds_its_chirp_mass(tmp_path):
    assert run_example(tmp_path, "fit_mbhb.c") == [pytest.approx(4e5, rel=1e-3)]


def test_one_example_fits_without_the_heap_that_another_needs(tmp_path):
    def without_heap(name):
        return build(tmp_path, [HERE / "no_heap.c", ROOT / "examples" / name], FLAGS)

    chirp_mass, _ = numbers(run(without_heap("fit_without_heap.c")).stdout)
    assert chirp_mass == pytest.approx(3e5, rel=1e-3)
    assert run(without_heap("sample_gaussian.c"), status=70).stdout == ""


def test_the_docs_ask_and_tell(tmp_path):
    [code] = code_blocks("c-api.md", "c")
    (tmp_path / "page.c").write_text(code)
    [log_evidence] = numbers(run(build(tmp_path, [tmp_path / "page.c"], FLAGS)).stdout)
    assert log_evidence == pytest.approx(math.log(math.sqrt(2 * math.pi) / 10), abs=0.05)


def test_the_benchmark_builds(tmp_path):
    program = build(tmp_path, [HERE / "speed.c"], pkg_config("--cflags", "--libs", "knell-io"))
    assert "missing.toml" in run(program, "missing.toml", "points.txt", status=1).stderr
