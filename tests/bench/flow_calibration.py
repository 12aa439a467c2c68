"""Fits fresh injections by the flow alone, and gives their correlations and P-P tests."""

import io
from pathlib import Path

import numpy as np
from measure import make_parser, run
from scipy.stats import kstest  # type: ignore[import-untyped, import-not-found, unused-ignore]

NAMES = (
    "chirp_mass mass_ratio chi_1 chi_2 coalescence_time phase luminosity_distance theta_jn "
    "ecliptic_latitude ecliptic_longitude psi"
)
LEVEL = 0.01


def report(table: np.ndarray) -> None:
    answered = table[np.isfinite(table).all(axis=1)]
    truths, medians, shares, unmoved_shares = np.split(answered, 4, axis=1)
    least_p = LEVEL / truths.shape[1]
    print(f"{len(answered)} of {len(table)} injections have draws. P-P passes at p > {least_p:.5f}")
    print(f"{'':20} {'correlation':>11} {'KS':>7} {'p':>7} {'in 68%':>7} {'KS, no frames':>14}")
    for k, name in enumerate(NAMES.split()):
        test = kstest(shares[:, k], "uniform")
        print(
            f"{name:20} {np.corrcoef(truths[:, k], medians[:, k])[0, 1]:11.6f} "
            f"{test.statistic:7.4f} {test.pvalue:7.4f} "
            f"{np.mean(abs(shares[:, k] - 0.5) < 0.34):7.3f} "
            f"{kstest(unmoved_shares[:, k], 'uniform').statistic:14.4f}"
        )


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--noise", default="1", help="years of confusion noise, any or foreground")
    parser.add_argument("--count", type=int, default=4000, help="default: 4000")
    parser.add_argument("--first-seed", type=int, default=1, help="default: 1")
    parser.add_argument("--weights", help="a file, or exact; default: the built-in flow")
    parser.add_argument("--keep", type=Path, help="a file for each injection's numbers")
    arguments = parser.parse_args()
    weights = [arguments.weights] if arguments.weights else []
    program = arguments.build / "tests/bench/flow_injections"
    done = run(program, arguments.noise, arguments.count, arguments.first_seed, *weights).checked()
    if arguments.keep:
        arguments.keep.write_text(done.output)
    report(np.loadtxt(io.StringIO(done.output)))
    print(f"{done.cpu_seconds:.0f} CPU s")


if __name__ == "__main__":
    main()
