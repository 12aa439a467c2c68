"""Times BBHx's likelihoods of a reference case, and Eryn on the heterodyned one, for mbhb_peer.py.

Prints one line of JSON.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from bbhx_case import Array, Case
from eryn.ensemble import EnsembleSampler
from eryn.prior import ProbDistContainer, uniform_dist

Likelihood = Callable[[Array], Array]

TOLERANCE = 0.03  # In ln L: what knell allows its fast likelihood.
POINT_COUNT = 1024  # As in likelihood_speed.cpp.
NODE_COUNTS = range(64, 1025, 16)
BATCH_SIZES = (64, 256, 1024)
WALKERS = 128
BURN_IN_STEPS = 1000
STEPS_BETWEEN_CHECKS = 1000
THINNING = 10

# The paper's prior, with cos theta_jn and sin latitude in place of those angles.
THETA_JN, LATITUDE = 7, 8
PRIOR_MINIMA = np.array([1e5, 0.1, -1, -1, -864, 0, 6e3, -1, -1, 0, 0])
PRIOR_MAXIMA = np.array([1e6, 1, 1, 1, 864, 2 * np.pi, 1e5, 1, 1, 2 * np.pi, np.pi])
BALL_SHARE_OF_PRIOR = 1e-6


def microseconds(likelihood: Likelihood, points: Array, batch_size: int) -> float:
    start = time.process_time()
    for first in range(0, len(points), batch_size):
        likelihood(points[first : first + batch_size])
    return 1e6 * (time.process_time() - start) / len(points)


def tune(make: Callable[[int], Likelihood], points: Array, exact: Array) -> dict[str, Any]:
    """The fewest nodes that meet the tolerance, and the best time that any batch size gives."""
    for nodes in NODE_COUNTS:
        likelihood = make(nodes)
        error = abs(likelihood(points) - exact).max()
        if error <= TOLERANCE:
            times = [microseconds(likelihood, points, size) for size in 2 * BATCH_SIZES]
            return {"nodes": nodes, "error": error, "microseconds": min(times)}
    sys.exit(f"BBHx's ln L is not knell's: they differ by {error:.3g} at {nodes} nodes")


def to_angles(flat: Array) -> Array:
    points = flat.copy()
    points[:, THETA_JN] = np.arccos(flat[:, THETA_JN])
    points[:, LATITUDE] = np.arcsin(flat[:, LATITUDE])
    return points


def effective_draws(chain: Array) -> float:
    """The least among the parameters of a (step, walker, parameter) chain, by Sokal's window."""
    steps, walkers, _ = chain.shape
    spectrum = np.fft.rfft(chain - chain.mean(axis=(0, 1)), 2 * steps, axis=0)
    covariance = np.fft.irfft((abs(spectrum) ** 2).sum(axis=1), axis=0)[:steps]
    times = 2 * np.cumsum(covariance / covariance[0], axis=0) - 1
    windows = np.argmax(np.arange(steps)[:, None] >= 5 * times, axis=0)
    if not windows.all():
        return 0.0  # The chain is too short to tell.
    return float(steps * walkers / np.take_along_axis(times, windows[None], axis=0).max())


def run_eryn(case: Case, nodes: int, wanted_draws: float, limit_seconds: float) -> dict[str, Any]:
    """Stretch moves at one temperature: the cheapest way to sample the injected mode."""
    start = time.process_time()
    likelihood = case.heterodyned(nodes)
    bounds = zip(PRIOR_MINIMA, PRIOR_MAXIMA, strict=True)
    prior = ProbDistContainer({k: uniform_dist(*ends) for k, ends in enumerate(bounds)})
    truth = case.truth.copy()
    truth[[THETA_JN, LATITUDE]] = np.cos(truth[THETA_JN]), np.sin(truth[LATITUDE])
    np.random.seed(1)  # Eryn draws from NumPy's global generator.
    radii = BALL_SHARE_OF_PRIOR * (PRIOR_MAXIMA - PRIOR_MINIMA)
    ball = np.random.normal(truth, radii, (WALKERS, len(truth)))
    sampler = EnsembleSampler(
        WALKERS, len(truth), lambda flat: likelihood(to_angles(flat)), prior, vectorize=True
    )

    chain = []
    for step, state in enumerate(sampler.sample(ball, iterations=None, store=False), 1):
        if step <= BURN_IN_STEPS or step % THINNING != 0:
            continue
        chain.append(state.branches_coords["model_0"].reshape(ball.shape).copy())
        out_of_time = time.process_time() - start > limit_seconds
        if out_of_time or step % STEPS_BETWEEN_CHECKS == 0:
            draws = effective_draws(np.array(chain))
            if out_of_time or draws >= wanted_draws:
                break
    return {
        "cpu_seconds": time.process_time() - start,
        "proposals": step * WALKERS,
        "effective_draws": draws,
        "chirp_mass_interval": np.quantile(np.array(chain)[..., 0], [0.05, 0.95]).tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path, help="the case's folder")
    parser.add_argument("exact", type=Path, help="ln L at each row of its posterior.txt")
    parser.add_argument("draws", type=float, help="the effective draws at which the fit ends")
    parser.add_argument("limit", type=float, help="the fit's limit in CPU seconds; 0 for no fit")
    arguments = parser.parse_args()

    case = Case(arguments.case)
    points = np.loadtxt(arguments.case / "posterior.txt", skiprows=1)[:POINT_COUNT]
    exact = np.loadtxt(arguments.exact)[:POINT_COUNT]
    report = {
        "full": tune(case.full, points, exact),
        "heterodyned": tune(case.heterodyned, points, exact),
    }
    if arguments.limit > 0:
        nodes = report["heterodyned"]["nodes"]
        report["fit"] = run_eryn(case, nodes, arguments.draws, arguments.limit)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
