"""The Fortran module as installed. Its test programs fail on a leak too."""

import math
from pathlib import Path

import pytest
from installed import (
    COMMAND,
    PREFIX,
    ROOT,
    build,
    check_same_posterior,
    code_blocks,
    numbers,
    pkg_config,
    read_posterior,
    run,
)

HERE = Path(__file__).parent
CORE = pkg_config("--cflags", "--libs", "knell-fortran")
WITH_IO = pkg_config("--cflags", "--libs", "knell-fortran", "knell-io")


def build_test(folder, name, flags=CORE):
    sources = [HERE / "checks.f90", HERE / f"{name}.f90"]
    return build(folder, sources, [*flags, "-fopenmp", "-fsanitize=leak"])


def run_from_docs(folder, name):
    [code] = [one for one in code_blocks("fortran.md", "fortran") if f"program {name}\n" in one]
    (folder / "page.f90").write_text(code)
    return run(build(folder, [folder / "page.f90"], WITH_IO), cwd=folder).stdout


@pytest.mark.parametrize("name", ["sampling", "ground", "space"])
def test_the_module_on_arrays_needs_libknell_alone(tmp_path, name):
    run(build_test(tmp_path, name))


def test_a_flow_learns_a_gaussian_posterior(tmp_path):
    run(COMMAND, "simulate", "--model", "mbhb", "--out", tmp_path / "event")
    run(build_test(tmp_path, "flows", WITH_IO), cwd=tmp_path)


def test_a_case_gives_the_bytes_of_the_command(tmp_path, case):
    check_same_posterior(build_test(tmp_path, "fit_case", WITH_IO), case)


def test_paths_of_over_300_characters_are_not_cut(tmp_path):
    folder = tmp_path / ("long " * 40 + "Λ") / ("path" * 30)
    run(COMMAND, "simulate", "--out", folder, "--snr", 20, "--oscillators", "peak")
    with (folder / "case.toml").open("a") as file:
        file.write("\n[sampler]\nparticles = 128\neffective_draws = 300\n")
    program = build_test(tmp_path, "fit_case", WITH_IO)
    check_same_posterior(program.rename(folder / program.name), folder / "case.toml")
    assert (folder / "draws.bin.checkpoint").exists()


def test_a_failure_without_stat_and_a_copy_stop_the_program(tmp_path):
    program = build_test(tmp_path, "stops")
    assert "knell: the number of threads is -1" in run(program, "failure", status=1).stderr
    assert "knell: a handle cannot be copied" in run(program, "copy", status=1).stderr


def test_the_example_builds_with_cmake_and_fits_its_injection(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.16)
        project(user Fortran)
        find_package(knell REQUIRED)
        add_executable(example {ROOT}/examples/fit_postmerger.f90)
        target_link_libraries(example knell::fortran)
    """)
    run("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={PREFIX}")
    run("cmake", "--build", tmp_path)
    log_bayes_factor, peak_hz = numbers(run(tmp_path / "example").stdout)
    assert log_bayes_factor == pytest.approx(20**2 / 2, abs=80)
    assert peak_hz == pytest.approx(2700, abs=10)


def test_the_benchmark_builds(tmp_path):
    program = build_test(tmp_path, "speed", WITH_IO)
    assert "missing.toml" in run(program, input="1 case 0 missing.toml\n", status=1).stderr


def test_every_program_in_the_docs_is_run_below():
    assert len(code_blocks("fortran.md", "fortran")) == 3


def test_docs_own_likelihood(tmp_path):
    [log_evidence] = numbers(run_from_docs(tmp_path, "own_likelihood"))
    assert log_evidence == pytest.approx(math.log(2 * math.pi / 100), abs=0.05)


def test_docs_black_holes(tmp_path):
    chirp_mass, by_the_flow, count = numbers(run_from_docs(tmp_path, "black_holes"))
    assert chirp_mass == pytest.approx(4e5, rel=1e-3)
    assert (by_the_flow, count) == (pytest.approx(4e5, rel=5e-3), 1000)


def test_docs_case_file(case):
    run_from_docs(case.parent, "case_file")
    assert len(read_posterior(case.parent / "result.json")) >= 300
