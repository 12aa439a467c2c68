"""Plants each kind of fault in a small tree that has the real page's layers."""

import shutil
import subprocess
import sys
from pathlib import Path

import layers
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def tree(tmp_path: Path) -> Path:
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / layers.PAGE, tmp_path / layers.PAGE)
    for folder in [*layers.Rules((ROOT / layers.PAGE).read_text()).depths, "bindings/r", "tests"]:
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "a.hpp").touch()
    (tmp_path / layers.PUBLIC_HEADER).touch()
    return tmp_path


def plant(tree: Path, source: str, header: str) -> list[str]:
    (tree / source).parent.mkdir(exist_ok=True)
    (tree / source).write_text(f"#pragma once\n#include {header}\n")
    return list(layers.find_faults(tree))


@pytest.mark.parametrize(
    ("folder", "header"),
    [
        ("lib/mbhb", '"lib/sampler/a.hpp"'),
        ("lib/mbhb", '"a.hpp"'),
        ("lib/mbhb", "<Eigen/Core>"),
        ("lib/mbhb", "<algorithm>"),
        ("capi/io/campaign", '"capi/io/a.hpp"'),
        ("capi/io/campaign", "<hdf5.h>"),
        ("capi", "<thread>"),
        ("bindings/cli", "<knell.h>"),
    ],
)
def test_what_the_page_allows_passes(tree: Path, folder: str, header: str) -> None:
    assert plant(tree, f"{folder}/b.cpp", header) == []


@pytest.mark.parametrize(
    ("folder", "header", "words"),
    [
        ("lib/math", '"lib/flow/a.hpp"', "lib/flow is not below lib/math"),
        ("lib/math", '"../flow/a.hpp"', "lib/flow is not below lib/math"),
        ("lib/math", "<lib/flow/a.hpp>", "lib/flow is not below lib/math"),
        ("lib/sampler", '"lib/detector/a.hpp"', "lib/detector is not below lib/sampler"),
        ("lib/detector", '"lib/sampler/a.hpp"', "lib/sampler is not below lib/detector"),
        ("lib/mbhb", '"lib/postmerger/a.hpp"', "lib/postmerger is not below lib/mbhb"),
        ("lib/inference", '"capi/a.hpp"', "capi is not below lib/inference"),
        ("lib/inference", "<knell.h>", "capi/include is not below lib/inference"),
        ("lib/inference", '"tests/a.hpp"', "tests/a.hpp is not below lib/inference"),
        ("lib/sampler", "<vector>", "only for capi, bindings"),
        ("lib/sampler", "<thread>", "only for capi, bindings"),
        ("lib/sampler", "<cstdio>", "only for capi, bindings"),
        ("lib/sampler", "<unistd.h>", "no header of the system"),
        ("lib/sampler", "<absl/strings/str_format.h>", "only for capi/io"),
        ("capi", '"capi/io/a.hpp"', "capi/io is not below capi"),
        ("capi/api", '"capi/io/a.hpp"', "capi/io is not below capi/api"),
        ("capi/io", '"capi/api/a.hpp"', "capi/api is not below capi/io"),
        ("capi/api", "<hdf5.h>", "only for capi/io"),
        ("capi", "<toml++/toml.h>", "only for capi/io"),
        ("bindings/cli", "<mpi.h>", "only for bindings/cli/mpi_main.cpp"),
        ("bindings/cli", '"lib/base/a.hpp"', "knell.h alone"),
        ("bindings/cli", '"../r/a.hpp"', "knell.h alone"),
    ],
)
def test_a_planted_include_is_named(tree: Path, folder: str, header: str, words: str) -> None:
    (fault,) = plant(tree, f"{folder}/b.cpp", header)
    assert fault.startswith(f"{folder}/b.cpp:2: {header[1:-1]}: ")
    assert words in fault


def test_a_cycle_is_named(tree: Path) -> None:
    assert plant(tree, "lib/math/b.hpp", '"lib/math/a.hpp"') == []
    (fault,) = plant(tree, "lib/math/a.hpp", '"lib/math/b.hpp"')
    assert "lib/math/a.hpp -> lib/math/b.hpp" in fault


def test_the_page_and_the_tree_have_the_same_folders(tree: Path) -> None:
    shutil.rmtree(tree / "lib/galaxy")
    missing, unlisted = plant(tree, "lib/pulsar/b.cpp", "<array>")
    assert "there is no lib/galaxy" in missing
    assert unlisted.startswith("lib/pulsar/b.cpp: ")


def test_the_exit_status_tells(tree: Path) -> None:
    command = [sys.executable, layers.__file__, str(tree)]
    assert subprocess.run(command).returncode == 0
    plant(tree, "lib/base/b.cpp", "<mutex>")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert "lib/base/b.cpp:2" in done.stderr
