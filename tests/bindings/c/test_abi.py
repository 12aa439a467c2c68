"""A program that was built against the recorded knell.h must run with this one."""

import ctypes
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from abi import BASELINE, describe
from installed import PREFIX, ROOT, run

HEADER = (PREFIX / "include/knell.h").read_text()


def sized_structs(tree):
    """Those that may grow."""
    structs = tree.iter("class-decl")
    return {one.get("name"): one for one in structs if one.find("*[1]/*[@name='size']") is not None}


def breaks(header, folder):
    """abidiff's report, or nothing. Fields past the recorded end of a sized struct are left out."""
    tree = ElementTree.parse(describe(header, folder))
    recorded = sized_structs(ElementTree.parse(BASELINE))
    for name, struct in sized_structs(tree).items():
        if name in recorded and len(struct) > len(recorded[name]):
            struct.set("size-in-bits", struct[len(recorded[name])].get("layout-offset-in-bits"))
            del struct[len(recorded[name]) :]
    # abidiff knows its files by their opening, in single quotes.
    (folder / "cut.abi").write_text(
        ElementTree.tostring(tree.getroot(), "unicode").replace('"', "'")
    )
    command = ["abidiff", "--no-added-syms", BASELINE, folder / "cut.abi"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode & 3 == 0, done.stderr  # The other bits are for changes.
    return done.stdout if done.returncode else ""


def edited(old, new):
    assert old in HEADER
    return HEADER.replace(old, new, 1)


def test_the_header_keeps_the_recorded_abi(tmp_path):
    report = breaks(HEADER, tmp_path)
    assert not report, f"{report}\nIf the break is meant, raise the major version and run ./dev abi"


def test_each_init_takes_its_recorded_size():
    library = ctypes.CDLL(PREFIX / "lib/libknell-io.so")
    structs = sized_structs(ElementTree.parse(BASELINE))
    assert "knell_sampler_options" in structs
    for name, struct in structs.items():
        size = int(struct.get("size-in-bits")) // 8
        room = ctypes.create_string_buffer(size)
        assert library[f"{name}_init"](room, ctypes.c_int64(size), None) == 0, name


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("void knell_pool_free(knell_pool* pool);", ""),
        ("knell_pool_create(int64_t", "knell_pool_create(int32_t"),
        ("knell_sampler_step(", "knell_sampler_step(int64_t steps, "),
        ("  int64_t particles; ", "  double particles; "),
        ("  uint64_t seed;", "  int64_t inserted;\n  uint64_t seed;"),
        ("} knell_summary;", "  double appended;\n} knell_summary;"),
        ("KNELL_CANCELLED = 4", "KNELL_CANCELLED = 40"),
        ("#define KNELL_MESSAGE_SIZE 2048", "#define KNELL_MESSAGE_SIZE 4096"),
    ],
)
def test_a_break_is_caught(tmp_path, old, new):
    assert breaks(edited(old, new), tmp_path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("void knell_pool_free(", "void knell_added(int64_t count);\nvoid knell_pool_free("),
        ("} knell_sampler_options;", "  double appended;\n} knell_sampler_options;"),
        ("KNELL_OK = 0,", "KNELL_OK = 0, KNELL_ADDED = 99,"),
    ],
)
def test_an_addition_is_no_break(tmp_path, old, new):
    assert breaks(edited(old, new), tmp_path) == ""


def test_the_raw_bindings_match_the_header_and_drift_is_caught(tmp_path):
    for folder in ("bindings/generator", "bindings/fortran", "bindings/julia/src", "capi/include"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    check = [sys.executable, tmp_path / "bindings/generator/generate.py", "--check"]
    run(*check)
    drifted = edited("int64_t thread_count", "int32_t thread_count")
    (tmp_path / "capi/include/knell.h").write_text(drifted)
    assert "drifted" in run(*check, status=1).stderr
