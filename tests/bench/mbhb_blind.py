"""Simulates black-hole binaries drawn from the prior, on random days, and fits each one blindly.

A fit misses the main mode if it fails, or if its best ln L is more than 3 below the truth's.
Exits with status 1 if any does. `knell simulate --model mbhb --draw --seed N` remakes draw N.
"""

import statistics
import sys
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path

from measure import Run, fit, knell, make_parser
from scipy.stats import kstest  # type: ignore[import-untyped, import-not-found, unused-ignore]

MISS_LOG_LIKELIHOOD = 3


def simulate(build: Path, folder: Path, seed: int) -> tuple[dict[str, float], float]:
    """The true parameters, and their ln L."""
    knell(build, "simulate", "--model", "mbhb", "--draw", "--seed", seed, "--out", folder).checked()
    truth = tomllib.loads((folder / "truth.toml").read_text())["parameters"]
    point = folder / "point.txt"
    point.write_text(f"{' '.join(truth)}\n{' '.join(map(repr, truth.values()))}\n")
    return truth, float(knell(build, "loglike", folder / "case.toml", point).checked().output)


def try_draw(build: Path, seed: int) -> tuple[Run, str | None, dict[str, float]]:
    """The fit's run, why it missed if it did, and the posterior mass below each true value."""
    with tempfile.TemporaryDirectory() as scratch:
        truth, at_truth = simulate(build, Path(scratch), seed)
        done, result = fit(build, Path(scratch) / "case.toml", seed)
    if result is None:
        return done, done.complaint, {}
    posterior = result["posterior"]["content"]
    shortfall = at_truth - max(posterior["log_likelihood"])
    miss = f"ln L is {shortfall:.1f} below the truth's" if shortfall > MISS_LOG_LIKELIHOOD else None
    masses = {
        name: statistics.fmean(draw < value for draw in posterior[name])
        for name, value in truth.items()
    }
    return done, miss, masses


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--draws", type=int, default=200, help="default: 200")
    parser.add_argument("--first-seed", type=int, default=1001, help="default: 1001")
    arguments = parser.parse_args()

    miss_count = 0
    seconds: dict[int, float] = {}
    masses_below_truth = defaultdict(list)
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.draws):
        done, miss, masses = try_draw(arguments.build, seed)
        seconds[seed] = done.cpu_seconds
        if miss is not None:
            miss_count += 1
            print(f"draw {seed}: {miss}", flush=True)
        for name, mass in masses.items():
            masses_below_truth[name].append(mass)

    slowest = max(seconds, key=seconds.__getitem__)
    print(
        f"{miss_count} of {len(seconds)} fits miss the main mode\n"
        f"CPU s: median {statistics.median(seconds.values()):.2f}, "
        f"worst {seconds[slowest]:.2f} (draw {slowest})\n"
        "P-P test, Kolmogorov-Smirnov p-values:"
    )
    for name, values in masses_below_truth.items():
        print(f"  {name:20} {kstest(values, 'uniform').pvalue:.3f}")
    sys.exit(miss_count > 0)


if __name__ == "__main__":
    main()
