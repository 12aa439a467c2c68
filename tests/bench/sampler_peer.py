"""Runs pocoMC and knell's sampler on the 10-D Rosenbrock problem, each on one core with defaults.

Usage: python tests/bench/sampler_peer.py BUILD_DIR
"""

import argparse
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # Read when numpy and torch load.

import numpy as np
import numpy.typing as npt
import pocomc  # type: ignore[import-untyped, import-not-found, unused-ignore]
from scipy.stats import norm  # type: ignore[import-untyped, import-not-found, unused-ignore]

LOG_EVIDENCE = -21.40209
SEEDS = 20


@dataclass
class Figures:
    name: str
    evidence_offset: float
    evidence_error: float
    calls: float
    effective_draws: float
    cpu_seconds: float

    @property
    def calls_per_draw(self) -> float:
        return self.calls / self.effective_draws

    def __str__(self) -> str:
        return (
            f"{self.name}: ln Z off by {self.evidence_offset:+.3f} "
            f"(error {self.evidence_error:.3f}), "
            f"{self.calls:.0f} calls, {self.calls_per_draw:.1f} for each effective draw, "
            f"{self.cpu_seconds:.2f} CPU s"
        )


def rosenbrock(points: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    a, b = points[:, ::2], points[:, 1::2]
    return np.asarray(-np.sum(10 * (a**2 - b) ** 2 + (a - 1) ** 2, axis=1))


def run_pocomc() -> Figures:
    start = time.process_time()
    prior = pocomc.Prior(10 * [norm(0, 3)])
    sampler = pocomc.Sampler(prior=prior, likelihood=rosenbrock, vectorize=True, random_state=0)
    sampler.run(progress=False)
    seconds = time.process_time() - start
    log_evidence, error = sampler.evidence()
    # Kish's size takes the particles as independent, which favours pocoMC.
    weights = sampler.posterior(trim_importance_weights=False)[1]
    draws = weights.sum() ** 2 / (weights**2).sum()
    name = f"pocoMC {pocomc.__version__}, one run"
    return Figures(name, log_evidence - LOG_EVIDENCE, error, sampler.calls, draws, seconds)


def run_knell(build: Path) -> Figures:
    command = [str(build / "tests" / "bench" / "sampler_evidence"), "rosenbrock", str(SEEDS)]
    line = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return Figures(
        f"knell, mean of {SEEDS} runs",
        line["bias"],
        line["reported_error"],
        line["calls"],
        line["effective_draws"],
        line["cpu_seconds"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the Meson build directory")
    ours = run_knell(parser.parse_args().build)
    print(ours, flush=True)
    peer = run_pocomc()
    print(peer)
    print(
        f"pocoMC over knell: {peer.calls_per_draw / ours.calls_per_draw:.2f} times the calls for "
        f"each effective draw, {peer.cpu_seconds / ours.cpu_seconds:.0f} times the CPU time"
    )


if __name__ == "__main__":
    main()
