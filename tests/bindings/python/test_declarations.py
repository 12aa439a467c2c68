"""The glue is made from knell.h. These check that the Python above it still fits."""

import ast
import dataclasses
import re
import typing
from pathlib import Path

import pytest

import knell
from knell import _structs
from knell._capi import ffi, lib

SOURCES = [path.read_text() for path in Path(knell.__file__).parent.rglob("*.py")]
SHAPES = {
    knell.Prior: "prior",
    knell.Progress: "progress",
    knell.Summary: "summary",
    knell.SamplerOptions: "sampler_options",
    knell.flow.TrainingOptions: "training_options",
    knell.flow.TrainingProgress: "training_progress",
    knell.galaxy.ForegroundOptions: "foreground_options",
    knell.galaxy.Info: "foreground_info",
    knell.ground.Response: "response",
    knell.ground.NetworkOptions: "network_options",
    knell.postmerger.Binary: "binary",
    knell.postmerger.Prediction: "prediction",
    knell.space.Layout: "tdi_layout",
    knell.mbhb.Sky: "sky",
    knell.mbhb.Info: "mbhb_info",
    knell.mbhb.Diagnostics: "mbhb_diagnostics",
    knell.simulate.PostmergerOptions: "simulation_options",
    knell.simulate.MbhbOptions: "mbhb_simulation_options",
}
# What each way of calling adds to the arguments that are written: handle, output and error.
ADDED_ARGUMENTS = {"call": 1, "get": 2, "_call": 2, "_get": 3}


def test_every_name_that_is_used_is_declared():
    used = {name for source in SOURCES for name in re.findall(r"\blib\.(\w+)", source)}
    assert len(used) > 70
    assert used - set(dir(lib)) == set()


def test_calls_have_the_declared_number_of_arguments():
    checked = 0
    for node in (node for source in SOURCES for node in ast.walk(ast.parse(source))):
        if not isinstance(node, ast.Call) or not node.args:
            continue
        added = ADDED_ARGUMENTS.get(ast.unparse(node.func).rpartition(".")[2])
        function, *arguments = map(ast.unparse, node.args)
        starred = [text for text in arguments if text.startswith("*")]
        if added and function.startswith("lib.") and all("span" in text for text in starred):
            declared = ffi.typeof(getattr(lib, function.removeprefix("lib."))).args
            assert len(arguments) + len(starred) + added == len(declared), function
            checked += 1
    assert checked > 30


@pytest.mark.parametrize("shape", SHAPES)
def test_fields_and_names_are_the_headers(shape):
    fields = dict(ffi.typeof(f"knell_{SHAPES[shape]}").fields)
    for name, hint in typing.get_type_hints(shape).items():
        assert name in fields
        if name in _structs._ENUMERATED:
            assert set(_structs._constants(name)) - {"derive"} <= set(typing.get_args(hint))
        elif dataclasses.is_dataclass(shape) and hint in (int, bool, float):
            assert fields[name].type.cname == ("double" if hint is float else "int64_t")


def test_this_build_gives_the_recorded_bytes():
    assert knell.selftest(threads=1).endswith("checks give the recorded bytes.\n")
