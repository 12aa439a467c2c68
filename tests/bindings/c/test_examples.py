"""The C examples and the code of docs/c-api.md, against the installed library."""

import math
import re
import sys
from pathlib import Path

import pytest
from installed import (
    COMMAND,
    PREFIX,
    ROOT,
    build,
    code_blocks,
    numbers,
    pkg_config,
    read_posterior,
    run,
)

HERE = Path(__file__).parent
FLAGS = pkg_config("--cflags", "--libs", "knell")
WITH_IO = pkg_config("--cflags", "--libs", "knell-io")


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


def build_from_docs(folder, index, flags):
    blocks = code_blocks("c-api.md", "c")
    assert len(blocks) == 2, "each program of the page needs a test"
    (folder / "page.c").write_text(blocks[index])
    return build(folder, [folder / "page.c"], flags)


def test_the_docs_ask_and_tell(tmp_path):
    [log_evidence] = numbers(run(build_from_docs(tmp_path, 0, FLAGS)).stdout)
    assert log_evidence == pytest.approx(math.log(math.sqrt(2 * math.pi) / 10), abs=0.05)


def test_the_docs_draw_from_the_flow_as_the_command_does(tmp_path):
    program = build_from_docs(tmp_path, 1, WITH_IO)
    event = tmp_path / "event"
    assert "case.toml" in run(program, status=1, cwd=tmp_path).stderr
    run(COMMAND, "simulate", "--model", "mbhb", "--out", event)
    run(program, cwd=event)
    run(COMMAND, "fit", "case.toml", "--method", "flow-only", "--out", "command.json", cwd=event)
    ours, theirs = (read_posterior(event / name) for name in ("result.json", "command.json"))
    assert ours.tobytes() == theirs.tobytes()


def test_the_benchmark_times_a_row_at_both_sizes(tmp_path):
    script = ROOT / "tests/bench/scaling.py"
    table = run(sys.executable, script, PREFIX, tmp_path, "c", "simulate-spectrum").stdout
    growth = re.search(r"^simulate-spectrum .* ms +([\d.]+)\*? of 10", table, re.MULTILINE)
    assert float(growth[1]) > 2
