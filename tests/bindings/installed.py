"""A pytest plugin for building programs against the knell in KNELL_PREFIX, as a user does."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ["KNELL_PREFIX"])
COMMAND = PREFIX / "bin/knell"
ENVIRONMENT = os.environ | {
    "PKG_CONFIG_PATH": str(PREFIX / "lib/pkgconfig"),
    "LD_LIBRARY_PATH": str(PREFIX / "lib"),
}
COMPILERS = {
    ".c": ["cc", "-std=c99", "-pedantic-errors"],
    ".f90": ["gfortran", "-std=f2018", "-fcheck=bounds,do,mem,pointer"],
}
SIMULATIONS = {"postmerger": ["--snr", 20, "--oscillators", "peak"], "mbhb": ["--model", "mbhb"]}


def run(*command, status=0, env=ENVIRONMENT, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=env, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def pkg_config(*arguments):
    return run("pkg-config", *arguments).stdout.split()


def build(folder, sources, flags):
    """Compiles copies of the sources into a program that is named after the last."""
    copies = [shutil.copy(one, folder) if one.parent != folder else one for one in sources]
    program = folder / sources[-1].stem
    compiler = COMPILERS[sources[-1].suffix]
    run(*compiler, "-Wall", "-Wextra", "-Werror", *copies, *flags, "-o", program, cwd=folder)
    return program


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    return blocks


def numbers(output):
    """Those that follow an equals sign."""
    return [float(text) for text in re.findall(r"= *(\S+)", output)]


def read_posterior(result_path):
    """The parameters, ln L and log prior of a result, draw by draw."""
    result = json.loads(result_path.read_text())
    names = [*result["search_parameter_keys"], "log_likelihood", "log_prior"]
    return np.column_stack([result["posterior"]["content"][name] for name in names])


def check_same_posterior(program, case):
    """`program CASE SEED DRAWS RESULT` writes raw draws and a result, both as the command does."""
    files = [program.with_name(name) for name in ("draws.bin", "ours.json", "command.json")]
    run(program, case, 7, *files[:2])
    run(COMMAND, "fit", case, "--seed", 7, "--out", files[2])
    expected = read_posterior(files[2])
    draws = np.fromfile(files[0]).reshape(len(expected), -1)
    assert draws[:, : expected.shape[1]].tobytes() == expected.tobytes()
    assert read_posterior(files[1]).tobytes() == expected.tobytes()


@pytest.fixture(scope="session", params=SIMULATIONS)
def case(request, tmp_path_factory):
    """The file of a simulated case that is quick to fit."""
    folder = tmp_path_factory.mktemp(request.param)
    run(COMMAND, "simulate", "--out", folder, *SIMULATIONS[request.param])
    with (folder / "case.toml").open("a") as file:
        file.write("\n[sampler]\nparticles = 128\neffective_draws = 300\n")
    return folder / "case.toml"
