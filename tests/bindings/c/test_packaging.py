"""The ways in which a C program can find and link knell."""

import json
import math
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from installed import (
    COMMAND,
    PREFIX,
    ROOT,
    build,
    check_same_posterior,
    numbers,
    pkg_config,
    read_posterior,
    run,
)

HERE = Path(__file__).parent
GAUSSIAN = ROOT / "examples/sample_gaussian.c"


def static_flags(package):
    flags = pkg_config("--static", "--cflags", "--libs", package)
    return [f"-l:lib{flag[2:]}.a" if flag.startswith("-lknell") else flag for flag in flags]


def run_alone(program, is_static):
    """The number that it prints, with no help from the environment."""
    assert ("libknell" not in run("readelf", "--dynamic", program).stdout) == is_static
    [number] = numbers(run(program, env={}).stdout)
    return number


def check_gaussian(program, is_static):
    assert run_alone(program, is_static) == pytest.approx(math.log(1 / 100), abs=0.05)


@pytest.fixture
def consumer(tmp_path):
    folder = shutil.copytree(HERE / "consumer", tmp_path / "consumer")
    for source in (GAUSSIAN, HERE / "fit_case.c"):
        shutil.copy(source, folder)
    return folder


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """What `meson dist` makes of the last commit."""
    if subprocess.run(["git", "-C", ROOT, "rev-parse"], capture_output=True).returncode:
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("dist")
    run("meson", "setup", folder, ROOT, "-Dtests=false")
    run("meson", "dist", "-C", folder, "--no-tests", "--allow-dirty", "--formats", "gztar")
    [path] = folder.glob("meson-dist/*.tar.gz")
    return path


def unpack(archive, folder):
    with tarfile.open(archive) as packed:
        packed.extractall(folder)
    return (folder / archive.name.removesuffix(".tar.gz")).rename(folder / "knell")


def test_pkg_config_gives_the_shared_and_the_static_library(tmp_path):
    flags = [*pkg_config("--cflags", "--libs", "knell"), f"-Wl,-rpath,{PREFIX}/lib"]
    check_gaussian(build(tmp_path, [GAUSSIAN], flags), is_static=False)
    check_gaussian(build(tmp_path, [GAUSSIAN], static_flags("knell")), is_static=True)


@pytest.mark.parametrize("is_static", [False, True])
def test_a_case_gives_the_bytes_of_the_command_after_ctrl_c_without_a_leak(
    tmp_path, case, is_static
):
    flags = static_flags("knell-io") if is_static else pkg_config("--cflags", "--libs", "knell-io")
    check_same_posterior(build(tmp_path, [HERE / "fit_case.c"], [*flags, "-fsanitize=leak"]), case)


def test_a_moved_prefix_serves_the_command_and_cmake(tmp_path, consumer):
    moved = shutil.copytree(PREFIX, tmp_path / "moved", symlinks=True)
    version = run(moved / "bin/knell", "--version", env={}).stdout.split()[1]
    configure = ["cmake", "-S", consumer, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={moved}"]
    assert "compatible" in run(*configure, f"-DWANTED={version}.1", status=1).stderr
    run(*configure, f"-DWANTED={version}")
    run("cmake", "--build", tmp_path / "build")
    check_gaussian(tmp_path / "build/gaussian", is_static=False)
    check_gaussian(tmp_path / "build/gaussian_static", is_static=True)
    assert str(moved) in run("ldd", tmp_path / "build/fit_case", env={}).stdout


def test_an_archive_builds_and_fits_both_sources(tmp_path, archive):
    source = unpack(archive, tmp_path)
    run(source / "dev", "demo", env=os.environ)
    assert json.loads((source / "build/demo/result.json").read_text())["log_bayes_factor"] > 100
    assert '<figure id="spectrum">' in (source / "build/demo/result.html").read_text()

    def knell(*arguments):
        return run(source / "dev", "knell", *arguments, env=os.environ, cwd=tmp_path)

    assert knell("--version").stdout == run(COMMAND, "--version").stdout
    knell("simulate", "--model", "mbhb", "--out", "event")
    knell("fit", "event/case.toml", "--out", "result.json")
    assert json.loads((tmp_path / "result.json").read_text())["log_bayes_factor"] > 100
    knell("fit", "event/case.toml", "--method", "flow-only", "--out", "flow.json")
    exact, flow = (read_posterior(tmp_path / name)[:, 0] for name in ("result.json", "flow.json"))
    assert flow.mean() == pytest.approx(exact.mean(), rel=5e-3)


def precompile_common_headers(folder):
    """Reading them is half of an unoptimised build. The compiler picks the variant that fits."""
    names = ["algorithm", "array", "cmath", "complex", "memory", "numeric", "optional", "string"]
    names += ["vector", "absl/functional/function_ref.h", "absl/types/span.h"]
    header = folder / "common.hpp"
    header.write_text("".join(f"#include <{name}>\n" for name in names))
    variants = folder / "common.hpp.gch"
    variants.mkdir()
    flags = ["-std=c++20", "-fPIC", "-fno-math-errno", "-D_FILE_OFFSET_BITS=64"]
    run("c++", *flags, "-fno-exceptions", header, "-o", variants / "core")
    run("c++", *flags, "-pthread", header, "-o", variants / "shell")
    return header


def test_an_archive_is_a_meson_subproject(tmp_path, consumer, archive):
    unpack(archive, consumer / "subprojects")
    # Nothing is cached for these paths, so it is built in the way that takes least time.
    flags = ["-DHWY_COMPILE_ONLY_STATIC", "-include", str(precompile_common_headers(tmp_path))]
    options = ["--buildtype=plain", f"-Dcpp_args={flags}"]
    uncached = os.environ | {"CCACHE_DISABLE": "1"}
    run("meson", "setup", consumer / "build", consumer, *options, env=uncached)
    run("ninja", "-C", consumer / "build", "-j2", env=uncached)
    for name, is_static in (("waveform", False), ("waveform_static", True)):
        assert run_alone(consumer / "build" / name, is_static) == pytest.approx(math.cos(1))
