"""What the benchmarks share: their arguments, and timed runs of knell and its peers.

It imports nothing large, because Linux counts a parent's memory in its child's peak.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TIMED_SEEDS = range(1, 6)
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    errors: str
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float

    @property
    def complaint(self) -> str:
        last_line = self.errors.rstrip().rpartition("\n")[2]
        return f"status {self.status}: {last_line}"

    def checked(self) -> "Run":
        if self.status != 0:
            sys.exit(f"a command failed with status {self.status}:\n{self.errors}")
        return self


@dataclass(frozen=True)
class FitCost:
    cpu_seconds: float
    effective_draws: float


def run(*command: object) -> Run:
    """Runs a command to its end, with any numerical library held to one thread."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        words = [str(word) for word in command]
        child = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=ONE_THREAD
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Run(
            child.returncode,
            output.read(),
            errors.read(),
            usage.ru_utime + usage.ru_stime,
            wall_seconds,
            usage.ru_maxrss * 1024 / 1e6,
        )


def run_script(*command: object) -> Any:
    """Runs a Python script whose last line of output is JSON."""
    return json.loads(run(sys.executable, *command).checked().output.splitlines()[-1])


def make_parser(description: str | None, with_peer: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="the Meson build directory")
    if with_peer:
        part = parser.add_mutually_exclusive_group()
        part.add_argument("--no-peer-fit", action="store_true", help="leave the peer's fit out")
        part.add_argument("--knell-only", action="store_true", help="leave the peer out")
    return parser


def shared_or_skip() -> Path:
    shared = Path(os.environ.get("KNELL_SHARED", Path(__file__).resolve().parents[3] / "shared"))
    if not shared.is_dir():
        print(f"SKIPPED: no reference data in {shared}; KNELL_SHARED names their folder")
        sys.exit()
    return shared


def knell(build: Path, *arguments: object) -> Run:
    return run(build / "bindings/cli/knell", *arguments)


def fit(build: Path, case_file: Path, seed: int, threads: int = 1) -> tuple[Run, Any]:
    """The run of `knell fit`, and its result, which is None if it failed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "result.json"
        done = knell(build, "fit", case_file, "--seed", seed, "--threads", threads, "--out", path)
        return done, json.loads(path.read_text()) if done.status == 0 else None


def time_fits(build: Path, case: Path) -> FitCost:
    """Prints what `knell fit` costs on one thread and on two. Returns the means on one."""
    singles, speedups, draws, log_bayes_factors = [], [], [], []
    for seed in TIMED_SEEDS:
        single, result = fit(build, case / "case.toml", seed)
        singles.append(single.checked())
        draws.append(result["meta_data"]["knell"]["effective_sample_size"])
        log_bayes_factors.append(result["log_bayes_factor"])
        double = fit(build, case / "case.toml", seed, threads=2)[0].checked()
        speedups.append(single.wall_seconds / double.wall_seconds)
    seconds = [single.cpu_seconds for single in singles]
    cost = FitCost(statistics.mean(seconds), statistics.mean(draws))
    print(
        f"knell fit, {len(singles)} seeds: {cost.cpu_seconds:.2f} CPU s on average "
        f"({min(seconds):.2f} to {max(seconds):.2f}), {cost.effective_draws:.0f} effective "
        f"draws, ln B {min(log_bayes_factors):.2f} to {max(log_bayes_factors):.2f}, "
        f"at most {max(single.peak_megabytes for single in singles):.0f} MB\n"
        f"knell fit on two threads: {statistics.median(speedups):.2f} times as fast by the wall "
        f"clock ({min(speedups):.2f} to {max(speedups):.2f})",
        flush=True,
    )
    return cost


def time_likelihood(build: Path, *arguments: object) -> dict[str, Any]:
    """The rows of likelihood_speed by name, each with its `microseconds` for a point."""
    program = build / "tests/bench/likelihood_speed"
    done = run(program, *arguments, "--benchmark_format=json").checked()
    return {
        row["name"]: row | {"microseconds": 1e6 / row["items_per_second"]}
        for row in json.loads(done.output)["benchmarks"]
    }
